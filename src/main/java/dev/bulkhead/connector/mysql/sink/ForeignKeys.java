package dev.bulkhead.connector.mysql.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.catalog.Catalog;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Adds foreign keys, and checks afterwards those that loading went past. */
final class ForeignKeys {
    /** A foreign key's name is unique in its database, not just in its table. Servers say so in several ways. */
    private static final Set<Integer> NAME_TAKEN = Set.of(1005, 1022, 1823, 1826);

    private final ServerFacts facts;
    private final Warnings warnings;
    private final Set<TablePath> unchecked = ConcurrentHashMap.newKeySet();

    ForeignKeys(ServerFacts facts, Warnings warnings) {
        this.facts = facts;
        this.warnings = warnings;
    }

    /** Checked by a query, because the server would copy the whole table to check it. */
    void add(Connection connection, TablePath table, ForeignKey key) throws SQLException {
        if (key.onDelete().equals("SET DEFAULT") || key.onUpdate().equals("SET DEFAULT")) {
            throw new SQLException("InnoDB has no SET DEFAULT");
        }
        if (hasOrphans(connection, table, key)) {
            throw new SQLException("some rows refer to no row of " + key.parent());
        }
        try {
            addAs(connection, table, key, key.name());
        } catch (SQLException refused) {
            if (!NAME_TAKEN.contains(refused.getErrorCode())) {
                throw new SQLException(Errors.message(refused), refused);
            }
            addAs(connection, table, key, Syntax.NAMES.fit(table.table() + "_" + key.name()));
        }
        if (!key.deferral().isEmpty() || (key.matchFull() && key.columns().size() > 1)) {
            warnings.warn("MySQL has neither DEFERRABLE nor MATCH FULL, so foreign keys are created without them.");
        }
    }

    private static void addAs(Connection connection, TablePath table, ForeignKey key, String name) throws SQLException {
        ForeignKey plain = new ForeignKey(
                name, key.columns(), key.parent(), key.parentColumns(), false, key.onUpdate(), key.onDelete(), "");
        Sql.execute(connection, Syntax.NAMES.addForeignKey(table, plain));
    }

    void noteUnchecked(TablePath table) {
        unchecked.add(table);
    }

    /** The same for those of these tables that have keys now. One that is added later is checked then. */
    void noteUnchecked(Connection connection, Set<TablePath> tables) throws SQLException {
        eachKey(
                connection,
                (child, parent) ->
                        Stream.of(child, parent).filter(tables::contains).forEach(unchecked::add));
    }

    /** Warns of each key from or to a loaded table that no longer holds. */
    void verify(Connection connection) throws SQLException {
        if (unchecked.isEmpty()) {
            return;
        }
        List<TablePath> children = new ArrayList<>();
        eachKey(connection, (child, parent) -> {
            if (concerns(child, parent)) {
                children.add(child);
            }
        });
        for (CatalogTable child : Catalog.read(connection, facts, children).values()) {
            for (ForeignKey key : child.foreignKeys()) {
                if (concerns(child.path(), key.parent())) {
                    verify(connection, child.path(), key);
                }
            }
        }
        unchecked.clear();
    }

    private static void eachKey(Connection connection, BiConsumer<TablePath, TablePath> childAndParent)
            throws SQLException {
        Sql.query(
                connection,
                "SELECT constraint_schema, table_name, unique_constraint_schema, referenced_table_name"
                        + " FROM information_schema.referential_constraints",
                row -> childAndParent.accept(
                        new TablePath(row.getString(1), row.getString(2)),
                        new TablePath(row.getString(3), row.getString(4))));
    }

    private boolean concerns(TablePath child, TablePath parent) {
        return unchecked.contains(child) || unchecked.contains(parent);
    }

    private void verify(Connection connection, TablePath child, ForeignKey key) throws SQLException {
        String subject = "The foreign key " + key.name() + " of " + child + " at the sink";
        try {
            if (hasOrphans(connection, child, key)) {
                warnings.warn(subject + " no longer holds: some rows refer to no row of " + key.parent() + ".");
            }
        } catch (SQLException failure) {
            warnings.warn(subject + " could not be checked after loading: " + Errors.message(failure));
        }
        connection.rollback();
    }

    private static boolean hasOrphans(Connection connection, TablePath child, ForeignKey key) throws SQLException {
        String complete = key.columns().stream()
                .map(column -> "c." + Syntax.NAMES.quote(column) + " IS NOT NULL")
                .collect(joining(" AND "));
        return !Sql.strings(
                        connection,
                        "SELECT 1 FROM " + Syntax.NAMES.quote(child) + " c LEFT JOIN "
                                + Syntax.NAMES.quote(key.parent())
                                + " p ON " + Syntax.join("c", key.columns(), "p", key.parentColumns()) + " WHERE "
                                + complete + " AND p."
                                + Syntax.NAMES.quote(key.parentColumns().get(0)) + " IS NULL LIMIT 1")
                .isEmpty();
    }
}
