package dev.bulkhead.connector.postgres.server;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Silence;
import dev.bulkhead.connector.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Runs short transactions at the source, which give up on a server that has fallen silent. */
public record Errands(ConnectionPool pool) {

    /** Lets a source's session write, without waiting for a standby or holding on to a snapshot. */
    public static final String WRITE =
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED, READ WRITE; SET LOCAL synchronous_commit = local;";

    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    public <T> T ask(Silence.Question<T> question) throws SQLException {
        try (ConnectionPool.Lease lease = pool.take()) {
            return Silence.ask(lease.connection(), connection -> {
                T answer = question.ask(connection);
                connection.commit();
                return answer;
            });
        }
    }

    public List<String> strings(String query) throws SQLException {
        return ask(connection -> Sql.strings(connection, query));
    }

    public void write(String statements) throws SQLException {
        ask(connection -> {
            Sql.execute(connection, WRITE + statements);
            return true;
        });
    }

    /** Asks again and again, each time in a new transaction. False if the time ran out first. */
    public boolean await(Duration patience, Silence.Question<Boolean> condition) throws SQLException {
        long deadline = System.nanoTime() + patience.toNanos();
        long pause = TimeUnit.MILLISECONDS.toNanos(2);
        while (!ask(condition)) {
            if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(pause);
            pause = Math.min(pause + pause / 2, LONGEST_PAUSE_NANOS);
        }
        return true;
    }

    /** Whether the query has a row. */
    public static boolean finds(Connection connection, String query) throws SQLException {
        return !Sql.strings(connection, "SELECT 1 WHERE EXISTS (" + query + ")").isEmpty();
    }
}
