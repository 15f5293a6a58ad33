package dev.bulkhead.connector.postgres;

import dev.bulkhead.connector.postgres.log.PgLog;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.postgres.server.ServerFacts;
import dev.bulkhead.connector.postgres.server.Sessions;
import dev.bulkhead.connector.postgres.sink.PgAdvisor;
import dev.bulkhead.connector.postgres.sink.PgDialect;
import dev.bulkhead.connector.postgres.source.PgSource;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.sink.SinkOptions;
import dev.bulkhead.connector.sql.sink.SqlSink;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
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
import org.postgresql.util.ServerErrorMessage;

/** PostgreSQL 12 and later, through {@code COPY}. */
public final class PostgresConnector implements Connector {

    private static final Option<Boolean> INHERITED_ROWS = Option.flag(
            "inherited_rows",
            false,
            "Batch: read a table together with the tables that inherit from it, in one piece.");

    @Override
    public String name() {
        return Pg.DIALECT;
    }

    @Override
    public boolean accepts(String url) {
        return url.startsWith("jdbc:postgresql:");
    }

    @Override
    public boolean keepsSchemas() {
        return true;
    }

    @Override
    public OptionRules sourceOptions() {
        return OptionRules.of(INHERITED_ROWS);
    }

    @Override
    public OptionRules sinkOptions() {
        return OptionRules.of(SinkOptions.LIFT_FOREIGN_KEYS);
    }

    @Override
    public Source source(Address address, Options options, Warnings warnings) throws SQLException {
        ConnectionPool pool = PgSource.connections(address);
        return new PgSource(
                pool,
                ServerFacts.read(pool, true),
                warnings,
                Optional.empty(),
                options.find(INHERITED_ROWS).orElse(false));
    }

    @Override
    public boolean hasLog() {
        return true;
    }

    @Override
    public ChangeLog log(Address address, Options options, ChangeLog.Setting setting, Warnings warnings)
            throws SQLException {
        if (options.find(INHERITED_ROWS).orElse(false)) {
            throw new Refusal(
                    Scope.FATAL,
                    "source.inherited_rows is for batch jobs, since the log has each table's changes apart",
                    "Remove it, and merge the tables with sink.table");
        }
        return new PgLog(address, setting, warnings);
    }

    @Override
    public Sink sink(Address address, Options options, Warnings warnings) throws SQLException {
        ConnectionPool pool = Sessions.forSink(address);
        return new SqlSink(
                pool,
                new PgDialect(options.get(SinkOptions.LIFT_FOREIGN_KEYS), warnings),
                ServerFacts.read(pool, false),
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
        return PgErrors.diagnose(error);
    }

    @Override
    public Optional<String> violatedConstraint(Exception error) {
        return PgErrors.server(error).map(ServerErrorMessage::getConstraint);
    }

    @Override
    public Optional<Advisor> advisor() {
        return Optional.of(new PgAdvisor());
    }
}
