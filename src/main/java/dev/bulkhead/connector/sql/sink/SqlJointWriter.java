package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.JointWriter;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.UnknownCommitException;
import java.sql.SQLException;
import java.util.List;

/** Several tables' changes in one transaction of a SQL sink. */
record SqlJointWriter(Workshop shop, ConnectionPool.Lease lease) implements JointWriter {
    @Override
    public void apply(List<Share> shares) throws SQLException {
        shop.dialect().applyJointly(lease.connection(), shares);
    }

    @Override
    public void commit(Step step, Edit edit) throws SQLException, UnknownCommitException {
        shop.journal().commitOnce(lease, step, edit);
    }

    @Override
    public void cancel() {
        lease.cancel();
    }

    @Override
    public void close() {
        lease.close();
    }
}
