package dev.bulkhead.job;

import dev.bulkhead.option.Condition;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Where a job sends its news.
 *
 * @param to the URI of a Camel endpoint, which may hold a secret
 * @param interval the shortest time between two messages
 */
public record NotifySpec(
        String to,
        Duration interval,
        Optional<Duration> lag,
        Optional<Long> backlogBytes,
        Optional<Long> retainedLogBytes) {

    private static final ScalarType.Size SIZE = new ScalarType.Size("1kB", "1024TB");
    private static final Option<String> TO = Option.of(
                    "notify.to",
                    new ScalarType.Text(
                            "(?!.*\\{\\{)(https?://[^\\s/?#]\\S{0,4000}|(?!https?:)[a-z][a-z0-9-]{1,40}:\\P{Cntrl}{1,4000})",
                            "a webhook's URL, or the URI of a Camel endpoint"),
                    "Where the job's [notifications](notifications.md) go.")
            .asSecret();
    private static final Option<Duration> INTERVAL = Option.of(
                    "notify.interval",
                    new ScalarType.Span("100ms", "1d"),
                    "All that happens within this time becomes one message.")
            .orElse("10s");
    private static final Option<Duration> LAG =
            Option.of("notify.lag", new ScalarType.Span("1s", "30d"), "Tells when a streaming table lags by more.");
    private static final Option<Long> BACKLOG = Option.of("notify.backlog", SIZE, "Tells when the backlog is larger.");
    private static final Option<Long> RETAINED_LOG =
            Option.of("notify.retained_log", SIZE, "Tells when a PostgreSQL source keeps more of its log for the job.");

    public static final OptionRules RULES = OptionRules.of(TO, INTERVAL, LAG, BACKLOG, RETAINED_LOG)
            .with(Stream.of(INTERVAL, LAG, BACKLOG, RETAINED_LOG)
                    .map(option -> new Rule.OnlyWhen(option, new Condition.Given(TO)))
                    .toArray(Rule[]::new));

    public static void check(Options options, Connectors connectors, Consumer<Mistake> mistakes) {
        if (options.find(TO)
                .filter(to -> WebAddress.isMeant(to) && !WebAddress.isValid(to))
                .isPresent()) {
            mistakes.accept(new Mistake(
                    options.origin(TO),
                    "notify.to is not a valid URL; check its host, and percent-encode special characters"));
        }
        options.find(TO)
                .filter(to -> !WebAddress.isMeant(to))
                .map(uri -> uri.substring(0, uri.indexOf(':')))
                .filter(scheme ->
                        connectors.loader().getResource("META-INF/services/org/apache/camel/component/" + scheme)
                                == null)
                .ifPresent(scheme -> mistakes.accept(new Mistake(
                        options.origin(TO),
                        "notify.to needs the Camel component " + scheme
                                + "; put its jars into plugins/, or name a webhook's URL")));
    }

    public static Optional<NotifySpec> of(Options options) {
        return options.find(TO)
                .map(to -> new NotifySpec(
                        to,
                        options.get(INTERVAL),
                        options.find(LAG),
                        options.find(BACKLOG),
                        options.find(RETAINED_LOG)));
    }

    public Optional<URI> webhook() {
        return Optional.of(to).filter(WebAddress::isMeant).map(URI::create);
    }

    @Override
    public String toString() {
        return "notify.to";
    }
}
