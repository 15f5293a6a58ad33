package dev.bulkhead.connector.sql;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Creates the target. Its name appears, or an old table's rows go, only when it is complete. */
final class NewTableLoad implements Load {

    private final SinkDialect dialect;
    private final TableSchema table;
    private final Destination destination;
    private final Optional<ExistingTable> replaced;
    private final TableDesign design;
    private volatile ColumnMatch match;
    private volatile TablePath work;
    private volatile boolean outlivesRollback;

    NewTableLoad(SinkDialect dialect, TableSchema table, Destination destination, Optional<ExistingTable> replaced) {
        this.dialect = dialect;
        this.table = table;
        this.destination = destination;
        this.replaced = replaced;
        this.design = dialect.design(table, destination);
        this.match = new ColumnMatch(table, design.columns(), dialect, true);
        this.work = destination.target();
    }

    @Override
    public boolean acceptsChunks() {
        return design.acceptsChunks();
    }

    @Override
    public void check(Connection connection) throws SQLException {
        requireReplaceable();
        design.check(connection);
    }

    @Override
    public void prepare(Connection connection, boolean inChunks) throws SQLException {
        requireReplaceable();
        join(connection);
        boolean hiddenAnyway = design.isTransactional() && !inChunks && replaced.isEmpty();
        boolean staged = design.canRename() && !hiddenAnyway;
        work = staged ? SqlSink.stagingFor(destination, dialect) : destination.target();
        if (staged) {
            dialect.drop(connection, work);
        }
        List<TargetColumn> planned = design.columns();
        design.create(connection, work);
        outlivesRollback = inChunks || !design.isTransactional();
        if (!design.knowsItsTypes() || overridesTypes(table, destination)) {
            List<TargetColumn> created = dialect.describe(connection, work).columns();
            if (created.size() < table.columns().size()) {
                throw new Refusal(
                        Scope.TRANSIENT,
                        "the sink's catalog does not show the table that was just created",
                        "Set parallelism: 1");
            }
            match = new ColumnMatch(table, created.subList(0, table.columns().size()), dialect, false);
        } else if (!design.columns().equals(planned)) {
            match = new ColumnMatch(table, design.columns(), dialect, true);
        }
    }

    static boolean overridesTypes(TableSchema table, Destination destination) {
        return table.columns().stream()
                .anyMatch(column -> destination.types().of(column).isPresent());
    }

    private void requireReplaceable() {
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
    public ColumnMatch match() {
        return match;
    }

    @Override
    public WritePlan plan() {
        return new WritePlan(
                work, match.targets(), match.key(List.of()), match.layout().format(), WritePlan.Mode.INSERT);
    }

    @Override
    public boolean writesInPlace() {
        return false;
    }

    @Override
    public boolean rollsBack() {
        return true;
    }

    @Override
    public void complete(Connection connection) throws SQLException {
        design.complete(connection, work, replaced.isPresent());
    }

    @Override
    public void settle(Connection connection) {}

    @Override
    public Optional<TablePath> leftover() {
        return outlivesRollback ? Optional.of(work) : Optional.empty();
    }

    @Override
    public boolean creates() {
        return true;
    }
}
