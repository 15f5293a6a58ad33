package dev.bulkhead.connector.jdbc;

import dev.bulkhead.connector.sql.SinkOptions;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Drops the foreign keys that would tie existing targets together, and restores them. Each is recorded in the sink
 * before it goes, so that the next run restores what a crashed one could not.
 */
final class LiftedKeys {
    private final Catalog catalog;
    private final Ddl ddl;
    private final Warnings warnings;
    private final boolean allowed;
    private final boolean canSkipCheck;
    private final KeyJournal journal;
    private final Map<TablePath, Set<Catalog.Reference>> inTheWay = new ConcurrentHashMap<>();
    private final Set<TablePath> losingRows = new HashSet<>();
    private final Set<Catalog.Reference> dropped = new HashSet<>();

    LiftedKeys(Vendor vendor, Catalog catalog, Ddl ddl, Warnings warnings, boolean allowed) {
        this.catalog = catalog;
        this.ddl = ddl;
        this.warnings = warnings;
        this.allowed = allowed;
        this.canSkipCheck = vendor.isH2();
        this.journal = new KeyJournal(vendor, catalog, ddl);
    }

    /** A key is in the way if both of its tables are loaded, or if rows that it may point to are deleted. */
    void plan(Connection connection, List<Destination> existing) throws SQLException {
        Set<TablePath> loaded = existing.stream().map(Destination::target).collect(Collectors.toSet());
        for (Destination destination : existing) {
            TablePath parent = destination.target();
            if (deletes(destination)) {
                losingRows.add(parent);
            }
            for (Catalog.Reference reference : catalog.to(connection, parent)) {
                if (loaded.contains(reference.child()) || deletes(destination)) {
                    inTheWay.computeIfAbsent(parent, table -> new HashSet<>()).add(reference);
                    inTheWay.computeIfAbsent(reference.child(), table -> new HashSet<>())
                            .add(reference);
                }
            }
        }
        if (allowed && !inTheWay.isEmpty()) {
            warnings.warn("Foreign keys of existing targets are dropped for the load, and restored after it. Set sink."
                    + SinkOptions.LIFT_FOREIGN_KEYS.key() + ": false to forbid that.");
        }
    }

    private static boolean deletes(Destination destination) {
        return destination.replacesRows()
                || destination.dataSaveMode().equals(Optional.of(DataSaveMode.CUSTOM_PROCESSING));
    }

    /** Fails if the keys have to stay and deleting the table's rows could cascade to others. */
    void requireHarmless(TablePath table) {
        if (allowed || !losingRows.contains(table)) {
            return;
        }
        for (Catalog.Reference reference : inTheWay.getOrDefault(table, Set.of())) {
            if (!reference.child().equals(table)) {
                throw Refusal.ofTable(
                        "foreign key " + reference.key().name() + " of " + reference.child()
                                + " points to the target, whose rows would be deleted",
                        "Set sink." + SinkOptions.LIFT_FOREIGN_KEYS.key() + ": true, or use APPEND_DATA");
            }
        }
    }

    void lift(Connection connection, TablePath table) throws SQLException {
        if (allowed && inTheWay.containsKey(table)) {
            // Whoever is dropping a key may be waiting for a lock of this transaction.
            connection.commit();
            dropAll(connection, table);
        }
    }

    private synchronized void dropAll(Connection connection, TablePath table) throws SQLException {
        for (Catalog.Reference reference : inTheWay.getOrDefault(table, Set.of())) {
            if (!dropped.contains(reference)) {
                TablePath child = reference.child();
                ForeignKey key = reference.key();
                journal.add(connection, new KeyJournal.Entry(child, signature(key), creation(reference)));
                ddl.run(
                        connection,
                        ddl.alter(child) + " DROP CONSTRAINT " + catalog.names().quote(key.name()));
                dropped.add(reference);
            }
        }
        inTheWay.remove(table);
    }

    private String creation(Catalog.Reference reference) {
        return (catalog.names().addForeignKey(reference.child(), reference.key()) + " "
                        + reference.key().deferral())
                .strip();
    }

    /** The table has been replaced, and its keys have gone with it. */
    synchronized void forget(Connection connection, TablePath table) throws SQLException {
        for (Catalog.Reference reference : dropped) {
            if (reference.child().equals(table)) {
                journal.remove(connection, creation(reference));
            }
        }
    }

    synchronized void restore(Connection connection) throws SQLException {
        for (KeyJournal.Entry entry : journal.entries(connection)) {
            boolean needless = !catalog.exists(connection, entry.child())
                    || catalog.from(connection, entry.child()).stream()
                            .anyMatch(present -> signature(present.key()).equals(entry.signature()));
            if (needless || isSettled(connection, entry)) {
                journal.remove(connection, entry.sql());
            }
        }
        journal.dropIfEmpty(connection);
    }

    private boolean isSettled(Connection connection, KeyJournal.Entry entry) throws SQLException {
        try {
            ddl.run(connection, entry.sql());
            return true;
        } catch (SQLException refused) {
            String key = "The foreign key of " + entry.child() + " " + entry.signature();
            boolean broken = Errors.isAboutData(refused);
            if (broken && canSkipCheck) {
                ddl.run(connection, entry.sql() + " NOCHECK");
                warnings.warn(key + " no longer holds for all rows. It is back, and checks only new ones.");
                return true;
            }
            boolean later = broken || Errors.mayPass(refused);
            warnings.warn(key + " could not be restored (" + warnings.quote(Errors.message(refused)) + "). "
                    + (later ? "The next run tries again: " : "It was: ") + entry.sql());
            return !later;
        }
    }

    private static String signature(ForeignKey key) {
        return "(" + String.join(", ", key.columns()) + ") to " + key.parent();
    }
}
