package dev.bulkhead.job.read;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.Role;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Connector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The connector of one end of a job, chosen by its {@code type} or its URL, and the keys that follow from it. */
final class EndChoice implements Selector {

    private final Role role;
    private final Connectors connectors;
    private final Consumer<Mistake> mistakes;
    private final Option<String> type;
    private final boolean supplied;
    private final boolean typed;
    /** Whether only a datasource's provider can tell the connector. */
    private final boolean deferred;

    private final Optional<Connector> connector;

    /** {@code first} holds the values of {@link LoginOptions#CHOICE}. */
    EndChoice(Role role, Options first, Connectors connectors, Consumer<Mistake> mistakes) {
        this.role = role;
        this.connectors = connectors;
        this.mistakes = mistakes;
        type = LoginOptions.TYPE.under(role.section());
        supplied = connectors.supplied(role).isPresent();
        typed = first.isGiven(type);
        deferred = !supplied && !typed && first.isGiven(LoginOptions.DATASOURCE.under(role.section()));
        if (supplied || deferred) {
            connector = connectors.supplied(role);
        } else {
            connector = typed ? named(first) : LoginOptions.connector(first, role.section(), connectors, mistakes);
        }
    }

    /** The connector that the file chose, unless it holds a mistake or leaves that to a datasource. */
    Optional<Connector> chosen() {
        return connector.filter(any -> !supplied);
    }

    /** For a job whose keys hold no mistake. */
    EndBuilder builder(Options job, Databases databases) {
        return new EndBuilder(role, connector, rules(), job, connectors, databases);
    }

    @Override
    public OptionRules rules() {
        OptionRules own =
                deferred ? keysOfAnyDatabase() : connector.map(role::keysOf).orElse(OptionRules.NONE);
        boolean needsUrl = !supplied && connector.map(Connector::hasUrl).orElse(!typed);
        return needsUrl ? own.with(LoginOptions.needsUrl(role)) : own;
    }

    private OptionRules keysOfAnyDatabase() {
        Map<String, Option<?>> keys = new LinkedHashMap<>();
        candidates().stream()
                .filter(Connector::hasUrl)
                .flatMap(other -> role.keysOf(other).options().stream())
                .forEach(option -> keys.putIfAbsent(option.key(), option));
        return new OptionRules(List.copyOf(keys.values()), List.of());
    }

    @Override
    public List<Option<?>> ignored() {
        List<Option<?>> keys = new ArrayList<>();
        if (chosen().isEmpty() && !deferred) {
            OptionRules read = JobOptions.RULES.and(rules());
            candidates().forEach(other -> keys.addAll(role.keysOf(other).options()));
            keys.removeIf(option -> read.find(option.key()).isPresent());
        }
        if (supplied) {
            keys.addAll(LoginOptions.END.under(role.section()).options());
        }
        return keys;
    }

    @Override
    public List<Option<?>> withheld() {
        return chosen().map(chosen -> LoginOptions.withheld(role, chosen)).orElse(List.of());
    }

    @Override
    public Map<String, String> unavailable() {
        Map<String, String> reasons = new LinkedHashMap<>();
        String here = ", but this " + role.section() + " is "
                + connector.map(Connector::name).orElse("a datasource") + "; remove it";
        for (Connector other : candidates()) {
            for (Option<?> option : role.keysOf(other).options()) {
                reasons.putIfAbsent(option.key(), "belongs to the " + other.name() + " connector" + here);
            }
        }
        withheld().forEach(option -> reasons.put(option.key(), "is for a database" + here));
        return reasons;
    }

    private List<Connector> candidates() {
        return connectors.all().stream().filter(role::suits).toList();
    }

    private Optional<Connector> named(Options first) {
        Optional<String> name = first.find(type).map(String::strip);
        Optional<Connector> found = name.flatMap(given -> candidates().stream()
                .filter(candidate -> candidate.name().equalsIgnoreCase(given))
                .findFirst());
        if (name.isPresent() && found.isEmpty()) {
            String names = candidates().stream().map(Connector::name).sorted().collect(joining(", "));
            mistakes.accept(new Mistake(
                    first.origin(type),
                    type.key() + ": there is no " + role.section() + " " + name.get() + "; it is one of " + names));
        }
        Option<DatabaseUrl> url = LoginOptions.URL.under(role.section());
        if (found.filter(Connector::hasUrl).isEmpty()
                || LoginOptions.connector(first, role.section(), connectors, mistakes)
                        .isEmpty()
                || found.get().fits(first.get(url).jdbc())) {
            return found;
        }
        mistakes.accept(new Mistake(
                first.origin(type),
                type.key() + " is " + found.get().name() + ", but " + url.key() + " is a "
                        + first.get(url).scheme() + " URL; correct one of them, or remove the type"));
        return Optional.empty();
    }
}
