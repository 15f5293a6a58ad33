package dev.bulkhead.connector.sql.sink;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.dialect.Occupant;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Footprint;
import dev.bulkhead.plugin.SchemaSaveMode;
import dev.bulkhead.plugin.TargetTable;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** Decides by the save modes how each table is loaded. */
final class Targets {
    private final Workshop shop;
    private final Warnings warnings;
    private final Arrivals arrivals;
    private final Map<TablePath, Occupant> occupants = new ConcurrentHashMap<>();
    private final Map<TablePath, MergedTarget> merged = new ConcurrentHashMap<>();
    private volatile boolean followed;

    Targets(Workshop shop, Arrivals arrivals) {
        this.shop = shop;
        this.warnings = shop.warnings();
        this.arrivals = arrivals;
    }

    void expectChanges() {
        followed = true;
    }

    void inspect(Connection connection, List<Destination> destinations) throws SQLException {
        Map<TablePath, Occupant> found = shop.dialect().inspect(connection, destinations);
        for (Destination destination : destinations) {
            TablePath target = destination.target();
            occupants.compute(target, (same, earlier) -> found.get(target));
            Optional.ofNullable(merged.get(target)).ifPresent(shared -> shared.refresh(present(target)));
        }
    }

    ExistingTable require(Destination destination) {
        return present(destination.target())
                .orElseThrow(() -> Refusal.ofTable(
                        "the sink has no table " + destination.target(),
                        followed
                                ? "Copy the table again, with bulkhead resync"
                                : "Copy the table first, with bulkhead run"));
    }

    /** The target as it was last inspected. */
    Optional<ExistingTable> present(TablePath target) {
        return occupants.get(target) instanceof Occupant.Table found ? Optional.of(found.table()) : Optional.empty();
    }

    boolean holds(Destination destination, boolean rows) throws SQLException {
        Optional<ExistingTable> target = present(destination.target());
        if (target.isEmpty() || !rows) {
            return target.isPresent();
        }
        try (ConnectionPool.Lease lease = shop.pool().take()) {
            try {
                return DataRule.holdsRows(
                        lease.connection(),
                        target.get(),
                        destination.target(),
                        shop.dialect().identifiers());
            } catch (SQLException lockedOrForbidden) {
                return true;
            }
        }
    }

    private boolean isEmptied(TablePath work) throws SQLException {
        try (ConnectionPool.Lease lease = shop.pool().take()) {
            Connection connection = lease.connection();
            return shop.dialect().exists(connection, work)
                    && !DataRule.holdsRows(
                            connection,
                            shop.dialect().describe(connection, work),
                            work,
                            shop.dialect().identifiers());
        }
    }

    TargetTable match(TableSchema table, Destination destination, String run) {
        return refusal(destination)
                .<TargetTable>map(RefusedTarget::new)
                .orElseGet(() -> target(table, destination, present(destination.target()), run));
    }

    Optional<TargetTable> resume(
            TableSchema table, Destination destination, String run, Footprint footprint, boolean rows, boolean filled)
            throws SQLException {
        Optional<Leftovers.Leftover> leftover = shop.leftovers().of(table.path());
        if (refusal(destination).isPresent() || leftover.isPresent() != footprint.staged()) {
            return Optional.empty();
        }
        if (leftover.isPresent() ? rows && isEmptied(leftover.get().work()) : !holds(destination, rows)) {
            return Optional.empty();
        }
        if (footprint.sort() != Footprint.Sort.CREATED && hasLostColumns(table, destination)) {
            return Optional.empty();
        }
        // Where DDL commits by itself, a target that has appeared since may be this very load's, short of its record.
        boolean own = filled && leftover.filter(Leftovers.Leftover::first).isPresent();
        SqlTarget target = target(table, destination, own ? Optional.empty() : present(destination.target()), run);
        return target.resume(footprint, filled) ? Optional.of(target) : Optional.empty();
    }

    /** If they were merely added again, the rows that have arrived would lack their values. */
    private boolean hasLostColumns(TableSchema table, Destination destination) {
        return present(destination.target())
                .filter(target -> !MissingColumns.of(shop, table, destination, target)
                        .columns()
                        .isEmpty())
                .isPresent();
    }

    void requireFreeName(TablePath target) {
        if (occupants.get(target) instanceof Occupant.Other other) {
            throw taken(target, other);
        }
    }

    private static Refusal taken(TablePath target, Occupant.Other other) {
        return Refusal.ofTable(
                        "the name " + target + " is held by a " + other.kind() + " at the sink",
                        "Drop or rename that " + other.kind() + ", or give the table another name with sink.table")
                .showing(Evidence.of(Cause.NAME_TAKEN).naming(other.kind()));
    }

