package dev.bulkhead.job.read;

import dev.bulkhead.job.CamelSpec;
import dev.bulkhead.job.ClusterSpec;
import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.DeadLetterSpec;
import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.HttpSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.job.NameTemplate;
import dev.bulkhead.job.NotifySpec;
import dev.bulkhead.job.ReadLimit;
import dev.bulkhead.job.Role;
import dev.bulkhead.job.RunLimits;
import dev.bulkhead.job.SinkSpec;
import dev.bulkhead.job.SourceSpec;
import dev.bulkhead.job.TopicSpec;
import dev.bulkhead.job.TraceSpec;
import dev.bulkhead.job.TransformSpec;
import dev.bulkhead.job.yaml.Overrides;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.option.Validator;
import dev.bulkhead.option.Value;
import dev.bulkhead.plugin.DatasourceProvider;
import dev.bulkhead.plugin.Evolution;
import dev.bulkhead.state.StoreSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Validates the layers of one job's description, and builds the job. */
final class JobReader {

    private final Mistakes mistakes = new Mistakes();
    private final SecretFinder secrets = new SecretFinder();
    private final Map<String, String> environment;
    private final References references;
    private final List<Value.Mapping> base;
    private final List<String> overrides;
    private final String defaultName;

    JobReader(List<Value.Mapping> base, List<String> overrides, Map<String, String> environment, String defaultName) {
        this.environment = environment;
        this.references = new References(environment, secrets);
        this.base = base;
        this.overrides = overrides;
        this.defaultName = defaultName;
    }

    /** Reads only what says where the state is, so that a job's secrets need not be at hand. */
    JobHome home() {
        Optional<JobHome> home =
                JobOptions.home(only(OptionRules.of(JobOptions.NAME, JobOptions.STATE_DIR)), defaultName, this::report);
        stopAtMistakes();
        return home.orElseThrow();
    }

    /** The store that a cluster's workers share. Nothing for a job without a cluster. */
    Optional<StoreSpec> clusterStore() {
        Option<String> brokers =
                Option.of(ClusterSpec.SECTION + ".brokers", new ScalarType.Text("(?s).*", "any text"), "");
        return peek(OptionRules.of(brokers)).isGiven(brokers) ? Optional.of(store()) : Optional.empty();
    }

    /** Needs no secret but the store's own, or its provider's. */
    StoreSpec store() {
        boolean provided = peek(OptionRules.of(StateOptions.DATASOURCE)).isGiven(StateOptions.DATASOURCE);
        ProviderChoice provider = new ProviderChoice(
                provided ? peek(ProviderChoice.RULES) : Options.DEFAULTS,
                provided ? Connectors.load().providers() : List.of(new FileProvider()),
                this::report);
        Options options = only(
                provided ? StateOptions.RULES.and(ProviderChoice.RULES).and(provider.rules()) : StateOptions.RULES);
        StateOptions.check(options, this::report);
        return StateOptions.store(home(), options, databases(options, provider), secrets.secrets());
    }

