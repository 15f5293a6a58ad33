package dev.bulkhead.job.read;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.job.TopicSpec;
import dev.bulkhead.option.Condition;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.TopicConnector;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The keys that send a job's dead letters and events to Kafka. */
final class TopicOptions {

    private static final String SECTION = "kafka";

    private static final ScalarType.Text NAME = new ScalarType.Text(
            "(?!\\.{1,2}$)[\\w.-]{1,249}",
            "a topic's name of up to 249 ASCII letters, digits, dots, dashes and underscores");
    private static final String CLUSTER =
            " It lies in the cluster under `kafka`, or else in the sink's or the source's.";

    private static final Option<String> LETTERS = Option.of(
            "dead_letters.topic",
            NAME,
            "A [topic](kafka.md#dead-letters-and-events) that also gets the letters." + CLUSTER);
    private static final Option<String> EVENTS = Option.of(
            "events.topic", NAME, "A [topic](kafka.md#dead-letters-and-events) that gets the job's events." + CLUSTER);

    private static final Condition USED =
            new Condition.AnyOf(List.of(new Condition.Given(LETTERS), new Condition.Given(EVENTS)));

    private final Connectors connectors;
    private final Optional<TopicConnector> kafka;

    TopicOptions(Connectors connectors) {
        this.connectors = connectors;
        kafka = connectors.topics();
    }

    OptionRules rules() {
        return kafka.map(TopicOptions::rules).orElse(OptionRules.NONE);
    }

    private static OptionRules rules(TopicConnector kafka) {
        OptionRules cluster = kafka.clusterOptions().under(SECTION);
        return OptionRules.of(LETTERS, EVENTS)
                .and(onceThere(cluster))
                .with(cluster.rules().stream()
                        .filter(Rule.Required.class::isInstance)
                        .map(required -> new Rule.OnlyWhen(required.option(), USED))
                        .toArray(Rule[]::new));
    }

    /** What an end requires, a section that may be left out requires only once it is there. */
    static OptionRules onceThere(OptionRules section) {
        return new OptionRules(
                section.options(),
                section.rules().stream()
                        .map(rule -> rule instanceof Rule.Required required
                                ? new Rule.RequiredWhen(required.option(), othersGiven(section, required.option()))
                                : rule)
                        .toList());
    }

    private static Condition othersGiven(OptionRules cluster, Option<?> option) {
        return new Condition.AnyOf(cluster.options().stream()
                .filter(other -> !other.equals(option))
                .<Condition>map(Condition.Given::new)
                .toList());
    }

    /** For a job whose keys hold no mistake. The ends are the connectors that its file has chosen. */
    Optional<TopicSpec> spec(
            Options job,
            JobHome home,
            Optional<Connector> source,
            Optional<Connector> sink,
            Consumer<Mistake> mistakes) {
        List<Option<String>> given =
                Stream.of(LETTERS, EVENTS).filter(job::isGiven).toList();
        if (given.isEmpty()) {
            return Optional.empty();
        }
        TopicConnector connector = kafka.orElseThrow();
        Optional<Option<?>> own = connector.clusterOptions().under(SECTION).options().stream()
                .filter(job::isGiven)
                .findFirst();
        for (Option<String> topic : given) {
            if (own.isEmpty() && !source.equals(kafka) && !sink.equals(kafka)) {
                mistakes.accept(new Mistake(
                        job.origin(topic),
                        topic.key() + " needs a cluster, and neither end is one; set kafka.brokers"));
            } else if (own.isEmpty()
                    && source.equals(kafka)
                    && !sink.equals(kafka)
                    && connector.reads(job.within(JobOptions.SOURCE), job.get(topic))) {
                mistakes.accept(new Mistake(
                        job.origin(topic),
                        topic.key() + " is among the source's topics, so the job would read what it reports; choose"
                                + " another, such as one that starts with _bulkhead"));
            }
        }
        String section = own.isPresent() ? SECTION : sink.equals(kafka) ? JobOptions.SINK : JobOptions.SOURCE;
        Connector.Setting cluster = new Connector.Setting(
                home.name(), home.stateDir(), connectors.loader(), job.within(section), Optional.empty());
        try {
            own.ifPresent(any -> connector.checkCluster(cluster));
        } catch (IllegalArgumentException mistake) {
            mistakes.accept(new Mistake(job.origin(own.orElseThrow()), SECTION + ": " + mistake.getMessage()));
        }
        return Optional.of(new TopicSpec(connector, cluster, section, job.find(LETTERS), job.find(EVENTS)));
    }
}
