package dev.bulkhead.connector.sql;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.TableWriter;
import dev.bulkhead.plugin.TargetTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table of a SQL sink: runs its {@link Load} on the sink's connections. */
final class SqlTarget implements TargetTable {

    /** Chooses the load when the table is prepared, and may refuse to. */
    interface Entry {
        Load enter(Connection connection) throws SQLException;
    }

    private final ConnectionPool pool;
    private final SinkDialect dialect;
    private final Entry entry;
    private final Consumer<Load> onArrival;
    private final Consumer<String> warn;
    private volatile Load load;
    private volatile boolean partial;

    SqlTarget(
            ConnectionPool pool,
            SinkDialect dialect,
            Load load,
            Entry entry,
            Consumer<Load> onArrival,
            Consumer<String> warn) {
        this.pool = pool;
        this.dialect = dialect;
        this.load = load;
        this.entry = entry;
        this.onArrival = onArrival;
        this.warn = warn;
    }

    @Override
    public boolean acceptsChunks() {
        return load.acceptsChunks();
    }

    @Override
    public void check() throws SQLException {
        try (ConnectionPool.Lease lease = pool.take()) {
            load.check(lease.connection());
        }
    }

    @Override
    public TableWriter open() throws SQLException {
        return new Transaction(pool.take());
    }

    @Override
    public boolean isPartial() {
        return partial;
    }

    @Override
    public void discard() throws SQLException {
        Optional<TablePath> leftover = load.leftover();
        if (leftover.isPresent()) {
            pool.transact(connection -> dialect.drop(connection, leftover.get()));
        }
    }

    private final class Transaction implements TableWriter {

        private final ConnectionPool.Lease lease;
        private @Nullable RowWriter rows;
        private boolean joined;
        private boolean wrote;
        private boolean completed;

        Transaction(ConnectionPool.Lease lease) {
            this.lease = lease;
        }

        @Override
        public void prepare(boolean chunked) throws SQLException {
            // An earlier try may have set rows aside, which this one will not look for.
            Optional<TablePath> leftover = load.leftover();
            if (leftover.isPresent()) {
                dialect.drop(lease.connection(), leftover.get());
                lease.connection().commit();
            }
            load = entry.enter(lease.connection());
            load.prepare(lease.connection(), chunked);
            joined = true;
        }

        @Override
        public RowLayout layout() {
            return load.match().layout();
        }

        @Override
        public void write(Batch batch) throws SQLException {
            if (rows == null) {
                WritePlan plan = load.plan();
                rows = load.match().fitting(dialect.writer(joined(), plan), plan);
            }
            wrote = true;
            partial = partial || (load.writesInPlace() && !load.rollsBack());
            rows.write(batch);
        }

        @Override
        public void complete() throws SQLException {
            closeRows();
            partial = partial || !load.rollsBack();
            load.complete(joined());
            completed = true;
        }

        @Override
        public void commit() throws SQLException {
            closeRows();
            Connection connection = lease.connection();
            boolean shows = completed || (wrote && load.writesInPlace());
            try {
                connection.commit();
            } catch (SQLException failure) {
                throw refusedOrUnknown(failure, shows);
            }
            partial = partial || shows;
            if (completed) {
                onArrival.accept(load);
                settle(connection);
            }
        }

        /** Writing again after a commit whose answer was lost could double the rows, so that is not transient. */
        private SQLException refusedOrUnknown(SQLException failure, boolean shows) throws SQLException {
            if (lease.connection().isValid(10)) {
                return failure;
            }
            partial = partial || shows;
            throw new Refusal(
                    Scope.TABLE,
                    "the connection was lost during the commit, so it is not known whether the rows arrived",
                    "Look at the target; a table with a key can simply be copied again",
                    failure);
        }

        private void settle(Connection connection) {
            try {
                load.settle(connection);
                connection.commit();
            } catch (SQLException failure) {
                warn.accept("The rows arrived, but sequences or statistics were not updated: " + failure.getMessage());
            }
        }

        private Connection joined() throws SQLException {
            if (!joined) {
                load.join(lease.connection());
                joined = true;
            }
            return lease.connection();
        }

        private void closeRows() throws SQLException {
            RowWriter open = rows;
            rows = null;
            if (open != null) {
                open.close();
            }
        }

        @Override
        public void cancel() {
            lease.cancel();
        }

        @Override
        public void close() {
            try (lease) {
                try {
                    closeRows();
                } catch (SQLException broken) {
                    lease.spoil();
                }
            }
        }
    }
}
