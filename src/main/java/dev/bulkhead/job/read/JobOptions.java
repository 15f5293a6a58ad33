package dev.bulkhead.job.read;

import dev.bulkhead.job.CamelSpec;
import dev.bulkhead.job.FailurePolicy;
import dev.bulkhead.job.HttpSpec;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.job.NotifySpec;
import dev.bulkhead.job.ReadLimit;
import dev.bulkhead.job.ReportTable;
import dev.bulkhead.job.RunLimits;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.job.TraceSpec;
import dev.bulkhead.option.Condition;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Origin;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.option.ValueType;
import dev.bulkhead.plugin.DataSaveMode;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The keys of a job file, apart from those that connectors add. */
final class JobOptions {

    static final String SOURCE = "source";
    static final String SINK = "sink";
    static final String SUMMARY = "summary";

    static final ScalarType.Text FOLDER_NAME = new ScalarType.Text(
            "(?![ .]*$)[^/\\\\:*?\"<>|\\p{Cc}]{1,80}",
            "a name fit for a folder: at most 80 characters, and none of / \\ : * ? \" < > |");

    static final Option<String> NAME =
            Option.of("name", FOLDER_NAME, "The job's name. By default its file's, without the extension.");

    static final Option<Integer> PARALLELISM = Option.of(
            "parallelism",
            new ScalarType.Whole(1, 256),
            "The number of workers. By default it follows the cores and the servers' distance, within what both servers allow.");
    static final Option<String> STATE_DIR = Option.text(
            "state.dir",
            "The job's own files, by default in `.bulkhead/<name>`. Relative to the working folder. One process at a"
                    + " time may use it.");
    static final Option<FailurePolicy> FAILURE_POLICY = Option.choice(
                    "multi_table.failure_policy", FailurePolicy.class, "Whether one table's failure ends the job.")
            .orElse(FailurePolicy.FAIL_FAST.name());
    static final Option<Duration> LOCK_TIMEOUT = duration(
            "multi_table.lock_timeout",
            "60s",
            "How long a table may stay blocked before it fails. Others go on meanwhile.");
    static final Option<Duration> CHECKPOINT_INTERVAL =
            duration("checkpoint.interval", "2s", "How often progress is recorded.");
    static final Option<Duration> CHECKPOINT_TIMEOUT = duration(
            "checkpoint.timeout",
            "60s",
            "A table that makes no progress for this long while it is being copied fails alone.");

    static final Option<List<Options>> TABLES = Option.of(
            "source.tables",
            new ValueType.ListOf<>(new ValueType.Group(TableOptions.RULES, TableOptions.NAME), false),
            "The tables to copy. By default every user table.");
    static final Option<List<TablePattern>> EXCLUDE =
            Option.of("source.exclude", new ValueType.ListOf<>(TableOptions.PATTERN, true), "The tables to leave out.");
    static final Option<Long> CHUNK_SIZE = Option.of(
                    "source.chunk_size",
                    new ScalarType.Size("16kB", "1TB"),
                    "The size of the parts in which a large table is copied in parallel.")
            .orElse("32MB");

    static final Option<String> CUSTOM_SQL = Option.text(
                    "sink.custom_sql", "What runs on each target before it is loaded.")
            .withPlaceholders("table");
    static final Option<Boolean> LOWER_CASE_NAMES = Option.flag(
            "sink.lower_case_names",
            false,
            "Writes the names of tables, columns, indexes and constraints in lower case.");
    static final Option<Map<String, String>> TYPES = Option.of(
            "sink.types",
            new ValueType.TextMap(ScalarType.Text.NOT_BLANK, true),
            "The sink's type for some source types, which are written with or without their size.");

    static final Option<String> SUMMARY_TABLE = Option.of(
                    "summary.table", ReportTable.NAME, "The table in that database that also gets each run's summary.")
            .orElse("_bulkhead_summary");

    static final Option<Boolean> PER_TABLE_METRICS = Option.flag(
            "metrics.per_table", true, "Whether [the metrics](metrics.md) have five series for each table.");

    private static final Condition CUSTOM = new Condition.HereOrInEntry(
            new Condition.Is<>(TableOptions.DATA_SAVE_MODE, DataSaveMode.CUSTOM_PROCESSING), TABLES);

    static final OptionRules RULES = OptionRules.of(
                    NAME,
                    StreamOptions.MODE,
                    PARALLELISM,
                    STATE_DIR,
                    FAILURE_POLICY,
                    LOCK_TIMEOUT,
                    CHECKPOINT_INTERVAL,
                    CHECKPOINT_TIMEOUT)
            .with(new Rule.Exceeds<>(CHECKPOINT_TIMEOUT, CHECKPOINT_INTERVAL))
            .and(RunLimits.RULES)
            .and(StateOptions.RULES)
            .and(LoginOptions.END.under(SOURCE))
            .and(OptionRules.of(TABLES, EXCLUDE, CHUNK_SIZE))
            .and(LoginOptions.END.under(SINK))
            .and(TableOptions.TARGET)
            .and(OptionRules.of(CUSTOM_SQL, LOWER_CASE_NAMES, TYPES))
            .with(new Rule.RequiredWhen(CUSTOM_SQL, CUSTOM), new Rule.OnlyWhen(CUSTOM_SQL, CUSTOM))
            .and(ProviderChoice.RULES)
            .and(ReadLimit.RULES)
            .and(CamelSpec.RULES)
            .and(StreamOptions.RULES)
            .and(HttpSpec.RULES)
            .and(OptionRules.of(PER_TABLE_METRICS))
            .and(NotifySpec.RULES)
            .and(TraceSpec.RULES)
            .and(DeadLetterOptions.RULES)
            .and(summary());

    private JobOptions() {}

    private static OptionRules summary() {
        return LoginOptions.optional(LoginOptions.URL)
                .under(SUMMARY)
                .and(OptionRules.of(SUMMARY_TABLE))
                .with(new Rule.OnlyWhen(SUMMARY_TABLE, LoginOptions.GIVEN.under(SUMMARY)));
    }

    private static Option<Duration> duration(String key, String defaultValue, String description) {
        return Option.of(key, new ScalarType.Span("10ms", "30d"), description).orElse(defaultValue);
    }

    /** Nothing after a mistake. */
    static Optional<JobHome> home(Options options, String defaultName, Consumer<Mistake> mistakes) {
        String name = options.find(NAME).orElse(defaultName);
        if (!name.matches(FOLDER_NAME.pattern())) {
            mistakes.accept(new Mistake(Origin.NOWHERE, "the file's name is unfit to name the job; set name"));
            return Optional.empty();
        }
        String folder = options.find(STATE_DIR).orElse(".bulkhead/" + name);
        try {
            return Optional.of(new JobHome(name, JobHome.path(folder).toAbsolutePath()));
        } catch (InvalidPathException e) {
            mistakes.accept(new Mistake(
                    options.origin(STATE_DIR),
                    "this system cannot name the state folder " + folder
                            + "; set another state.dir, or use a UTF-8 locale"));
            return Optional.empty();
        }
    }
}
