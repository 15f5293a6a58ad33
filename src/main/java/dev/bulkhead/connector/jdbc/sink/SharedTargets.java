package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps one table's writers clear of another's changes to their merged target. H2 alters a table by replacing it, and a
 * statement that has waited for that finds no rows, without an error.
 */
final class SharedTargets {
    private final Ddl ddl;
    private final Identifiers names;
    private final Set<TablePath> targets = ConcurrentHashMap.newKeySet();

    SharedTargets(Ddl ddl, Identifiers names) {
        this.ddl = ddl;
        this.names = names;
    }

    void add(TablePath target) {
        targets.add(target);
    }

    synchronized void alter(Connection connection, String sql) throws SQLException {
        ddl.run(connection, sql);
    }

    /** Takes a writer's lock at a moment when nothing is being altered. It lasts until the transaction ends. */
    void pin(Connection connection, TablePath target) throws SQLException {
        if (targets.contains(target)) {
            String table = names.quote(target);
            synchronized (this) {
                Sql.execute(connection, "INSERT INTO " + table + " SELECT * FROM " + table + " WHERE FALSE");
            }
        }
    }
}
