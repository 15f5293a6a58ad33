package dev.bulkhead.bench.peer;

import dev.bulkhead.bench.data.Dialect;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;

/** The floor: binary COPY from server to server, with keys added afterwards. It reads no catalog and records nothing. */
public final class CopyPipes {

    private static final int BUFFER_BYTES = 64 << 10;

    private CopyPipes() {}

    public static void main(String[] arguments) throws Exception {
        Lanes lanes = Lanes.of(arguments, "");
        List<String> tables = lanes.tables().names();
        if (tables.size() == 1) {
            String table = tables.get(0);
            lanes.atSink(create(table));
            lanes.run(lanes.shares(table), query -> (source, sink) -> pipe(source, "(" + query + ")", sink, table));
            lanes.atSink(addKey(table));
        } else {
            lanes.run(tables, table -> (source, sink) -> {
                Lanes.execute(sink, create(table));
                pipe(source, table, sink, table);
                Lanes.execute(sink, addKey(table));
            });
        }
    }

    private static String create(String table) {
        return Dialect.POSTGRES.create(table, "NOT NULL");
    }

    private static String addKey(String table) {
        return "ALTER TABLE " + table + " ADD PRIMARY KEY (id)";
    }

    private static void pipe(Connection source, String rows, Connection sink, String table) throws SQLException {
        CopyOut from = copies(source).copyOut("COPY " + rows + " TO STDOUT (FORMAT binary)");
        CopyIn to = copies(sink).copyIn("COPY " + table + " FROM STDIN (FORMAT binary)");
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
        for (byte[] row = from.readFromCopy(); row != null; row = from.readFromCopy()) {
            if (row.length > buffer.remaining()) {
                to.writeToCopy(buffer.array(), 0, buffer.position());
                buffer.clear();
            }
            buffer.put(row);
        }
        to.writeToCopy(buffer.array(), 0, buffer.position());
        to.endCopy();
    }

    private static CopyManager copies(Connection connection) throws SQLException {
        return connection.unwrap(PGConnection.class).getCopyAPI();
    }
}
