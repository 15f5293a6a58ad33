package dev.bulkhead.job.read;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.job.ReportTable;
import dev.bulkhead.job.Role;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Connector;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/**
 * Builds one end of a job whose keys hold no mistake. What depends on a datasource's URL is checked once that is known.
 *
 * @param connector empty if a datasource decides it
 * @param keys the connectors' keys that were read
 */
record EndBuilder(
        Role role,
        Optional<Connector> connector,
        OptionRules keys,
        Options job,
        Connectors connectors,
        Databases databases) {

    /** Nothing if the connector finds a mistake. */
    Optional<EndSpec> spec(JobHome home, Consumer<Mistake> mistakes) {
        Options section = job.within(role.section());
        Connector.Setting setting = new Connector.Setting(
                home.name(),
                home.stateDir(),
                connectors.loader(),
                section,
                address().map(this::database));
        Address address = address().orElse(Address.NONE);
        try {
            return Optional.of(new EndSpec(
                    connector
                            .map(own -> own.forJob(setting))
                            .orElseGet(() -> ProvidedConnector.of(address, url -> provided(url, setting))),
                    address,
                    section,
                    section.find(LoginOptions.MAX_CONNECTIONS)
                            .map(OptionalInt::of)
                            .orElse(OptionalInt.empty())));
        } catch (IllegalArgumentException mistake) {
            Option<?> choice = section.isGiven(LoginOptions.TYPE) ? LoginOptions.TYPE : LoginOptions.URL;
            mistakes.accept(new Mistake(section.origin(choice), role.section() + ": " + mistake.getMessage()));
            return Optional.empty();
        }
    }

    /** A table in this end's database, if it has one. */
    Optional<ReportTable> table(String name) {
        return address().map(address -> new ReportTable(database(address), address, name));
    }

    private Optional<Address> address() {
        return connector.map(Connector::hasUrl).orElse(true)
                ? databases.address(role.section(), this::requireFit)
                : Optional.empty();
    }

    private Connector database(Address address) {
        return ProvidedConnector.of(
                address,
                url -> connector
                        .filter(own -> own.accepts(url))
                        .orElseGet(() -> Databases.serving(url, role.section(), connectors)));
    }

    private void requireFit(String url) {
        if (connector.isPresent() && !connector.get().fits(url)) {
            throw mistake(role.section() + ".type is " + connector.get().name() + ", but its datasource has a "
                    + DatabaseUrl.scheme(url) + " URL");
        }
    }

    private Connector provided(String url, Connector.Setting setting) {
        Connector found = Databases.serving(url, role.section(), connectors);
        OptionRules own = role.keysOf(found);
        for (Option<?> read : keys.options()) {
            if (job.isGiven(read)
                    && own.find(read.key())
                            .filter(option -> option.type().equals(read.type()))
                            .isEmpty()) {
                throw mistake(read.key() + " belongs to another connector than the datasource's, " + found.name());
            }
        }
        for (Rule rule : own.rules()) {
            if (rule.isBrokenBy(job)) {
                throw mistake(rule.option().key() + " " + rule.describe());
            }
        }
        try {
            return found.forJob(setting);
        } catch (IllegalArgumentException wrong) {
            throw mistake(String.valueOf(wrong.getMessage()));
        }
    }

    private static Refusal mistake(String message) {
        return new Refusal(Scope.FATAL, message, "Correct the job file, or the datasource at its provider");
    }
}
