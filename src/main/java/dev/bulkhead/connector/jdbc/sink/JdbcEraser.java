package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.ColumnReader;
import dev.bulkhead.connector.jdbc.vendor.Vendor;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.RowEraser;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Deletes rows by their primary key. Without one, {@code =} could take other values for the same, so the table is read
 * and each row deleted where the cursor stands.
 */
final class JdbcEraser implements RowEraser {

    private final Connection connection;
    private final Vendor vendor;
    private final Identifiers names;
    private final WritePlan plan;
    private final String table;

    JdbcEraser(Connection connection, Vendor vendor, Identifiers names, WritePlan plan) {
        this.connection = connection;
        this.vendor = vendor;
        this.names = names;
        this.plan = plan;
        this.table = names.quote(plan.table());
    }

    @Override
    public void add(Batch rows) throws SQLException {
        RowCursor row = new RowCursor(rows, plan.columns().size());
        if (!plan.key().isEmpty()) {
            try (JdbcWriter writer = new JdbcWriter(connection, vendor, names, plan)) {
                writer.delete(row);
            }
            return;
        }
        Set<ByteBuffer> doomed = new HashSet<>();
        while (row.next()) {
            doomed.add(ByteBuffer.wrap(
                    row.bytes(), row.start(0), row.end(plan.columns().size() - 1) - row.start(0)));
        }
        if (vendor.isH2()) {
            deleteByRowId(doomed);
        } else {
            deleteAtCursor(doomed);
        }
    }

    /** H2's cursors can change only a table that has a key. */
    private void deleteByRowId(Set<ByteBuffer> doomed) throws SQLException {
        try (Statement statement = Sql.plain(connection);
                PreparedStatement delete = connection.prepareStatement("DELETE FROM " + table + " WHERE _ROWID_ = ?");
                ResultSet rows = statement.executeQuery(select(", _ROWID_"))) {
            forEach(rows, doomed, found -> {
                delete.setLong(1, found.getLong(plan.columns().size() + 1));
                delete.executeUpdate();
            });
        }
    }

    private void deleteAtCursor(Set<ByteBuffer> doomed) throws SQLException {
        try (Statement statement = RowScan.deleting(connection);
                ResultSet rows = statement.executeQuery(select(""))) {
            forEach(rows, doomed, ResultSet::deleteRow);
        }
    }

    private String select(String more) {
        return "SELECT " + names.list(plan.columnNames()) + more + " FROM " + table;
    }

    private void forEach(ResultSet rows, Set<ByteBuffer> doomed, Sql.RowHandler delete) throws SQLException {
        List<ColumnReader> readers = plan.columns().stream()
                .map(column -> vendor.reader(column.type().kind(), plan.format()))
                .toList();
        Batch line = new Batch();
        while (rows.next()) {
            line.clear();
            RowEncoder out = new RowEncoder(line);
            for (int column = 0; column < readers.size(); column++) {
                readers.get(column).read(rows, column + 1, out);
            }
            if (doomed.contains(ByteBuffer.wrap(line.bytes(), 0, line.length()))) {
                delete.accept(rows);
            }
        }
    }
}
