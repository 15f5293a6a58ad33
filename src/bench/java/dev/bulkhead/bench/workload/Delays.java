package dev.bulkhead.bench.workload;

import dev.bulkhead.testing.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How long after their commit at the source inserted rows were committed at the sink, by the servers' own records. */
record Delays(int rows, double medianMillis, double p99Millis, double maxMillis) {

    /** Of the rows beyond {@code firstRows} that the source committed within the window, however late they arrived. */
    static Delays between(
            TestDatabase source, TestDatabase sink, List<String> tables, int firstRows, Load.Window window)
            throws SQLException {
        List<Double> millis = new ArrayList<>();
        try (Connection from = source.connect();
                Connection to = sink.connect()) {
            for (String table : tables) {
                Map<Long, Instant> arrivals = commits(to, table, firstRows);
                commits(from, table, firstRows).forEach((id, committed) -> {
                    if (!committed.isBefore(window.from()) && committed.isBefore(window.to())) {
                        millis.add(Duration.between(committed, arrivals.get(id)).toNanos() / 1e6);
                    }
                });
            }
        }
        Collections.sort(millis);
        return new Delays(millis.size(), percentile(millis, 50), percentile(millis, 99), percentile(millis, 100));
    }

    private static double percentile(List<Double> sorted, int percent) {
        return sorted.get((int) Math.ceil(sorted.size() * (double) percent / 100) - 1);
    }

    private static Map<Long, Instant> commits(Connection connection, String table, int firstRows) throws SQLException {
        Map<Long, Instant> commits = new HashMap<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(
                        "SELECT id, pg_xact_commit_timestamp(xmin) FROM " + table + " WHERE id > " + firstRows)) {
            while (rows.next()) {
                commits.put(rows.getLong(1), rows.getTimestamp(2).toInstant());
            }
        }
        return commits;
    }
}
