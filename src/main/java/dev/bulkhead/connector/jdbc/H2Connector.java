package dev.bulkhead.connector.jdbc;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.jdbc.sink.H2Advisor;
import dev.bulkhead.connector.jdbc.sink.JdbcDialect;
import dev.bulkhead.connector.jdbc.source.JdbcSource;
import dev.bulkhead.connector.jdbc.vendor.Errors;
import dev.bulkhead.connector.jdbc.vendor.H2Vendor;
import dev.bulkhead.connector.jdbc.vendor.JdbcEnd;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.sink.SinkOptions;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Advisor;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.h2.Driver;

/** H2, embedded or over its own protocol. */
public final class H2Connector implements Connector {
    static final String PREFIX = "jdbc:h2:";

    @Override
    public String name() {
        return H2Vendor.NAME;
    }

    @Override
    public boolean accepts(String url) {
        return url.startsWith(PREFIX);
    }

    @Override
    public OptionRules sinkOptions() {
        return OptionRules.of(SinkOptions.LIFT_FOREIGN_KEYS);
    }

    @Override
    public Source source(Address address, Options options, Warnings warnings) throws SQLException {
        // H2 would create an empty database for a mistyped path. A URL's own script may well fill a new one in memory.
        boolean filledByUrl = location(address).contains("mem:") && sets(address, "INIT");
        return new JdbcSource(open(address, !filledByUrl));
    }

    @Override
    public Sink sink(Address address, Options options, Warnings warnings) throws SQLException {
        return JdbcDialect.sink(open(address, false), options, warnings);
    }

    @Override
    public boolean sharesSource() {
        return true;
    }

    @Override
    public boolean sharesSink() {
        return true;
    }

    @Override
    public boolean isEmbedded(Address address) {
        return !location(address).startsWith("tcp:") && !location(address).startsWith("ssl:");
    }

    @Override
    public Connection connect(Address address) throws SQLException {
        return connect(address, Map.of());
    }

    @Override
    public Diagnosis diagnose(Exception error) {
        return Errors.ofH2(error);
    }

    private static JdbcEnd open(Address address, boolean mustExist) throws SQLException {
        String location = location(address);
        if (location.equals("mem:")) {
            throw new Refusal(
                    Scope.FATAL,
                    "an in-memory H2 database without a name is private to one connection",
                    "Give it a name, as in jdbc:h2:mem:shop");
        }
        Map<String, String> defaults = new HashMap<>();
        if (mustExist && !sets(address, "IFEXISTS")) {
            defaults.put("IFEXISTS", "TRUE");
        }
        if (!sets(address, "DB_CLOSE_ON_EXIT") && !sets(address, "AUTO_SERVER")) {
            // On Ctrl-C, H2's own hook would close the database before the job has cleaned up in it.
            defaults.put("DB_CLOSE_ON_EXIT", "FALSE");
        }
        return JdbcEnd.open(
                () -> JdbcEnd.session(connect(address, defaults), H2Connector::setUp),
                connection -> new H2Vendor(location));
    }

    private static void setUp(Connection connection) throws SQLException {
        Sql.execute(connection, "SET TIME ZONE 'UTC'; SET LOCK_TIMEOUT 100; SET LAZY_QUERY_EXECUTION TRUE");
    }

    private static Connection connect(Address address, Map<String, String> defaults) throws SQLException {
        return address.logIn(login -> requireNonNull(Driver.load().connect(login.url(), login.over(defaults))));
    }

    private static String location(Address address) {
        return address.url().substring(PREFIX.length()).split(";", 2)[0];
    }

    private static boolean sets(Address address, String setting) {
        return address.url().toUpperCase(Locale.ROOT).contains(";" + setting + "=")
                || address.login().properties().keySet().stream().anyMatch(setting::equalsIgnoreCase);
    }

    @Override
    public Optional<Advisor> advisor() {
        return Optional.of(new H2Advisor());
    }
}
