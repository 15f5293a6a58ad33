package dev.bulkhead.job.read;

import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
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
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stands for the connector of a datasource, which is known only once the provider has given its URL. So a provider that
 * is down fails the first connection, as a database would, and not the reading of the job file.
 */
final class ProvidedConnector implements Connector {

    private final Address datasource;
    private final Function<String, Connector> byUrl;
    private volatile @Nullable Connector found;
    private volatile boolean sought;

    private ProvidedConnector(Address datasource, Function<String, Connector> byUrl) {
        this.datasource = datasource;
        this.byUrl = byUrl;
    }

    /** The address's connector. {@code byUrl} may throw a {@link Refusal} for a datasource. */
    static Connector of(Address address, Function<String, Connector> byUrl) {
        return address instanceof Address.Fixed ? byUrl.apply(address.url()) : new ProvidedConnector(address, byUrl);
    }

    private synchronized Connector required() {
        sought = true;
        if (found == null) {
            found = byUrl.apply(datasource.url());
        }
        return found;
    }

    /** For questions that may not fail. They wait for the provider at most once. */
    private Optional<Connector> known() {
        try {
            return sought ? Optional.ofNullable(found) : Optional.of(required());
        } catch (Refusal metAgainOnConnecting) {
            return Optional.empty();
        }
    }

    @Override
    public String name() {
        return known().map(Connector::name).orElse("datasource");
    }

    @Override
    public boolean isFallback() {
        return known().filter(Connector::isFallback).isPresent();
    }

    @Override
    public boolean keepsSchemas() {
        return required().keepsSchemas();
    }

    @Override
    public OptionRules sourceOptions() {
        return required().sourceOptions();
    }

    @Override
    public OptionRules sinkOptions() {
        return required().sinkOptions();
    }

    @Override
    public boolean sharesSource() {
        return required().sharesSource();
    }

    @Override
    public boolean sharesSink() {
        return required().sharesSink();
    }

    @Override
    public boolean isEmbedded(Address address) {
        return required().isEmbedded(address);
    }

    /** In doubt it has one, so that no slot is forgotten. */
    @Override
    public boolean hasLog() {
        return known().map(Connector::hasLog).orElse(true);
    }

    @Override
    public boolean keepsLogForJobs() {
        return known().map(Connector::keepsLogForJobs).orElse(true);
    }

    @Override
    public Source source(Address address, Options options, Warnings warnings) throws Exception {
        return required().source(address, options, warnings);
    }

    @Override
    public ChangeLog log(Address address, Options options, ChangeLog.Setting setting, Warnings warnings)
            throws Exception {
        Connector connector = required();
        if (!connector.hasLog()) {
            throw new Refusal(
                    Scope.FATAL,
                    "the datasource's connector, " + connector.name() + ", has no log of changes to follow",
                    "Stream from PostgreSQL, MySQL or MariaDB, or set mode: batch");
        }
        return connector.log(address, options, setting, warnings);
    }

    @Override
    public Sink sink(Address address, Options options, Warnings warnings) throws Exception {
        return required().sink(address, options, warnings);
    }

    @Override
    public Connection connect(Address address) throws SQLException {
        return required().connect(address);
    }

    @Override
    public Diagnosis diagnose(Exception error) {
        Connector connector = found;
        if (error instanceof Refusal refusal) {
            return new Diagnosis(refusal.scope(), false, null, String.valueOf(refusal.getMessage()), refusal.hint());
        }
        return connector != null
                ? connector.diagnose(error)
                : new Diagnosis(Scope.TABLE, false, null, error.toString(), "Check the datasource");
    }

    @Override
    public Optional<String> violatedConstraint(Exception error) {
        return Optional.ofNullable(found).flatMap(connector -> connector.violatedConstraint(error));
    }

    @Override
    public Optional<Advisor> advisor() {
        return known().flatMap(Connector::advisor);
    }
}
