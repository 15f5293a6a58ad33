package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.Errors;
import dev.bulkhead.connector.jdbc.vendor.SqlType;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.Alterations;
import dev.bulkhead.connector.sql.dialect.Conversion;
import dev.bulkhead.connector.sql.dialect.Inclusion;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Gives a column another type. Values that may not change are first cast there and back.
 *
 * @param alter how a statement about the column starts
 */
record JdbcConversion(Alterations ddl, Conversion change, Identifiers names, String alter) {
    /** Each costs a pass over the table, so beyond this many all values go. */
    private static final int MOST_MISFITS = 100;

    void apply(Optional<String> wantedDefault) throws SQLException {
        String sql = retyping(change.to().nativeType());
        if (change.loss() == Conversion.Loss.FORBIDDEN && !ddl.areForbidden() && !isWidening()) {
            String back = "CAST(" + converted(column()) + " AS " + change.held().nativeType() + ")";
            ddl.refuseIfAnyRow(
                    back + " <> " + column()
                            + (change.held().type().kind() == Kind.VARCHAR
                                    ? " OR LENGTH(" + back + ") <> LENGTH(" + column() + ")"
                                    : ""),
                    sql,
                    Conversion.CHANGES_VALUES);
        }
        if (change.loss() != Conversion.Loss.ALLOWED) {
            ddl.run(sql, retyping(SqlType.withoutFraction(change.to().nativeType())));
            return;
        }
        Optional<SQLException> refusal = ddl.attempt(sql);
        if (refusal.isEmpty()) {
            return;
        }
        if (!Errors.isAboutData(refusal.get()) && !lacksCast()) {
            throw ddl.refusal(sql, refusal.get());
        }
        // It may be the default that does not convert.
        boolean cleared = change.held().generator() != null
                && ddl.attempt(alter + "DROP DEFAULT").isEmpty();
        if (!retypesAfterClearing(sql)) {
            throw ddl.refusal(sql, refusal.get());
        }
        if (cleared && wantedDefault.isPresent()) {
            ddl.attempt(alter + "SET DEFAULT " + wantedDefault.get())
                    .ifPresent(error ->
                            ddl.leftOut("the default of column " + change.held().name(), error));
        }
    }

    /** An unknown database may create another type than it is asked for, but not one that holds less than its own. */
    private boolean isWidening() {
        DataType from = change.held().type();
        DataType to = change.to().type();
        return ddl.destination().types().of(change.wanted().source()).isEmpty()
                && from.kind() == to.kind()
                && to.kind() == Kind.VARCHAR
                && Inclusion.holds(to, from);
    }

    private boolean retypesAfterClearing(String sql) throws SQLException {
        if (ddl.failureOf(this::clearMisfits).isEmpty() && ddl.attempt(sql).isEmpty()) {
            return true;
        }
        ddl.update(sql, connection -> Sql.execute(connection, clearing()));
        // Some types have no cast between them, not even for NULL.
        return ddl.attempt(sql).isEmpty()
                || (ddl.attempt(retyping("VARCHAR(1)")).isEmpty()
                        && ddl.attempt(sql).isEmpty());
    }

    private boolean lacksCast() throws SQLException {
        String probe = "SELECT " + converted(column()) + " FROM " + table() + " WHERE 1 = 0";
        return ddl.failureOf(connection -> Sql.execute(connection, probe)).isPresent();
    }

    private void clearMisfits(Connection connection) throws SQLException {
        String from = change.held().nativeType();
        // HSQLDB would give a parameter under nothing but casts the type of the outer one.
        String value = "COALESCE(CAST(? AS " + from + "), CAST(NULL AS " + from + "))";
        List<Object> misfits = new ArrayList<>();
        try (PreparedStatement trial =
                        connection.prepareStatement("VALUES (CAST(" + converted(value) + " AS " + from + "))");
                Statement scan = Sql.plain(connection);
                ResultSet rows = scan.executeQuery(
                        "SELECT DISTINCT " + column() + " FROM " + table() + " WHERE " + column() + " IS NOT NULL")) {
            while (rows.next() && misfits.size() < MOST_MISFITS) {
                Object held = rows.getObject(1);
                if (!survives(trial, held)) {
                    misfits.add(held);
                }
            }
        }
        try (PreparedStatement clear = connection.prepareStatement(clearing() + " WHERE " + column() + " = ?")) {
            for (Object misfit : misfits) {
                clear.setObject(1, misfit);
                clear.executeUpdate();
            }
        }
    }

    private static boolean survives(PreparedStatement trial, Object value) throws SQLException {
        trial.setObject(1, value);
        try (ResultSet back = trial.executeQuery()) {
            return back.next() && Objects.deepEquals(back.getObject(1), value);
        } catch (SQLException refused) {
            if (Errors.mayPass(refused)) {
                throw refused;
            }
            return false;
        }
    }

    private String retyping(String type) {
        return alter + "SET DATA TYPE " + type;
    }

    private String converted(String value) {
        return "CAST(" + value + " AS " + change.to().nativeType() + ")";
    }

    private String clearing() {
        return "UPDATE " + table() + " SET " + column() + " = NULL";
    }

    private String table() {
        return names.quote(ddl.destination().target());
    }

    private String column() {
        return names.quote(change.held().name());
    }
}
