package dev.bulkhead.bench.peer;

import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.data.Together;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Spreads a peer's work over as many pairs of connections as Bulkhead has workers by default. */
record Lanes(String source, String sink, Tables tables) {

    private static final int COUNT =
            Math.max(4, Math.min(16, Runtime.getRuntime().availableProcessors()));

    /** Runs in one transaction at each end. */
    interface Task {
        void run(Connection source, Connection sink) throws SQLException;
    }

    /** From a peer's arguments: two JDBC URLs, the number of tables, and the rows of each. */
    static Lanes of(String[] arguments, String sinkOptions) {
        Tables tables = new Tables(Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]));
        return new Lanes(arguments[0], arguments[1] + sinkOptions, tables);
    }

    /** A query for each lane's share of a table. */
    List<String> shares(String table) {
        long share = tables.rows() / COUNT + 1L;
        return LongStream.range(0, COUNT)
                .mapToObj(lane ->
                        "SELECT * FROM " + table + " WHERE id > " + lane * share + " AND id <= " + (lane + 1) * share)
                .toList();
    }

    <T> void run(List<T> items, Function<T, Task> tasks) throws Exception {
        Queue<T> left = new ConcurrentLinkedQueue<>(items);
        Callable<Void> lane = () -> {
            try (Connection from = DriverManager.getConnection(source);
                    Connection to = DriverManager.getConnection(sink)) {
                from.setAutoCommit(false);
                to.setAutoCommit(false);
                for (T item = left.poll(); item != null; item = left.poll()) {
                    tasks.apply(item).run(from, to);
                    to.commit();
                    from.commit();
                }
            }
            return null;
        };
        Together.run(Collections.nCopies(Math.min(COUNT, items.size()), lane));
    }

    void atSink(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(sink)) {
            execute(connection, sql);
        }
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
