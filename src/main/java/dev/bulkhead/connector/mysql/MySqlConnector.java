package dev.bulkhead.connector.mysql;

import dev.bulkhead.connector.mysql.catalog.Schemas;
import dev.bulkhead.connector.mysql.log.MySqlLog;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Sessions;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.mysql.sink.MySqlAdvisor;
import dev.bulkhead.connector.mysql.sink.MySqlDialect;
import dev.bulkhead.connector.mysql.source.MySqlSource;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.sink.SqlSink;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Advisor;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** MySQL and MariaDB. */
public final class MySqlConnector implements Connector {
    private static final Option<Boolean> TINYINT1_IS_BOOLEAN = Option.flag(
            "tinyint1_is_boolean",
            false,
            "Read `tinyint(1)` as a boolean instead of a small integer. A value other than 0 or 1 then fails its row.");

    private static final Option<Boolean> RECOPY_ON_CASCADE = Option.flag(
            "recopy_on_cascade",
            true,
            "Streaming: copy a table afresh when a foreign key's action may have changed it, which the binlog omits.");

    @Override
    public String name() {
        return Syntax.DIALECT;
    }

    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:");
    }

    @Override
    public OptionRules sourceOptions() {
        return OptionRules.of(TINYINT1_IS_BOOLEAN, RECOPY_ON_CASCADE);
    }

    @Override
    public Source source(Address address, Options options, Warnings warnings) throws SQLException {
        return new MySqlSource(
                Sessions.forReading(address),
                new Schemas(options.get(TINYINT1_IS_BOOLEAN)),
                warnings,
                Optional.empty());
    }

    @Override
    public boolean hasLog() {
        return true;
    }

    /** The server discards its binary log by age. */
    @Override
    public boolean keepsLogForJobs() {
        return false;
    }

    @Override
    public ChangeLog log(Address address, Options options, ChangeLog.Setting setting, Warnings warnings)
            throws SQLException {
        return new MySqlLog(
                Sessions.forReading(address),
                new Schemas(options.get(TINYINT1_IS_BOOLEAN)),
                options.get(RECOPY_ON_CASCADE),
                setting,
                warnings);
    }

    @Override
    public Sink sink(Address address, Options options, Warnings warnings) throws SQLException {
        Sessions sessions = Sessions.forWriting(address);
        ServerFacts facts = sessions.facts();
        return new SqlSink(
                new ConnectionPool(sessions::open, sessions::cancel),
                new MySqlDialect(facts, warnings),
                facts.server(),
                warnings);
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
    public Connection connect(Address address) throws SQLException {
        return Sessions.connect(address, Map.of());
    }

    @Override
    public Diagnosis diagnose(Exception error) {
        return Errors.diagnose(error);
    }

    @Override
    public Optional<Advisor> advisor() {
        return Optional.of(new MySqlAdvisor());
    }
}
