package dev.bulkhead.connector.mysql.server;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.sql.Silence;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Login;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.export.HaMode;

/** Opens one end's connections, with every setting that could change a value or cut a copy short pinned. */
public final class Sessions {
    /** A year, the most that the server takes for a timeout. */
    public static final int LONGEST_WAIT = 31_536_000;

    /** The modes that decide what a user's {@code where} or {@code query} means. The others could change values. */
    private static final Set<String> GRAMMAR = Set.of(
            "ANSI_QUOTES",
            "PIPES_AS_CONCAT",
            "NO_BACKSLASH_ESCAPES",
            "HIGH_NOT_PRECEDENCE",
            "IGNORE_SPACE",
            "NO_UNSIGNED_SUBTRACTION");

    public interface Opener<T> {
        T open(Configuration settings) throws SQLException;
    }

    private final Address address;
    private final Map<String, String> driverSettings;
    private final ServerFacts facts;
    private final String setup;
    private final AtomicReference<@Nullable Connection> first;

    private Sessions(Address address, Map<String, String> driverSettings, Function<ServerFacts, String> settings)
            throws SQLException {
        this.address = address;
        this.driverSettings = driverSettings;
        AtomicReference<ServerFacts> read = new AtomicReference<>();
        Connection connection =
                Silence.setUp(connect(address, driverSettings), same -> read.set(ServerFacts.read(same)));
        facts = requireNonNull(read.get());
        setup = common(facts) + ", " + settings.apply(facts);
        first = new AtomicReference<>(Silence.setUp(connection, this::prepare));
    }

    public static Sessions forReading(Address address) throws SQLException {
        return new Sessions(
                address,
                Map.of("allowLocalInfile", "false"),
                facts -> "sql_mode = '', lock_wait_timeout = " + facts.shortestLockWait() + ", "
                        + facts.isolation("REPEATABLE-READ"));
    }

    public static Sessions forWriting(Address address) throws SQLException {
        return new Sessions(address, Map.of("allowMultiQueries", "true"), Sessions::writing);
    }

    private static String writing(ServerFacts facts) {
        // Gap locks would make the chunks of one table wait for each other, but statement logging needs them.
        boolean logsStatements =
                facts.isOn("log_bin") && facts.variable("binlog_format").equals("STATEMENT");
        return "sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION,ALLOW_INVALID_DATES',"
                + " foreign_key_checks = 0, unique_checks = 1, sql_notes = 1, sql_safe_updates = 0,"
                + " lock_wait_timeout = 1, innodb_lock_wait_timeout = 1, "
                + facts.isolation(logsStatements ? "REPEATABLE-READ" : "READ-COMMITTED")
                + (facts.isOn("explicit_defaults_for_timestamp") ? "" : ", explicit_defaults_for_timestamp = 1")
                + (facts.variable("max_error_count").equals("0") ? ", max_error_count = 64" : "");
    }

    private static String common(ServerFacts facts) {
        return "SET NAMES utf8mb4, time_zone = '+00:00', lc_messages = 'en_US', sql_auto_is_null = 0,"
                + " sql_select_limit = 18446744073709551615, sql_big_selects = 1, completion_type = 0,"
                + " net_read_timeout = " + LONGEST_WAIT + ", net_write_timeout = " + LONGEST_WAIT
                + ", wait_timeout = " + LONGEST_WAIT / 15
                + (facts.mariaDb()
                        ? ", max_statement_time = 0, idle_transaction_timeout = 0,"
                                + " idle_readonly_transaction_timeout = 0, idle_write_transaction_timeout = 0"
                        : ", max_execution_time = 0, information_schema_stats_expiry = 0");
    }

    public static Connection connect(Address address, Map<String, String> driverSettings) throws SQLException {
        // The driver would log every error that the server sends, also those that are expected and retried.
        System.setProperty("mariadb.logging.disable", "true");
        try {
            return address.logIn(login -> Driver.connect(configuration(login, driverSettings)));
        } catch (SQLException refused) {
            throw new Errors.ConnectFailure(refused);
        }
    }

    private static Configuration configuration(Login login, Map<String, String> driverSettings) throws SQLException {
        Map<String, String> defaults = new HashMap<>(driverSettings);
        defaults.putAll(Map.of("connectTimeout", "10000", "tinyInt1isBit", "false", "yearIsDateType", "false"));
        return Configuration.parse(login.url().replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"), login.over(defaults));
    }

    /** Opens something other than a JDBC connection, with the password as it is now. */
    public <T> T logIn(Opener<T> opener) throws SQLException {
        return address.logIn(login -> opener.open(configuration(login, driverSettings)));
    }

    public ServerFacts facts() {
        return facts;
    }

    /** A connection that does not commit by itself. */
    public Connection open() throws SQLException {
        Connection ready = first.getAndSet(null);
        if (ready != null) {
            return ready;
        }
        return Silence.setUp(connect(address, driverSettings), this::prepare);
    }

    /** The same, for statements that have some of the user's SQL in them. */
    public Connection openForConditions() throws SQLException {
        String modes = Stream.concat(
                        Stream.of(facts.variable("sql_mode").split(",", -1)).filter(GRAMMAR::contains),
                        Stream.of("ALLOW_INVALID_DATES"))
                .collect(joining(","));
        return Silence.setUp(open(), connection -> Sql.execute(connection, "SET sql_mode = '" + modes + "'"));
    }

    private void prepare(Connection connection) throws SQLException {
        Sql.execute(connection, setup);
        connection.setAutoCommit(false);
    }

    /** Interrupts the connection's statement through a short connection of its own. */
    public void cancel(Connection connection) throws SQLException {
        org.mariadb.jdbc.Connection busy = connection.unwrap(org.mariadb.jdbc.Connection.class);
        // The driver's own way would use the password that opened the connection. Its id holds on its server only.
        try (Connection other = address.logIn(login -> Driver.connect(configuration(login, driverSettings).toBuilder()
                .haMode(HaMode.NONE)
                .addresses(busy.getClient().getHostAddress())
                .build()))) {
            Sql.execute(other, "KILL QUERY " + busy.getThreadId());
        } catch (Refusal ofDatasource) {
            throw new SQLException(ofDatasource.getMessage(), ofDatasource);
        }
    }
}
