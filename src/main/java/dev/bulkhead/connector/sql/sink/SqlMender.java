package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.dialect.RowEraser;
import dev.bulkhead.connector.sql.dialect.RowWriter;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Mender;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Repairs a target with the writers that load it. */
final class SqlMender implements Mender {

    /** One for each step. That for deleting has a key only if its columns are the target's primary key. */
    record Plans(WritePlan delete, WritePlan update, WritePlan restore, WritePlan insert) {}

    private final ConnectionPool.Lease lease;
    private final Connection connection;
    private final SinkDialect dialect;
    private final ExistingTable target;
    private final Plans plans;
    private final Consumer<String> warn;
    private @Nullable RowEraser eraser;
    private @Nullable RowWriter writer;
    private @Nullable WritePlan writing;

    SqlMender(
            ConnectionPool.Lease lease, SinkDialect dialect, ExistingTable target, Plans plans, Consumer<String> warn) {
        this.lease = lease;
        this.connection = lease.connection();
        this.dialect = dialect;
        this.target = target;
        this.plans = plans;
        this.warn = warn;
    }

    @Override
    public void delete(Batch identities) throws SQLException {
        if (eraser == null) {
            eraser = dialect.eraser(connection, plans.delete());
        }
        eraser.add(identities);
    }

    @Override
    public void update(Batch rows) throws SQLException {
        WritePlan plan = plans.update();
        if (!plan.equals(writing)) {
            target.checkUpsert(connection, plan.key(), plan.columnNames());
        }
        write(plan, rows);
    }

    @Override
    public void restore(Batch rows) throws SQLException {
        for (TargetColumn column : plans.restore().columns()) {
            if (column.type().kind() == Kind.UNSUPPORTED) {
                throw Refusal.ofTable(
                        "rows would have to be deleted and added again, and lose their values in column "
                                + column.name(),
                        "Mend these rows by hand, or replace all with DROP_DATA");
            }
        }
        write(plans.restore(), rows);
    }

    @Override
    public void insert(Batch rows) throws SQLException {
        write(plans.insert(), rows);
    }

    private void write(WritePlan plan, Batch rows) throws SQLException {
        if (writer == null || !plan.equals(writing)) {
            endStep();
            writer = dialect.writer(connection, plan);
            writing = plan;
        }
        writer.write(rows);
    }

    private void endStep() throws SQLException {
        if (eraser != null) {
            eraser.finish();
            eraser = null;
        }
        closeWriter();
    }

    private void closeWriter() throws SQLException {
        RowWriter open = writer;
        writer = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void commit() throws SQLException {
        endStep();
        try {
            connection.commit();
        } catch (SQLException failure) {
            if (connection.isValid(ConnectionPool.PING_SECONDS)) {
                throw failure;
            }
            // The same repair once more could double rows, so this must not pass for transient.
            throw new Refusal(
                    Scope.TABLE,
                    "the connection was lost during the commit, so it is not known whether the rows were repaired",
                    "Run verify --repair again",
                    failure);
        }
        try {
            target.settle(connection);
            connection.commit();
        } catch (SQLException failure) {
            warn.accept(
                    "The rows were repaired, but sequences or statistics were not updated: " + failure.getMessage());
        }
    }

    @Override
    public boolean rollsBack() {
        return target.rollsBack();
    }

    @Override
    public void cancel() {
        lease.cancel();
    }

    @Override
    public void close() {
        lease.closeAfter(same -> closeWriter());
    }
}
