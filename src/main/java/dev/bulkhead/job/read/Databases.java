package dev.bulkhead.job.read;

import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.ReportTable;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.DatasourceProvider;
import dev.bulkhead.plugin.Login;
import dev.bulkhead.plugin.Warnings;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The databases that the sections of a valid job name, each by a URL or as a datasource. It asks no provider yet. */
final class Databases {

    /** A datasource as one section sees it: over that section's properties, and with a URL that suits it. */
    private record Section(Address datasource, Map<String, String> properties, Consumer<String> urlCheck)
            implements Address {
        @Override
        public Login login() {
            return adapted(datasource.login());
        }

        @Override
        public <T> T logIn(Attempt<T> attempt) throws SQLException {
            return datasource.logIn(login -> attempt.with(adapted(login)));
        }

        @Override
        public void warnThrough(Warnings warnings) {
            datasource.warnThrough(warnings);
        }

        private Login adapted(Login login) {
            urlCheck.accept(login.url());
            Map<String, String> all = new HashMap<>(properties);
            all.putAll(login.properties());
            return new Login(login.url(), login.user(), login.password(), all);
        }

        @Override
        public String toString() {
            return "a datasource";
        }
    }

    private final Options job;
    private final DatasourceProvider.Lookup provider;
    private final SecretFinder secrets;
    private final Map<String, Datasource> datasources = new HashMap<>();

    Databases(Options job, DatasourceProvider.Lookup provider, SecretFinder secrets) {
        this.job = job;
        this.provider = provider;
        this.secrets = secrets;
    }

    /** Nothing if the section names no database. {@code urlCheck} may refuse what a datasource turns out to be. */
    Optional<Address> address(String section, Consumer<String> urlCheck) {
        Options keys = job.within(section);
        return keys.find(LoginOptions.DATASOURCE)
                .<Address>map(name -> new Section(
                        named(name), keys.find(LoginOptions.PROPERTIES).orElse(Map.of()), urlCheck))
                .or(() -> keys.find(LoginOptions.URL).map(url -> new Address.Fixed(LoginOptions.login(keys))));
    }

    /** A table in the section's database, if it names one. */
    Optional<ReportTable> table(String section, String name, Connectors connectors) {
        return address(section, any -> {})
                .map(address -> new ReportTable(
                        ProvidedConnector.of(address, url -> serving(url, section, connectors)), address, name));
    }

    static Connector serving(String url, String section, Connectors connectors) {
        return connectors
                .find(url)
                .orElseThrow(() -> new Refusal(
                        Scope.FATAL,
                        "no driver serves the " + DatabaseUrl.scheme(url) + " URL of " + section + ".datasource",
                        "Correct it at the provider, or put its JDBC driver's jar into plugins/"));
    }

    private Datasource named(String name) {
        return datasources.computeIfAbsent(
                name, any -> new Datasource(name, provider, job.get(ProviderChoice.MAX_AGE), secrets));
    }
}
