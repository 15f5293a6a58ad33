package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.connector.sql.dialect.TableDesign;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.connector.sql.fit.ColumnMatch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Footprint;
import dev.bulkhead.plugin.TableChangedException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Creates the target. Its name appears, or an old table's rows go, only when it is complete. */
final class NewTableLoad implements Load {

    private final Leftovers leftovers;
    private final SinkDialect dialect;
    private final TableSchema table;
    private final Destination destination;
    private final Optional<ExistingTable> replaced;
    private final TableDesign design;
    private volatile ColumnMatch match;
    private volatile TablePath work;

    NewTableLoad(Workshop shop, TableSchema table, Destination destination, Optional<ExistingTable> replaced) {
        this.leftovers = shop.leftovers();
        this.dialect = shop.dialect();
        this.table = table;
        this.destination = destination;
        this.replaced = replaced;
        this.design = dialect.design(table, destination);
        this.match = new ColumnMatch(table, destination, design.columns(), dialect, true);
        this.work = destination.target();
    }

    @Override
    public boolean acceptsChunks() {
        return design.acceptsChunks();
    }

    @Override
    public void check(Connection connection) throws SQLException {
        requireReplaceable(connection);
        design.check(connection);
    }

    @Override
    public void prepare(Connection connection, boolean inChunks) throws SQLException {
        requireReplaceable(connection);
        boolean hiddenAnyway = design.isTransactional() && !inChunks && replaced.isEmpty();
        work = design.canRename() && !hiddenAnyway
                ? leftovers.stagingFor(Leftovers.creatorOf(destination), destination.target())
                : destination.target();
        if (inChunks || !design.isTransactional()) {
            requireFreeName(connection);
            leftovers.intend(
                    connection,
                    new Leftovers.Leftover(
                            Leftovers.creatorOf(destination), work, destination.target(), replaced.isEmpty()));
        }
        join(connection);
        List<TargetColumn> planned = design.columns();
        design.create(connection, work);
        rematch(connection, planned);
    }

    /** What is recorded as unfinished may be dropped, so it must not be a table that someone else has made meanwhile. */
    private void requireFreeName(Connection connection) throws SQLException {
        if (work.equals(destination.target()) && dialect.exists(connection, work)) {
            throw Refusal.ofTable(
                    "the target " + work + " has appeared since the run began",
                    "Make sure that no other job writes to it");
        }
    }

    @Override
    public boolean resume(Connection connection, Footprint footprint, boolean filled) throws SQLException {
        Optional<Leftovers.Leftover> earlier = leftovers
                .of(table.path())
                .filter(leftover ->
                        footprint.sort() == Footprint.Sort.CREATED && leftover.first() == replaced.isEmpty());
        if (earlier.isEmpty()) {
            return false;
        }
        work = earlier.get().work();
        if (!dialect.exists(connection, work)) {
            return filled && isInPlace(connection);
        }
        if (replaced.isEmpty()
                && !work.equals(destination.target())
                && dialect.exists(connection, destination.target())) {
            return false;
        }
        List<TargetColumn> planned = design.columns();
        design.rejoin(connection, dialect.describe(connection, work).columns());
        rematch(connection, planned);
        return true;
    }

    /** Whether a missing staging table has become the target. With an old target under that name, there is no telling. */
    private boolean isInPlace(Connection connection) throws SQLException {
        return !design.isTransactional() && replaced.isEmpty() && dialect.exists(connection, destination.target());
    }

    private void rematch(Connection connection, List<TargetColumn> planned) throws SQLException {
        if (!design.knowsItsTypes() || overridesTypes(table, destination)) {
            List<TargetColumn> created = dialect.describe(connection, work).columns();
            if (created.size() < table.columns().size()) {
                throw new Refusal(
                        Scope.TRANSIENT,
                        "the sink's catalog does not show the table that was just created",
                        "Set parallelism: 1");
            }
            match = new ColumnMatch(
                    table, destination, created.subList(0, table.columns().size()), dialect, false);
        } else if (!design.columns().equals(planned)) {
            match = new ColumnMatch(table, destination, design.columns(), dialect, true);
        }
    }

    static boolean overridesTypes(TableSchema table, Destination destination) {
        return table.columns().stream()
                .anyMatch(column -> destination.types().of(column).isPresent());
    }

    private void requireReplaceable(Connection connection) throws SQLException {
        if (replaced.isPresent()) {
            new DataRule(destination, replaced.get(), false, dialect.identifiers()).requireOwnRows(connection);
        }
        if (replaced.isPresent() && !design.canRename()) {
            throw Refusal.ofTable(
                    "this database cannot rename tables, so RECREATE_SCHEMA could not keep the old rows safe",
                    "Use DROP_DATA, or drop the target yourself");
        }
    }

    @Override
    public void join(Connection connection) throws SQLException {
        if (replaced.isPresent()) {
            replaced.get().unlink(connection);
        }
    }

    @Override
    public void addKeys(Connection connection) throws SQLException {
        design.addKeys(connection, work);
    }

    @Override
    public ColumnMatch match() {
        return match;
    }

    @Override
    public WritePlan plan() {
        return new WritePlan(
                work, match.targets(), match.key(List.of()), match.layout().format(), WritePlan.Mode.INSERT);
    }

    @Override
    public Footprint footprint() {
        return new Footprint(Footprint.Sort.CREATED, true, !plan().key().isEmpty());
    }

    @Override
    public boolean rollsBack() {
        return true;
    }

    @Override
    public boolean completesAtomically() {
        return design.isTransactional();
    }

    @Override
    public boolean needsCompleting(Connection connection) throws SQLException, TableChangedException {
        boolean waiting = dialect.exists(connection, work);
        if (waiting ? !design.resumeCompletion() : !isInPlace(connection)) {
            throw new TableChangedException("it was interrupted while it got its keys");
        }
        return waiting;
    }

    @Override
    public void complete(Connection connection) throws SQLException {
        requireReplaceable(connection);
        design.complete(connection, work, replaced.isPresent());
    }

    @Override
    public void settle(Connection connection) {}

    @Override
    public boolean creates() {
        return true;
    }
}
