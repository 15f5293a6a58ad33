package dev.bulkhead.connector.jdbc;

import dev.bulkhead.connector.jdbc.sink.JdbcDialect;
import dev.bulkhead.connector.jdbc.source.JdbcSource;
import dev.bulkhead.connector.jdbc.vendor.Errors;
import dev.bulkhead.connector.jdbc.vendor.GenericVendor;
import dev.bulkhead.connector.jdbc.vendor.JdbcEnd;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.sink.SinkOptions;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Any database whose JDBC driver is in {@code plugins/}, by standard SQL. */
public final class GenericConnector implements Connector {
    private static final Pattern SCHEME = Pattern.compile("jdbc:[\\w+.-]{1,40}:");

    /** As in {@code jdbc:derby://host/shop} and {@code jdbc:oracle:thin:@host}, and not in {@code jdbc:sqlite:shop.db}. */
    private static final Pattern NAMES_A_HOST = Pattern.compile("jdbc:(?:[\\w+.-]{1,40}:){1,4}(?://[^/]|@)");

    // Workers connect too, and their threads need not know the plugins.
    private final ClassLoader plugins = Thread.currentThread().getContextClassLoader();

    @Override
    public String name() {
        return GenericVendor.NAME;
    }

    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:");
    }

    @Override
    public boolean isFallback() {
        return true;
    }

    @Override
    public OptionRules sinkOptions() {
        return OptionRules.of(SinkOptions.LIFT_FOREIGN_KEYS);
    }

    @Override
    public Source source(Address address, Options options, Warnings warnings) throws SQLException {
        return new JdbcSource(open(address));
    }

    @Override
    public Sink sink(Address address, Options options, Warnings warnings) throws SQLException {
        return JdbcDialect.sink(open(address), options, warnings);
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
        return !NAMES_A_HOST.matcher(address.url()).lookingAt();
    }

    @Override
    public Connection connect(Address address) throws SQLException {
        return connect(driverFor(address.url()), address);
    }

    @Override
    public Diagnosis diagnose(Exception error) {
        return Errors.ofStandard(error);
    }

    private JdbcEnd open(Address address) throws SQLException {
        Driver driver = driverFor(address.url());
        return JdbcEnd.open(
                () -> JdbcEnd.session(connect(driver, address), GenericConnector::tryUtc),
                connection -> new GenericVendor(connection, address.url()));
    }

    private static void tryUtc(Connection connection) {
        try {
            Sql.execute(connection, "SET TIME ZONE INTERVAL '+00:00' HOUR TO MINUTE");
        } catch (SQLException unsupported) {
            // Values carry their own offsets. The session's zone only matters to the user's own SQL.
        }
    }

    private static Connection connect(Driver driver, Address address) throws SQLException {
        return address.logIn(login -> {
            Connection connection = driver.connect(login.url(), login.over(Map.of()));
            if (connection == null) {
                throw noDriver(login.url());
            }
            return connection;
        });
    }

    private Driver driverFor(String url) throws SQLException {
        try {
            for (Driver driver : ServiceLoader.load(Driver.class, plugins)) {
                if (driver.acceptsURL(url)) {
                    return driver;
                }
            }
        } catch (ServiceConfigurationError | LinkageError broken) {
            throw new Refusal(
                    Scope.FATAL,
                    "a JDBC driver cannot be loaded: " + broken.getMessage(),
                    "Remove its jar from the plugins/ folder, or add the jars that it needs",
                    broken);
        }
        throw noDriver(url);
    }

    private static Refusal noDriver(String url) {
        Matcher scheme = SCHEME.matcher(url);
        return new Refusal(
                Scope.FATAL,
                "no JDBC driver accepts " + (scheme.lookingAt() ? "this " + scheme.group() + " URL" : "this URL"),
                "Put the driver's jar into the plugins/ folder, or correct the URL");
    }
}
