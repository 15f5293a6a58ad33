package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Removes the keys that a created table was given only to refuse rows, so that its completion finds it bare. */
final class EarlyKeys {

    private static final String CONSTRAINTS = """
            SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname) FROM pg_constraint
            WHERE conrelid = %s AND contype IN ('p', 'u', 'x', 'c')""";
    private static final String INDEXES =
            "SELECT 'DROP INDEX ' || indexrelid::regclass FROM pg_index WHERE indrelid = %s";

    private EarlyKeys() {}

    static void drop(Connection connection, TablePath work) throws SQLException {
        for (String query : List.of(CONSTRAINTS.formatted(Pg.regclass(work)), INDEXES.formatted(Pg.regclass(work)))) {
            for (String statement : Sql.strings(connection, query)) {
                Sql.execute(connection, statement);
            }
        }
    }
}
