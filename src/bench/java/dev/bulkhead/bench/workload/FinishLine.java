package dev.bulkhead.bench.workload;

import static org.awaitility.Awaitility.await;

import dev.bulkhead.bench.data.Dialect;
import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.rig.Client;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A last row in each table. A table's changes arrive in order, so a sink that has all these rows has caught up. */
record FinishLine(List<String> tables) {

    /** Throws if there is no point in waiting any longer. */
    interface Pulse {
        void check() throws IOException;
    }

    static FinishLine draw(TestDatabase source, List<String> tables) throws SQLException {
        Tables.forEach(source, tables, table -> Dialect.POSTGRES.fill(table, 0, 0));
        return new FinishLine(tables);
    }

    /** Asks for one table at a time, which costs the sink next to nothing. */
    void awaitAt(TestDatabase sink, Pulse pulse) throws SQLException {
        Queue<String> behind = new ConcurrentLinkedQueue<>(tables);
        try (Connection connection = sink.connect();
                Statement statement = connection.createStatement()) {
            await("the sink has caught up")
                    .atMost(Client.PATIENCE)
                    .pollInterval(Duration.ofMillis(20))
                    .pollInSameThread()
                    .until(() -> {
                        pulse.check();
                        while (!behind.isEmpty() && hasCrossed(statement, behind.element())) {
                            behind.remove();
                        }
                        return behind.isEmpty();
                    });
        }
    }

    private static boolean hasCrossed(Statement statement, String table) throws SQLException {
        try (ResultSet row = statement.executeQuery("SELECT FROM " + table + " WHERE id = 0")) {
            return row.next();
        }
    }
}
