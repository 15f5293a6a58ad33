package dev.bulkhead.job.read;

import dev.bulkhead.job.ClusterSpec;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.model.Digest;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.outlet.OutletConnector;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.Group;
import dev.bulkhead.plugin.TopicConnector;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The keys that let several processes share a job. */
final class ClusterOptions {

    private static final Option<Integer> PARTITIONS = Option.of(
                    "partitions",
                    new ScalarType.Whole(1, 10_000),
                    "Into how many parts the tables are dealt, and so the most workers. It counts when the topics are created.")
            .orElse("48");
    private static final Option<Integer> MIN_WORKERS = Option.of(
                    "min_workers",
                    new ScalarType.Whole(1, 10_000),
                    "How many workers have to be there for the job to start. It goes on with fewer.")
            .orElse("1");
    private static final Option<Duration> SESSION_TIMEOUT = Option.of(
                    "session_timeout",
                    new ScalarType.Span("1s", "30m"),
                    "How long a worker may be silent before the others take its tables.")
            .orElse("10s");
    private static final Option<String> WORKER = Option.of(
            "worker",
            new ScalarType.Text("[^\\p{Cc}]{1,253}", "a name of up to 253 characters"),
            "What this worker is called. By default its host's name and its process id.");

    /** The keys that say which rows go where and in what form, as patterns. The workers may differ in all others. */
    private static final String DECISIVE = "mode|transforms|source\\.(tables|exclude|startup)|schema_changes\\..*"
            + "|sink\\.(type|schema|table|.*_save_mode|evolve|custom_sql|lower_case_names|types|lift_foreign_keys)"
            + "|source\\.(inherited_rows|tinyint1_is_boolean|recopy_on_cascade)"
            + "|sink\\.(format|folder|copy_folders|compression|separator|header|escape_formulas|change_prefix|partition_by)"
            + "|sink\\.(topic|embed_schemas|decimals|schema_topic\\..*)";

    private final Connectors connectors;
    private final Optional<TopicConnector> kafka;

    ClusterOptions(Connectors connectors) {
        this.connectors = connectors;
        kafka = connectors.topics().map(TopicConnector::forWorkers);
    }

    OptionRules rules() {
        return kafka.map(connector -> TopicOptions.onceThere(connector
                        .clusterOptions()
                        .and(OptionRules.of(PARTITIONS, MIN_WORKERS, SESSION_TIMEOUT, WORKER))
                        .under(ClusterSpec.SECTION)))
                .orElse(OptionRules.NONE);
    }

    /** For a job whose keys, which are these, hold no mistake. */
    Optional<ClusterSpec> spec(
            Options job, OptionRules keys, JobHome home, Optional<Connector> sink, Consumer<Mistake> mistakes) {
        Optional<Option<?>> given =
                rules().options().stream().filter(job::isGiven).findFirst();
        if (given.isEmpty()) {
            return Optional.empty();
        }
        Consumer<String> mistake = text -> mistakes.accept(new Mistake(job.origin(given.get()), text));
        Options own = job.within(ClusterSpec.SECTION);
        Connector.Setting brokers =
                new Connector.Setting(home.name(), home.stateDir(), connectors.loader(), own, Optional.empty());
        try {
            kafka.orElseThrow().checkCluster(brokers);
        } catch (IllegalArgumentException wrong) {
            mistake.accept(ClusterSpec.SECTION + ": " + wrong.getMessage());
        }
        if (!StateOptions.isOnServer(job)) {
            mistake.accept(
                    "a cluster's workers share their history and dead letters; set state.url to a PostgreSQL database");
        }
        if (own.get(MIN_WORKERS) > own.get(PARTITIONS)) {
            mistake.accept("cluster.min_workers is more than the " + own.get(PARTITIONS)
                    + " of cluster.partitions; each worker needs a partition");
        }
        sink.filter(OutletConnector.class::isInstance)
                .ifPresent(outlet -> mistake.accept("a sink of type " + outlet.name()
                        + " keeps its progress in one machine's state.dir; remove cluster, or choose another sink"));
        OptionRules decisive = new OptionRules(
                keys.options().stream()
                        .filter(key -> key.key().matches(DECISIVE))
                        .toList(),
                List.of());
        return Optional.of(new ClusterSpec(
                kafka.orElseThrow(),
                brokers,
                new Group.Setting(own.get(PARTITIONS), own.get(SESSION_TIMEOUT)),
                own.get(MIN_WORKERS),
                own.find(WORKER),
                Digest.of(job.spell(decisive))));
    }
}
