package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.Alterations;
import dev.bulkhead.connector.sql.dialect.Conversion;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Kind;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Gives a column another type. A cast cuts and rounds without a word, so values that may not change are first cast there and back.
 *
 * @param creations statements that have to come first
 * @param alter how a statement about the column starts
 */
record PgConversion(Alterations ddl, Conversion change, String creations, String alter) {
    private static final String FORGIVING = "pg_temp._bulkhead_convert";

    void apply(Optional<String> wantedDefault) throws SQLException {
        Column held = change.held();
        String name = Pg.quote(held.name());
        String from = held.nativeType();
        String to = change.to().nativeType();
        Optional<String> ownDefault = PgColumns.defaultOf(held);
        // The server would not apply USING to a default.
        String plain =
                creations + (ownDefault.isPresent() ? alter + "DROP DEFAULT; " : "") + alter + "TYPE " + to + collate();
        String casts = casts(from, to);
        String sql = held.generator() instanceof Generator.Computed ? plain : plain + " USING " + name + casts;
        if (ddl.areForbidden()) {
            ddl.run(sql
                    + ownDefault
                            .flatMap(any -> wantedDefault)
                            .map(value -> "; " + setDefault(value))
                            .orElse(""));
        }
        if (change.loss() == Conversion.Loss.FORBIDDEN) {
            String back = name + casts + casts(to, from);
            ddl.refuseIfAnyRow(
                    held.type().kind().isNumber()
                            ? back + " <> " + name
                            : back + "::text COLLATE \"C\" <> " + name + "::text",
                    sql,
                    Conversion.CHANGES_VALUES);
        }
        if (change.loss() == Conversion.Loss.ALLOWED) {
            ddl.run(sql, forgiving(plain, name, casts), plain + " USING NULL");
        } else {
            ddl.run(sql);
        }
        if (ownDefault.isPresent()) {
            restoreDefault(ownDefault.get(), wantedDefault);
        }
    }

    private String collate() throws SQLException {
        Optional<String> clause = change.collation().map(name -> " COLLATE " + name);
        return clause.isPresent() && parses("NULL::" + change.to().nativeType() + clause.get()) ? clause.get() : "";
    }

    /** A boolean has casts to and from one kind of number only, and many types have none but through text. */
    private String casts(String from, String to) throws SQLException {
        boolean counted = change.held().type().kind() == Kind.BOOLEAN
                || change.to().type().kind() == Kind.BOOLEAN;
        for (String casts : counted ? List.of("::" + to, "::integer::" + to) : List.of("::" + to)) {
            if (parses("NULL::" + from + casts)) {
                return casts;
            }
        }
        return "::text::" + to;
    }

    private boolean parses(String expression) throws SQLException {
        return ddl.failureOf(connection -> Sql.execute(connection, "SELECT " + expression + " WHERE false"))
                .isEmpty();
    }

    private String forgiving(String plain, String name, String casts) {
        String body = "BEGIN RETURN $1" + casts
                + "; EXCEPTION WHEN data_exception OR integrity_constraint_violation THEN RETURN NULL; END";
        return "CREATE FUNCTION " + FORGIVING + "(" + change.held().nativeType() + ") RETURNS "
                + change.to().nativeType() + " LANGUAGE plpgsql STRICT AS " + Pg.literal(body) + "; " + plain
                + " USING "
                + FORGIVING + "(" + name + "); DROP FUNCTION " + FORGIVING;
    }

    private void restoreDefault(String own, Optional<String> wanted) throws SQLException {
        Optional<SQLException> refusal = ddl.attempt(setDefault(own));
        if (refusal.isPresent() && wanted.isPresent()) {
            ddl.attempt(setDefault(wanted.get()))
                    .ifPresent(error ->
                            ddl.leftOut("the default of column " + change.held().name(), error));
        }
    }

    private String setDefault(String value) {
        return alter + "SET DEFAULT " + value;
    }
}
