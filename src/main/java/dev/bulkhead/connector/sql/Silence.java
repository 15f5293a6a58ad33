package dev.bulkhead.connector.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;

/** Makes a connection give up on a server that has fallen silent, for work that never takes long. */
public final class Silence {
    private static final int MILLIS = 25_000;

    private Silence() {}

    /** Work on a connection that has a result. */
    public interface Question<T> {
        T ask(Connection connection) throws SQLException;
    }

    /** From now on. A shorter timeout in the URL holds. */
    public static Connection limit(Connection connection) throws SQLException {
        int own = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, own > 0 ? Math.min(own, MILLIS) : MILLIS);
        return connection;
    }

    /** For this question alone, as far as the driver has timeouts. */
    public static <T> T ask(Connection connection, Question<T> question) throws SQLException {
        int usual;
        try {
            usual = connection.getNetworkTimeout();
            limit(connection);
        } catch (SQLFeatureNotSupportedException untimed) {
            return question.ask(connection);
        }
        try {
            return question.ask(connection);
        } finally {
            if (!connection.isClosed()) {
                connection.setNetworkTimeout(Runnable::run, usual);
            }
        }
    }

    public static void run(Connection connection, ConnectionPool.Work work) throws SQLException {
        ask(connection, same -> {
            work.run(same);
            return true;
        });
    }

    /** Readies a new connection, on which nobody else can hang up yet, or closes it. */
    public static Connection setUp(Connection connection, ConnectionPool.Work preparation) throws SQLException {
        try {
            run(connection, preparation);
            return connection;
        } catch (SQLException | RuntimeException failure) {
            ConnectionPool.closeQuietly(connection);
            throw failure;
        }
    }
}
