package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.RowWriter;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.model.Batch;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Adds rows to a target, and takes a {@link RowWriter} for that only once there are some. */
final class Inserter implements FoldWriter.Adder {
    private final Connection connection;
    private final SinkDialect dialect;
    private final ChangePlan plan;
    private @Nullable RowWriter writer;

    Inserter(Connection connection, SinkDialect dialect, ChangePlan plan) {
        this.connection = connection;
        this.dialect = dialect;
        this.plan = plan;
    }

    @Override
    public void insert(Batch rows) throws SQLException {
        if (writer == null) {
            writer = dialect.writer(connection, plan.of(plan.at(plan.written())));
        }
        writer.send(rows);
    }

    @Override
    public void close() throws SQLException {
        try (RowWriter unused = writer) {
            writer = null;
        }
    }
}
