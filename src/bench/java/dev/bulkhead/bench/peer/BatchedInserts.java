package dev.bulkhead.bench.peer;

import dev.bulkhead.bench.data.Dialect;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The peer that copies as JDBC-based tools do, tuned as their manuals advise: a cursor, and batches that the driver merges. */
public final class BatchedInserts {

    private static final int BATCH_ROWS = 1000;

    private BatchedInserts() {}

    public static void main(String[] arguments) throws Exception {
        Dialect dialect = Dialect.of(arguments[1]);
        Lanes lanes = Lanes.of(arguments, dialect == Dialect.POSTGRES ? "&reWriteBatchedInserts=true" : "");
        List<String> tables = lanes.tables().names();
        if (tables.size() == 1) {
            String table = tables.get(0);
            lanes.atSink(dialect.create(table));
            lanes.run(lanes.shares(table), query -> (source, sink) -> copy(source, query, sink, table));
        } else {
            lanes.run(tables, table -> (source, sink) -> {
                Lanes.execute(sink, dialect.create(table));
                copy(source, "SELECT * FROM " + table, sink, table);
            });
        }
    }

    private static void copy(Connection source, String query, Connection sink, String table) throws SQLException {
        String values = "?, ".repeat(Dialect.COLUMNS - 1) + "?";
        try (Statement select = source.createStatement();
                PreparedStatement insert = sink.prepareStatement("INSERT INTO " + table + " VALUES (" + values + ")")) {
            select.setFetchSize(BATCH_ROWS);
            ResultSet rows = select.executeQuery(query);
            for (long count = 1; rows.next(); count++) {
                for (int column = 1; column <= Dialect.COLUMNS; column++) {
                    Object value = rows.getObject(column);
                    if (value == null) {
                        // Without the type, the driver would prepare the statement anew.
                        insert.setNull(column, rows.getMetaData().getColumnType(column));
                    } else {
                        insert.setObject(column, value);
                    }
                }
                insert.addBatch();
                if (count % BATCH_ROWS == 0) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
        }
    }
}
