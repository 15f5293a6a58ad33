package dev.bulkhead.connector.postgres.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.OwnValues;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Keeps a target's own values in a temporary table. */
record PgStash(Connection connection, PgExistingTable target, OwnValues values) implements OwnValues.Stash {
    private static final TablePath KEPT = new TablePath("pg_temp", "_bulkhead_kept");

    /** One statement does both, so that nothing which others write to the rows is missed. */
    static PgStash clearing(Connection connection, PgExistingTable target, OwnValues values) throws SQLException {
        if (!target.allowsTemporary()) {
            throw values.cannotBeKept("this user may create no temporary table", "Grant TEMPORARY on the database");
        }
        target.createTemporary(connection, KEPT, values.keyAndOwn(), values.keyAndOwn());
        Sql.execute(
                connection,
                "WITH gone AS (DELETE FROM " + target.from() + " RETURNING " + Pg.NAMES.list(values.keyAndOwn())
                        + ") INSERT INTO " + Pg.quote(KEPT) + " TABLE gone; ANALYZE " + Pg.quote(KEPT));
        return new PgStash(connection, target, values);
    }

    /** The rows are added again, since no update may set an identity column. */
    @Override
    public void restore() throws SQLException {
        String sameKey = values.key().stream()
                .map(Pg::quote)
                .map(name -> "t." + name + " = s." + name)
                .collect(joining(" AND "));
        List<String> all =
                Stream.concat(values.written().stream(), values.own().stream()).toList();
        String whole = all.stream()
                .map(name -> (values.own().contains(name) ? "s." : "t.") + Pg.quote(name))
                .collect(joining(", "));
        Sql.execute(
                connection,
                "WITH whole AS (DELETE FROM " + target.from() + " t USING " + Pg.quote(KEPT) + " s WHERE " + sameKey
                        + " RETURNING " + whole + ") " + target.insertInto(all) + " TABLE whole");
    }
}
