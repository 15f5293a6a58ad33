package dev.bulkhead.connector.postgres.wal;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Which committed transactions a snapshot sees. Ids have 32 bits, as in the log, and are compared on a circle.
 *
 * @param next the first id that had not ended
 * @param running the earlier ones that had not either
 */
public record Visibility(int next, Set<Integer> running) {
    public static Visibility of(Connection connection) throws SQLException {
        return parse(Sql.strings(connection, "SELECT txid_current_snapshot()").get(0));
    }

    /** Reads the server's {@code xmin:xmax:xip,xip}, or the same without {@code xmin}. */
    static Visibility parse(String text) {
        String[] parts = text.split(":", -1);
        if (parts.length < 2) {
            throw new IllegalArgumentException("not a snapshot: " + text);
        }
        return new Visibility(
                (int) Long.parseLong(parts[parts.length - 2]),
                Arrays.stream(parts[parts.length - 1].split(","))
                        .filter(id -> !id.isEmpty())
                        .map(id -> (int) Long.parseLong(id))
                        .collect(Collectors.toUnmodifiableSet()));
    }

    public boolean sees(int xid) {
        return xid - next < 0 && !running.contains(xid);
    }

    String text() {
        return Integer.toUnsignedString(next) + ":"
                + running.stream().sorted().map(Integer::toUnsignedString).collect(joining(","));
    }
}
