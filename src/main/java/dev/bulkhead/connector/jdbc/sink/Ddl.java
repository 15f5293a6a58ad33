package dev.bulkhead.connector.jdbc.sink;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.jdbc.vendor.Catalog;
import dev.bulkhead.connector.jdbc.vendor.Errors;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.UnaryOperator;

/** Runs statements that change the catalog. Each commits, as it would by itself in most databases. */
final class Ddl {
    private final Catalog catalog;
    private final Identifiers names;
    private final boolean oneAtATime;

    /** @param oneAtATime for H2, where they share one lock, and a wait for it would time out */
    Ddl(Catalog catalog, boolean oneAtATime) {
        this.catalog = catalog;
        this.names = catalog.names();
        this.oneAtATime = oneAtATime;
    }

    /** Runs the first of these spellings that the database accepts, and returns it; or throws the first one's error. */
    String run(Connection connection, String... spellings) throws SQLException {
        connection.commit();
        SQLException first = null;
        for (String sql : new LinkedHashSet<>(List.of(spellings))) {
            try {
                execute(connection, sql);
                return sql;
            } catch (SQLException refused) {
                if (Errors.mayPass(refused)) {
                    throw refused;
                }
                connection.rollback();
                first = first == null ? refused : first;
            }
        }
        throw requireNonNull(first);
    }

    private void execute(Connection connection, String sql) throws SQLException {
        synchronized (oneAtATime ? this : connection) {
            Sql.execute(connection, sql);
            connection.commit();
        }
    }

    /** Names of indexes and constraints are unique in a schema here, but only in a table where they may come from. */
    void runNamed(Connection connection, TablePath table, String name, UnaryOperator<String> statement)
            throws SQLException {
        run(
                connection,
                statement.apply(names.fit(name)),
                statement.apply(names.fit(table.table() + "_" + name)),
                statement.apply(names.fit(table.schema() + "_" + table.table() + "_" + name)));
    }

    String alter(TablePath table) {
        return "ALTER TABLE " + names.quote(table);
    }

    String alter(TablePath table, String column) {
        return alter(table) + " ALTER COLUMN " + names.quote(column);
    }

    void ensureSchema(Connection connection, String schema) throws SQLException {
        if (isMissing(connection, schema)) {
            try {
                run(connection, "CREATE SCHEMA " + names.quote(schema));
            } catch (SQLException refused) {
                // Another table may have been quicker.
                if (isMissing(connection, schema)) {
                    throw refused;
                }
            }
        }
    }

    private boolean isMissing(Connection connection, String schema) throws SQLException {
        return !schema.equals(catalog.defaultSchema())
                && !catalog.schemas(connection).contains(schema);
    }

    void drop(Connection connection, TablePath table) throws SQLException {
        if (catalog.exists(connection, table)) {
            run(connection, "DROP TABLE " + names.quote(table));
        }
    }

    void rename(Connection connection, TablePath from, TablePath to) throws SQLException {
        String name = names.quote(to.table());
        run(connection, alter(from) + " RENAME TO " + name, "RENAME TABLE " + names.quote(from) + " TO " + name);
    }

    /** Puts a table in another's place. If the old one cannot go, both are left as they were. */
    void replace(Connection connection, TablePath old, TablePath next) throws SQLException {
        TablePath aside = asideOf(old);
        drop(connection, aside);
        rename(connection, old, aside);
        boolean inPlace = false;
        try {
            rename(connection, next, old);
            inPlace = true;
            drop(connection, aside);
        } catch (SQLException failure) {
            if (inPlace) {
                rename(connection, old, next);
            }
            rename(connection, aside, old);
            throw failure;
        }
    }

    /** Undoes or finishes a replacement that was cut short. */
    void mendReplace(Connection connection, TablePath table) throws SQLException {
        if (catalog.exists(connection, table)) {
            drop(connection, asideOf(table));
        } else if (catalog.exists(connection, asideOf(table))) {
            rename(connection, asideOf(table), table);
        }
    }

    private TablePath asideOf(TablePath table) {
        return table.sibling(names.internal("replaced\n" + table));
    }
}