    private Optional<Refusal> refusal(Destination destination) {
        if (occupants.get(destination.target()) instanceof Occupant.Other other) {
            return Optional.of(taken(destination.target(), other));
        }
        SchemaSaveMode mode = destination.schemaSaveMode();
        if (present(destination.target()).isEmpty()
                && (mode == SchemaSaveMode.ERROR_WHEN_SCHEMA_NOT_EXIST || mode == SchemaSaveMode.IGNORE)) {
            return Optional.of(Refusal.ofTable(
                            "the target " + destination.target() + " does not exist, and " + mode
                                    + " does not create it",
                            "Create the table, or set sink.schema_save_mode: CREATE_SCHEMA_WHEN_NOT_EXIST")
                    .showing(Evidence.of(Cause.MISSING_TARGET)));
        }
        return Optional.empty();
    }

    private SqlTarget target(TableSchema table, Destination destination, Optional<ExistingTable> present, String run) {
        return destination.merged()
                ? intoMerged(table, destination, present, run)
                : intoOwn(table, destination, present);
    }

    private SqlTarget intoOwn(TableSchema table, Destination destination, Optional<ExistingTable> present) {
        if (present.isEmpty() || destination.schemaSaveMode() == SchemaSaveMode.RECREATE_SCHEMA) {
            Load load = new NewTableLoad(shop, table, destination, present);
            return target(table, destination, new LoadState(load, connection -> load), Edit.NONE);
        }
        MissingColumns missing = MissingColumns.of(shop, table, destination, present.get());
        ExistingTableLoad load = new ExistingTableLoad(shop, missing.remainder(), destination, present.get(), followed);
        load.match().warnOfDoubts(warnings);
        List<String> key = load.plan().key();
        if (table.key().isEmpty() && !key.isEmpty() && load.rule().keepsOldRows()) {
            warnings.warn(
                    table.path(),
                    "Matched by the target's key (" + String.join(", ", key)
                            + "), which the source does not enforce. Source rows that share it may replace each other.");
        }
        if (load.rule().keepsOldRows()) {
            warnings.warn(
                    followed
                            ? "Targets that exist keep the rows that the source did not have when it was copied. Later deletions are followed. DROP_DATA mirrors the source from the start."
                            : "APPEND_DATA updates and adds rows in targets that exist, and deletes nothing. DROP_DATA mirrors the source.");
        }
        LoadState.Entry entry = missing.columns().isEmpty() ? connection -> load : adding(missing, load);
        return target(table, destination, new LoadState(load, entry), Edit.NONE);
    }

    /** A target that its save mode refuses is not altered. A later try gets the same load, which knows what it has done. */
    private LoadState.Entry adding(MissingColumns missing, Load asItIs) {
        AtomicReference<Load> whole = new AtomicReference<>();
        return connection -> {
            if (whole.get() == null) {
                asItIs.check(connection);
                ExistingTable wider = missing.add(connection);
                occupants.put(missing.destination().target(), new Occupant.Table(wider));
                ExistingTableLoad load =
                        new ExistingTableLoad(shop, missing.table(), missing.destination(), wider, followed);
                load.match().warnOfDoubts(warnings);
                whole.set(load);
            }
            return requireNonNull(whole.get());
        };
    }

    private SqlTarget intoMerged(
            TableSchema table, Destination destination, Optional<ExistingTable> present, String run) {
        warnings.warn("The target " + destination.target()
                + (destination.archive() ? " is an archive, so " : " merges several tables, so ")
                + (followed ? "a copy only upserts" : "it is only upserted")
                + ": rows with the same key replace each other, and no save mode deletes any.");
        MergedTarget shared =
                merged.computeIfAbsent(destination.target(), path -> new MergedTarget(shop, run, present));
        Load preview = shared.preview(table, destination);
        if (!followed || !preview.plan().key().isEmpty()) {
            return target(
                    table,
                    destination,
                    new LoadState(preview, connection -> shared.enter(connection, table, destination)),
                    Edit.NONE);
        }
        Once copy = Once.in(shop.journal(), run, "copy " + table.path() + " into " + destination.target());
        return target(
                table,
                destination,
                new LoadState(preview, connection -> shared.enterOnce(connection, table, destination, copy)),
                Edit.replacing(copy.note()));
    }

    private SqlTarget target(TableSchema table, Destination destination, LoadState state, Edit arrival) {
        return new SqlTarget(shop, table.path(), state, arrival, arrived -> {
            // These columns' types were not known, or not final, when the table was matched.
            if (destination.merged() || (arrived.creates() && NewTableLoad.overridesTypes(table, destination))) {
                arrived.match().warnOfDoubts(warnings);
            }
            if (!followed) {
                arrivals.add(table, destination, arrived);
            }
        });
    }
}