    Job job(Connectors connectors) {
        // These decide which plugins' keys exist, so they are read first.
        Options first = peek(LoginOptions.CHOICE
                .under(JobOptions.SOURCE)
                .and(LoginOptions.CHOICE.under(JobOptions.SINK))
                .and(OptionRules.of(ProviderChoice.TYPE)));
        EndChoice source = new EndChoice(Role.SOURCE, first, connectors, this::report);
        EndChoice sink = new EndChoice(Role.SINK, first, connectors, this::report);
        ProviderChoice provider = new ProviderChoice(first, connectors.providers(), this::report);
        TransformOptions transformOptions = new TransformOptions(connectors);
        TopicOptions topicOptions = new TopicOptions(connectors);
        ClusterOptions clusterOptions = new ClusterOptions(connectors);
        OptionRules common = JobOptions.RULES
                .and(topicOptions.rules())
                .and(clusterOptions.rules())
                .and(transformOptions.rules());
        Options options = read(common, List.of(source, sink, provider));
        for (String section : List.of(DeadLetterOptions.SECTION, JobOptions.SUMMARY)) {
            LoginOptions.connector(options, section, connectors, this::report);
        }
        options.find(JobOptions.TABLES)
                .orElse(List.of())
                .forEach(entry -> TableOptions.check(options, entry, this::report));
        StreamOptions.check(options, source.chosen(), this::report);
        List<TransformSpec> transforms = transformOptions.specs(options, this::report);
        CamelSpec camel = CamelSpec.of(options, connectors, this::report);
        HttpSpec.check(options, this::report);
        NotifySpec.check(options, connectors, this::report);
        Optional<JobHome> home = JobOptions.home(options, defaultName, this::report);
        StateOptions.check(options, this::report);
        stopAtMistakes();
        Databases databases = databases(options, provider);
        EndBuilder sinkBuilder = sink.builder(options, databases);
        Optional<EndSpec> sourceEnd = source.builder(options, databases).spec(home.orElseThrow(), this::report);
        Optional<EndSpec> sinkEnd = sinkBuilder.spec(home.orElseThrow(), this::report);
        DeadLetterSpec letters = DeadLetterOptions.spec(
                options,
                name -> databases
                        .table(DeadLetterOptions.SECTION, name, connectors)
                        .or(() -> sinkBuilder.table(name)),
                this::report);
        Optional<TopicSpec> topics =
                topicOptions.spec(options, home.orElseThrow(), source.chosen(), sink.chosen(), this::report);
        Optional<ClusterSpec> cluster = clusterOptions.spec(
                options, common.and(source.rules()).and(sink.rules()), home.orElseThrow(), sink.chosen(), this::report);
        stopAtMistakes();
        return new Job(
                home.orElseThrow().name(),
                StreamOptions.spec(options, source.chosen()),
                home.orElseThrow().stateDir(),
                StateOptions.store(home.orElseThrow(), options, databases, secrets.secrets()),
                number(options, JobOptions.PARALLELISM),
                options.get(JobOptions.FAILURE_POLICY),
                RunLimits.of(options, StreamOptions.streams(options)),
                options.get(JobOptions.LOCK_TIMEOUT),
                options.get(JobOptions.CHECKPOINT_INTERVAL),
                options.get(JobOptions.CHECKPOINT_TIMEOUT),
                source(options, sourceEnd.orElseThrow()),
                transforms,
                sink(options, sinkEnd.orElseThrow()),
                ReadLimit.of(options),
                camel,
                letters,
                databases.table(JobOptions.SUMMARY, options.get(JobOptions.SUMMARY_TABLE), connectors),
                HttpSpec.of(options, StreamOptions.streams(options)),
                options.get(JobOptions.PER_TABLE_METRICS),
                NotifySpec.of(options),
                topics,
                cluster,
                TraceSpec.of(options),
                connectors,
                StreamOptions.idleKeys(options, source.chosen()),
                secrets.secrets());
    }

    private Databases databases(Options options, ProviderChoice provider) {
        Optional<DatasourceProvider.Lookup> lookup = provider.configure(options, environment);
        stopAtMistakes();
        return new Databases(options, lookup.orElseThrow(), secrets);
    }

    private List<Value.Mapping> layers(OptionRules keys) {
        List<Value.Mapping> layers = new ArrayList<>(base);
        layers.addAll(Overrides.read(overrides, keys, this::report));
        return layers;
    }

    private Options peek(OptionRules keys) {
        return Validator.peek(references, keys, layers(keys), mistake -> {});
    }

    private Options only(OptionRules keys) {
        return Validator.peek(references, keys, layers(keys), this::report);
    }

    private Options read(OptionRules common, List<Selector> selectors) {
        OptionRules rules = common;
        List<Option<?>> ignored = new ArrayList<>();
        Map<String, String> unavailable = new HashMap<>();
        for (Selector selector : selectors) {
            rules = rules.without(selector.withheld()).and(selector.rules());
            ignored.addAll(selector.ignored());
            unavailable.putAll(selector.unavailable());
        }
        return new Validator(references, unavailable, this::report)
                .read(rules, Validator.without(ignored, layers(rules)));
    }

    private static SourceSpec source(Options options, EndSpec end) {
        return new SourceSpec(
                end,
                options.find(JobOptions.TABLES).orElse(List.of()).stream()
                        .map(TableOptions::entry)
                        .toList(),
                options.find(JobOptions.EXCLUDE).orElse(List.of()),
                options.get(JobOptions.CHUNK_SIZE));
    }

    private static SinkSpec sink(Options options, EndSpec end) {
        return new SinkSpec(
                end,
                options.find(TableOptions.SCHEMA).map(NameTemplate::new),
                options.find(TableOptions.TABLE).map(NameTemplate::new),
                options.get(TableOptions.SCHEMA_SAVE_MODE),
                options.find(TableOptions.DATA_SAVE_MODE),
                options.find(JobOptions.CUSTOM_SQL),
                options.get(JobOptions.LOWER_CASE_NAMES),
                options.find(JobOptions.TYPES).orElse(Map.of()),
                new Evolution(options.get(TableOptions.BEHAVIOR), options.get(TableOptions.EVOLVE)));
    }

    private static OptionalInt number(Options options, Option<Integer> option) {
        return options.find(option).map(OptionalInt::of).orElse(OptionalInt.empty());
    }

    private void report(Mistake mistake) {
        mistakes.accept(mistake);
    }

    private void stopAtMistakes() {
        mistakes.stopAtAny();
    }
}
