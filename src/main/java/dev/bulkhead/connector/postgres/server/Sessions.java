package dev.bulkhead.connector.postgres.server;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Silence;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Login;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.postgresql.Driver;
import org.postgresql.PGConnection;

/** Opens connections whose behaviour does not depend on how the server, the database or the role is set up. */
public final class Sessions {

    private static final Map<String, String> DRIVER_DEFAULTS = Map.of(
            "ApplicationName", "bulkhead",
            "connectTimeout", "15",
            "loginTimeout", "30",
            "tcpKeepAlive", "true",
            "assumeMinServerVersion", "12");

    /** Several statements then take one round trip, and are passed on exactly as written. */
    private static final Map<String, String> SIMPLE_QUERIES = Map.of("preferQueryMode", "simple");

    /** The encoding may change, since only bytes are read once the log streams. */
    private static final Map<String, String> REPLICATION =
            Map.of("preferQueryMode", "simple", "replication", "database", "allowEncodingChanges", "true");

    private static final String COMMON = """
            SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET TimeZone = 'UTC';
            SET IntervalStyle = postgres; SET extra_float_digits = 3; SET bytea_output = hex; SET lc_monetary = 'C';
            SET xmloption = content; SET array_nulls = on; SET standard_conforming_strings = on; SET row_security = off;
            SET client_min_messages = error; SET jit = off; SET quote_all_identifiers = off;
            """;

    private static final String SOURCE = """
            SET lock_timeout = '100ms'; SET default_transaction_isolation = 'repeatable read';
            SET default_transaction_read_only = on;
            """;

    /** Longer than {@code deadlock_timeout}, after which the server cancels an autovacuum that is in the way. */
    private static final String SINK =
            "SET lock_timeout = '1500ms'; SET default_transaction_isolation = 'read committed';";

    private static final int OLDEST_VERSION = 12;
    private static final String TOO_MANY_CONNECTIONS = "53300";

    private Sessions() {}

    /** Each session also runs {@code preparations}. */
    public static ConnectionPool forSource(Address address, String preparations) {
        return new ConnectionPool(() -> open(address, SOURCE + preparations), Sessions::cancel);
    }

    public static ConnectionPool forSink(Address address) {
        return new ConnectionPool(() -> open(address, SINK), Sessions::cancel);
    }

    /** A replication connection, which spells values as the other sessions do. */
    public static Connection forLog(Address address) throws SQLException {
        return Silence.limit(Silence.setUp(
                login(address, REPLICATION), connection -> configure(connection, "SET lock_timeout = 0")));
    }

    public static Connection connect(Address address, Map<String, String> mode) throws SQLException {
        return address.logIn(login -> connect(login, mode));
    }

    private static Connection connect(Login login, Map<String, String> mode) throws SQLException {
        Properties properties = login.over(DRIVER_DEFAULTS);
        properties.putAll(mode);
        Connection connection = new Driver().connect(login.url(), properties);
        if (connection == null) {
            throw new SQLException("the URL is not of the form jdbc:postgresql://host:port/database", "08001");
        }
        return connection;
    }

    private static Connection open(Address address, String settings) throws SQLException {
        return Silence.setUp(login(address, SIMPLE_QUERIES), connection -> {
            configure(connection, settings);
            connection.setAutoCommit(false);
        });
    }

    private static void configure(Connection connection, String settings) throws SQLException {
        int version = Pg.version(connection);
        if (version < OLDEST_VERSION) {
            throw new Refusal(
                    Scope.FATAL,
                    "PostgreSQL " + version + " is too old",
                    "Use version " + OLDEST_VERSION + " or later");
        }
        String newer = (version >= 14 ? "SET idle_session_timeout = 0;" : "")
                + (version >= 17 ? "SET transaction_timeout = 0;" : "");
        Sql.execute(connection, COMMON + newer + settings);
    }

    /** A login that fails is no table's fault, whatever its code. */
    private static Connection login(Address address, Map<String, String> mode) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(3);
        while (true) {
            try {
                return connect(address, mode);
            } catch (SQLException refused) {
                // A connection that was just closed keeps its place at the server for a moment.
                if (!TOO_MANY_CONNECTIONS.equals(refused.getSQLState()) || System.nanoTime() > deadline) {
                    throw new Refusal(
                            PgErrors.loginScope(refused),
                            PgErrors.message(refused),
                            PgErrors.loginHint(refused),
                            refused);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
            }
        }
    }

    /** The request ends the server's work, and closing the socket frees the worker even if the server is gone. */
    private static void cancel(Connection connection) throws SQLException {
        try {
            connection.unwrap(PGConnection.class).cancelQuery();
        } finally {
            connection.abort(Runnable::run);
        }
    }
}
