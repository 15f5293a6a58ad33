package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.dialect.OwnValues;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.connector.sql.fit.ColumnMatch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Footprint;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Loads a target that is already there. Rows go straight in, unless a failure could then cost old rows or double new
 * ones: in that case they are staged, and one transaction moves them in.
 */
final class ExistingTableLoad implements Load {

    private final Leftovers leftovers;
    private final SinkDialect dialect;
    private final Destination destination;
    private final ExistingTable target;
    private final ColumnMatch match;
    private final List<String> key;
    private final DataRule rule;
    private final boolean followed;
    private volatile @Nullable TablePath staging;
    private volatile Optional<OwnValues.Stash> stash = Optional.empty();
    private volatile boolean upserts;
    private volatile boolean admitted;
    private volatile boolean exclusive;

    ExistingTableLoad(Workshop shop, TableSchema table, Destination destination, ExistingTable target) {
        this(shop, table, destination, target, false);
    }

    /** A target that is {@code followed} keeps the values of its own columns when its rows are replaced. */
    ExistingTableLoad(
            Workshop shop, TableSchema table, Destination destination, ExistingTable target, boolean followed) {
        this.followed = followed;
        this.dialect = shop.dialect();
        this.leftovers = shop.leftovers();
        this.destination = destination;
        this.target = target;
        this.match = new ColumnMatch(
                table, destination, ColumnMatch.byName(table, destination, target.columns(), dialect), dialect, false);
        this.key = match.key(target.primaryKey());
        this.rule = new DataRule(destination, target, !key.isEmpty(), dialect.identifiers());
    }

    DataRule rule() {
        return rule;
    }

    @Override
    public boolean acceptsChunks() {
        // The user's statement and the rows that take the place of what it deleted have to commit together.
        return target.acceptsChunks() && !rule.runsCustomSql();
    }

    @Override
    public boolean prefersOnePiece() {
        // Clearing the target first could lock its readers out for the whole load.
        return key.isEmpty() && target.rollsBack() && !rule.replacesRows();
    }

    @Override
    public void check(Connection connection) throws SQLException {
        target.check(connection, rule.replacesRows());
        mustUpsert(connection, rule.admit(connection) || destination.merged());
    }

    /** Fails if it must and cannot. */
    private boolean mustUpsert(Connection connection, boolean mayHoldRows) throws SQLException {
        boolean must = !key.isEmpty() && !rule.replacesRows() && (mayHoldRows || rule.runsCustomSql());
        if (must) {
            target.checkUpsert(connection, key, match.targetNames());
        }
        return must;
    }

    @Override
    public void prepare(Connection connection, boolean chunked) throws SQLException {
        join(connection);
        // A merged target was admitted once for all its tables, and a copy that starts again finds its own rows.
        boolean mayHoldRows = destination.merged() || admitted || rule.admit(connection);
        exclusive = rule.replacesRows() || !mayHoldRows || (admitted && exclusive);
        admitted = chunked;
        boolean atomic = !chunked && target.rollsBack();
        if (!atomic && (key.isEmpty() || (rule.replacesRows() && mayHoldRows))) {
            TablePath name = leftovers.stagingFor(destination.source(), destination.target());
            leftovers.intend(
                    connection, new Leftovers.Leftover(destination.source(), name, destination.target(), false));
            join(connection);
            target.createStaging(connection, name, match.targetNames());
            staging = name;
            upserts = false;
        } else {
            staging = null;
            upserts = mustUpsert(connection, mayHoldRows);
            makeRoom(connection);
        }
    }

    @Override
    public boolean resume(Connection connection, Footprint footprint, boolean filled) throws SQLException {
        staging =
                leftovers.of(destination.source()).map(Leftovers.Leftover::work).orElse(null);
        TablePath staged = staging;
        if (footprint.sort() == Footprint.Sort.CREATED || (staged != null && !dialect.exists(connection, staged))) {
            return false;
        }
        admitted = true;
        exclusive = footprint.isExclusive();
        if (staged != null) {
            target.adoptStaging(staged);
        } else {
            upserts = mustUpsert(connection, !exclusive);
        }
        return true;
    }

    private void makeRoom(Connection connection) throws SQLException {
        stash = Optional.empty();
        if (rule.replacesRows()) {
            clear(connection);
        } else if (!destination.merged()) {
            rule.runCustomSql(connection);
        }
    }

    /** A target that holds rows is cleared only in the transaction that completes the load. */
    private void clear(Connection connection) throws SQLException {
        List<String> written = match.targetNames();
        List<String> own = target.columns().stream()
                .filter(column -> !column.computed() && !written.contains(column.name()))
                .map(TargetColumn::name)
                .toList();
        if (followed && !own.isEmpty() && !key.isEmpty() && target.rollsBack() && rule.holdsRows(connection)) {
            stash = Optional.of(
                    target.clearKeeping(connection, new OwnValues(destination.target(), key, written, own)));
        } else {
            target.clear(connection);
        }
    }

    @Override
    public void join(Connection connection) throws SQLException {
        target.unlink(connection);
    }

    @Override
    public ColumnMatch match() {
        return match;
    }

    @Override
    public WritePlan plan() {
        return new WritePlan(
                Objects.requireNonNullElse(staging, destination.target()),
                match.targets(),
                key,
                match.layout().format(),
                upserts ? WritePlan.Mode.UPSERT : WritePlan.Mode.INSERT);
    }

    @Override
    public Footprint footprint() {
        return new Footprint(
                exclusive ? Footprint.Sort.FILLED : Footprint.Sort.JOINED, staging != null, !key.isEmpty());
    }

    @Override
    public boolean rollsBack() {
        return target.rollsBack();
    }

    @Override
    public boolean completesAtomically() {
        return staging == null || target.rollsBack();
    }

    @Override
    public boolean needsCompleting(Connection connection) throws SQLException {
        if (!rule.replacesRows() && rule.holdsRows(connection)) {
            throw Refusal.ofTable(
                    "it was interrupted while its rows were moved into " + destination.target()
                            + ", which has neither a key nor transactions, so some may be there",
                    "Remove this run's rows from the target, or use DROP_DATA");
        }
        return true;
    }

    @Override
    public void complete(Connection connection) throws SQLException {
        TablePath staged = staging;
        if (staged != null) {
            // Rows may have come since it was prepared. Without transactions they may be those of an earlier move.
            if (target.rollsBack()) {
                rule.requireOwnRows(connection);
            }
            makeRoom(connection);
            target.moveIn(connection, staged, match.targetNames());
        }
        if (stash.isPresent()) {
            stash.get().restore();
        }
    }

    @Override
    public void settle(Connection connection) throws SQLException {

        target.settle(connection);
    }

    @Override
    public boolean creates() {
        return false;
    }
}
