package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.Catalog;
import dev.bulkhead.connector.jdbc.vendor.Errors;
import dev.bulkhead.connector.jdbc.vendor.Vendor;
import dev.bulkhead.connector.sql.dialect.LiftedKey;
import dev.bulkhead.connector.sql.sink.SinkOptions;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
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
    private final Set<TablePath> losingRows = ConcurrentHashMap.newKeySet();
    private final Set<Catalog.Reference> dropped = new HashSet<>();
    private final Map<TablePath, Destination> planned = new LinkedHashMap<>();
    private final Map<TablePath, Destination> shared = new HashMap<>();
    private volatile boolean followed;

    LiftedKeys(Vendor vendor, Catalog catalog, Ddl ddl, Warnings warnings, boolean allowed) {
        this.catalog = catalog;
        this.ddl = ddl;
        this.warnings = warnings;
        this.allowed = allowed;
        this.canSkipCheck = vendor.isH2();
        this.journal = new KeyJournal(vendor, catalog, ddl);
    }

    /** Any target may then lose rows. */
    void expectChanges() {
        followed = true;
    }

    /** A key may tie one of this process's targets to one of these. */
    synchronized void share(List<Destination> all) {
        all.forEach(destination -> shared.put(destination.target(), destination));
    }

    /** A key is in the way if both of its tables are loaded, or if rows that it may point to are deleted. */
    synchronized void plan(Connection connection, List<Destination> existing) throws SQLException {
        existing.forEach(destination -> planned.put(destination.target(), destination));
        Set<TablePath> loaded = existing.stream().map(Destination::target).collect(Collectors.toSet());
        for (Destination destination : withSharedParents(connection, existing)) {
            TablePath parent = destination.target();
            if (deletes(destination)) {
                losingRows.add(parent);
            } else {
                losingRows.remove(parent);
            }
            note(
                    parent,
                    catalog.to(connection, parent).stream()
                            .filter(reference -> followed
                                    || loaded.contains(reference.child())
                                    || shared.containsKey(reference.child())
                                    || deletes(destination))
                            .toList());
        }
    }

    /** Keys that were lifted when the targets were inspected are in the way once they are back. */
    synchronized void review(Connection connection) throws SQLException {
        plan(connection, List.copyOf(planned.values()));
    }

    private Collection<Destination> withSharedParents(Connection connection, List<Destination> existing)
            throws SQLException {
        if (shared.isEmpty()) {
            return existing;
        }
        Map<TablePath, Destination> all = new LinkedHashMap<>();
        existing.forEach(destination -> all.put(destination.target(), destination));
        for (Destination child : existing) {
            for (Catalog.Reference reference : catalog.from(connection, child.target())) {
                all.computeIfAbsent(reference.key().parent(), shared::get);
            }
        }
        return all.values();
    }

    /** Takes note of the keys that have come to point to a target since it was inspected. */
    void lookForNew(Connection connection, TablePath parent) throws SQLException {
        if (!catalog.to(connection, parent).isEmpty()) {
            synchronized (this) {
                note(parent, catalog.to(connection, parent));
            }
        }
    }

    /** These keys point to the table now, whatever did before. */
    private void note(TablePath parent, List<Catalog.Reference> references) {
        inTheWay.values()
                .forEach(known ->
                        known.removeIf(reference -> reference.key().parent().equals(parent)));
        for (Catalog.Reference reference : references) {
            dropped.remove(reference);
            for (TablePath table : List.of(parent, reference.child())) {
                inTheWay.computeIfAbsent(table, any -> ConcurrentHashMap.newKeySet())
                        .add(reference);
            }
        }
        if (allowed && !references.isEmpty()) {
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
        if (allowed) {
            return;
        }
        for (Catalog.Reference reference : inTheWay.getOrDefault(table, Set.of())) {
            if (followed
                    && reference.key().parent().equals(table)
                    && !Set.of("NO ACTION", "RESTRICT")
                            .containsAll(List.of(
                                    reference.key().onDelete(), reference.key().onUpdate()))) {
                throw Refusal.ofTable(
                        "its changes would cascade through the foreign key "
                                + reference.key().name() + " of " + reference.child(),
                        "Set sink." + SinkOptions.LIFT_FOREIGN_KEYS.key()
                                + ": true, or drop that key until the cut-over");
            }
            if (losingRows.contains(table) && !reference.child().equals(table)) {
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
            // Its owner or another process may have dropped it since, or its table.
            if (!dropped.contains(reference) && ((!followed && shared.isEmpty()) || isThere(connection, reference))) {
                drop(connection, reference);
                dropped.add(reference);
            }
        }
        inTheWay.remove(table);
    }

    private void drop(Connection connection, Catalog.Reference reference) throws SQLException {
        TablePath child = reference.child();
        ForeignKey key = reference.key();
        journal.add(connection, new KeyJournal.Entry(child, signature(key), creation(reference)));
        try {
            ddl.run(
                    connection,
                    ddl.alter(child) + " DROP CONSTRAINT " + catalog.names().quote(key.name()));
        } catch (SQLException refused) {
            if (shared.isEmpty() || isThere(connection, reference)) {
                throw refused;
            }
        }
    }

    private boolean isThere(Connection connection, Catalog.Reference reference) throws SQLException {
        return catalog.to(connection, reference.key().parent()).contains(reference);
    }

    private String creation(Catalog.Reference reference) {
        return (catalog.names().addForeignKey(reference.child(), reference.key()) + " "
                        + reference.key().deferral())
                .strip();
    }

    /** The table has been replaced, and its keys have gone with it. */
    synchronized void forget(Connection connection, TablePath table) throws SQLException {
        if (dropped.isEmpty() && shared.isEmpty()) {
            return;
        }
        for (KeyJournal.Entry entry : journal.entries(connection)) {
            if (entry.child().equals(table)) {
                journal.remove(connection, entry.sql());
            }
        }
    }

    /** As {@link Remodeller#amendLiftedKeys} describes. The new record comes first, so that a crash loses no key. */
    synchronized void amend(Connection connection, Function<LiftedKey, Optional<LiftedKey>> amendment)
            throws SQLException {
        for (KeyJournal.Entry entry : journal.entries(connection)) {
            Optional<LiftedKey> before = LiftedKey.in(entry.sql(), entry.child());
            Optional<LiftedKey> after = before.flatMap(amendment);
            if (!after.equals(before)) {
                if (after.isPresent()) {
                    LiftedKey key = after.get();
                    String sql = ddl.alter(key.child())
                            + key.into(entry.sql(), catalog.names())
                                    .substring(ddl.alter(entry.child()).length());
                    journal.add(
                            connection, new KeyJournal.Entry(key.child(), signature(key.columns(), key.parent()), sql));
                }
                journal.remove(connection, entry.sql());
            }
        }
    }

    synchronized void restore(Connection connection) throws SQLException {
        List<KeyJournal.Entry> entries = journal.entries(connection);
        for (KeyJournal.Entry entry : entries) {
            boolean needless = !catalog.exists(connection, entry.child())
                    || catalog.from(connection, entry.child()).stream()
                            .anyMatch(present -> signature(present.key()).equals(entry.signature()));
            if (needless || isSettled(connection, entry)) {
                journal.remove(connection, entry.sql());
            }
        }
        journal.dropIfEmpty(connection);
        // Where none has been dropped, the loads are still to come.
        if (!entries.isEmpty() && dropped.isEmpty() && !followed) {
            review(connection);
        }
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
        return signature(key.columns(), key.parent());
    }

    private static String signature(List<String> columns, TablePath parent) {
        return "(" + String.join(", ", columns) + ") to " + parent;
    }
}
