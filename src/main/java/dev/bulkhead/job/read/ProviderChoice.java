package dev.bulkhead.job.read;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.plugin.DatasourceProvider;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The keys under {@code datasources}, and the provider that they choose. */
final class ProviderChoice implements Selector {

    static final String SECTION = "datasources";

    static final Option<String> TYPE = Option.of(
                    "datasources.type",
                    LoginOptions.PLUGIN_NAME,
                    "The provider of the job's [datasources](datasources.md).")
            .orElse(FileProvider.NAME);
    static final Option<Duration> MAX_AGE = Option.of(
                    "datasources.max_age",
                    new ScalarType.Span("0ms", "1d"),
                    "How long the provider's answer serves new connections. After a refused login it is asked at once.")
            .orElse("10s");

    static final OptionRules RULES = OptionRules.of(TYPE, MAX_AGE);

    private final List<DatasourceProvider> all;
    private final Consumer<Mistake> mistakes;
    private final Optional<DatasourceProvider> chosen;

    /** {@code first} holds the value of {@link #TYPE}. */
    ProviderChoice(Options first, List<DatasourceProvider> all, Consumer<Mistake> mistakes) {
        this.all = all;
        this.mistakes = mistakes;
        Optional<String> name = first.isInvalid(TYPE)
                ? Optional.empty()
                : Optional.of(first.get(TYPE).strip());
        chosen = name.flatMap(given -> all.stream()
                .filter(provider -> provider.name().equalsIgnoreCase(given))
                .findFirst());
        if (name.isPresent() && chosen.isEmpty()) {
            mistakes.accept(new Mistake(
                    first.origin(TYPE),
                    TYPE.key() + ": there is no provider " + name.get() + "; it is one of "
                            + all.stream()
                                    .map(DatasourceProvider::name)
                                    .sorted()
                                    .collect(joining(", "))));
        }
    }

    static OptionRules keysOf(DatasourceProvider provider) {
        return provider.options().under(SECTION);
    }

    @Override
    public OptionRules rules() {
        return chosen.map(ProviderChoice::keysOf).orElse(OptionRules.NONE);
    }

    @Override
    public List<Option<?>> ignored() {
        List<Option<?>> keys = new ArrayList<>();
        if (chosen.isEmpty()) {
            all.forEach(provider -> keys.addAll(keysOf(provider).options()));
        }
        return keys;
    }

    @Override
    public Map<String, String> unavailable() {
        Map<String, String> reasons = new HashMap<>();
        for (DatasourceProvider other : all) {
            String reason = "belongs to the " + other.name() + " provider; remove it, or set " + TYPE.key() + ": "
                    + other.name();
            keysOf(other).options().forEach(option -> reasons.putIfAbsent(option.key(), reason));
        }
        return reasons;
    }

    /** For a job whose keys hold no mistake. Nothing if the provider finds one. */
    Optional<DatasourceProvider.Lookup> configure(Options job, Map<String, String> environment) {
        try {
            return Optional.of(chosen.orElseThrow().configure(job.within(SECTION), environment));
        } catch (IllegalArgumentException mistake) {
            mistakes.accept(new Mistake(job.origin(TYPE), SECTION + ": " + mistake.getMessage()));
            return Optional.empty();
        }
    }
}
