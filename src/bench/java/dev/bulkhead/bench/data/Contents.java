package dev.bulkhead.bench.data;

import dev.bulkhead.testing.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What some tables hold, as their own server digests it. Nothing of Bulkhead's takes part. */
public record Contents(Map<String, Digest> tables) {

    public record Digest(long rows, String hash, boolean keyed) {}

    public static Contents of(TestDatabase database, List<String> tables) throws SQLException {
        Dialect dialect = Dialect.of(database.url());
        Set<String> keyed = Set.copyOf(database.rows(dialect.keyedTables()));
        Map<String, Digest> digests = new LinkedHashMap<>();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            for (String table : tables) {
                try (ResultSet result = statement.executeQuery(dialect.digest(table))) {
                    result.next();
                    digests.put(table, new Digest(result.getLong(1), result.getString(2), keyed.contains(table)));
                }
            }
        }
        return new Contents(digests);
    }

    public long rows() {
        return tables.values().stream().mapToLong(Digest::rows).sum();
    }

    /** Throws unless the sink has these tables, with their keys and just these rows. */
    public void requireIn(TestDatabase sink, String who) throws SQLException {
        Map<String, Digest> found = of(sink, List.copyOf(tables.keySet())).tables();
        tables.forEach((table, wanted) -> {
            if (!wanted.equals(found.get(table))) {
                throw new IllegalStateException(
                        who + " left " + table + " with " + found.get(table) + ", but the source has " + wanted);
            }
        });
    }
}
