package dev.bulkhead.job.read;

import dev.bulkhead.job.RunLimits;
import dev.bulkhead.job.StreamSpec;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.plugin.Connector;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The keys of a streaming job. */
final class StreamOptions {
    enum Mode {
        BATCH,
        STREAMING
    }

    enum WhenLost {
        FAIL,
        FRESH_COPY
    }

    static final Option<Mode> MODE = Option.choice(
                    "mode",
                    Mode.class,
                    "A batch job copies each table once, and ends. A streaming job then follows its changes.")
            .orElse(Mode.BATCH.name());
    private static final Option<String> STARTUP = Option.of(
                    "source.startup",
                    new ScalarType.Text("[!-~][ -~]{0,65535}", "initial, latest, or a position in the source's log"),
                    "Streaming: `initial` copies the rows that are there. `latest`, or a position, only follows changes from there on.")
            .orElse(StreamSpec.INITIAL);
    private static final Option<WhenLost> WHEN_LOST = Option.choice(
                    "source.on_lost_position",
                    WhenLost.class,
                    "Streaming: whether a lost slot or a purged binlog ends the job, or has every table copied afresh.")
            .orElse(WhenLost.FAIL.name());
    private static final Option<Duration> DISCOVERY_INTERVAL = Option.of(
                    "source.discovery_interval",
                    new ScalarType.Span("100ms", "1d"),
                    "Streaming: how soon new tables are seen, and tables that can no longer be followed.")
            .orElse("10s");
    private static final Option<Duration> FLUSH_INTERVAL = Option.of(
                    "sink.flush.interval",
                    new ScalarType.Span("0ms", "1h"),
                    "Streaming: the longest that a change waits for others to be written with.")
            .orElse("100ms");
    private static final Option<Duration> HEAL_INTERVAL = Option.of(
                    "multi_table.heal_interval",
                    new ScalarType.Span("100ms", "1d"),
                    "Streaming: the longest pause between two probes of a quarantined table.")
            .orElse("30s");
    private static final Option<Integer> FRESH_COPIES = Option.of(
                    "multi_table.max_fresh_copies",
                    new ScalarType.Whole(0, 1_000_000),
                    "Streaming: how many fresh copies a table gets in an hour without being asked for. Past that it waits in quarantine.")
            .orElse("10");
    private static final Option<Long> BACKLOG_SIZE = Option.of(
                    "backlog.max_size",
                    new ScalarType.Size("1kB", "100TB"),
                    "Streaming: the disk for all parked changes. Past it, the table that parked most is marked for a fresh copy.")
            .orElse("1GB");

    static final OptionRules RULES = OptionRules.of(
            STARTUP,
            WHEN_LOST,
            DISCOVERY_INTERVAL,
            FLUSH_INTERVAL,
            HEAL_INTERVAL,
            FRESH_COPIES,
            BACKLOG_SIZE,
            TableOptions.BEHAVIOR);

    private StreamOptions() {}

    static boolean streams(Options options) {
        return options.find(MODE).equals(Optional.of(Mode.STREAMING));
    }

    private static boolean follows(Options options, Optional<Connector> source) {
        return streams(options) || source.filter(Connector::isOnlyLog).isPresent();
    }

    /** Finds what a streaming job cannot do. */
    static void check(Options options, Optional<Connector> source, Consumer<Mistake> mistakes) {
        if (!follows(options, source)) {
            return;
        }
        source.filter(connector -> connector.listens() && !streams(options))
                .ifPresent(
                        connector -> mistakes.accept(
                                new Mistake(
                                        options.origin(MODE),
                                        "a source of type " + connector.name()
                                                + " waits for what is sent to it, and so has no end for a batch job to reach; set mode: streaming")));
        source.filter(connector -> !connector.hasLog())
                .ifPresent(
                        connector -> mistakes.accept(
                                new Mistake(
                                        options.origin(MODE),
                                        "mode is streaming, but the source's connector, " + connector.name()
                                                + ", has no log of changes to follow; stream from PostgreSQL, MySQL or MariaDB, or set mode: batch")));
        for (Options entry : options.find(JobOptions.TABLES).orElse(List.of())) {
            if (entry.find(TableOptions.QUERY).isPresent()) {
                mistakes.accept(
                        new Mistake(
                                entry.origin(TableOptions.QUERY),
                                streams(options)
                                        ? "query cannot be used in a streaming job, since the log holds no query's changes; use where and columns, or copy it in a batch job"
                                        : "query cannot be used with this source, which runs no SQL; use a transform of type sql"));
            }
            if (entry.find(IncrementalOptions.COLUMN).isPresent()) {
                mistakes.accept(
                        new Mistake(
                                entry.origin(IncrementalOptions.COLUMN),
                                streams(options)
                                        ? "incremental cannot be used in a streaming job, which follows every change anyway; remove it, or set mode: batch"
                                        : "incremental cannot be used with this source, of which each run reads only what is new anyway; remove it"));
            }
        }
    }

    /** The other mode's keys are no mistake, so that one file can be run both ways. */
    static List<String> idleKeys(Options options, Optional<Connector> source) {
        if (follows(options, source) && !streams(options)) {
            return List.of();
        }
        List<Options> entries = options.find(JobOptions.TABLES).orElse(List.of());
        return (streams(options) ? RunLimits.BATCH_ONLY : RULES)
                .options().stream()
                        .filter(option -> options.find(option).isPresent()
                                || entries.stream()
                                        .anyMatch(entry -> entry.find(option).isPresent()))
                        .map(Option::key)
                        .toList();
    }

    /** Nothing for a job that follows no log. */
    static Optional<StreamSpec> spec(Options options, Optional<Connector> source) {
        return !follows(options, source)
                ? Optional.empty()
                : Optional.of(new StreamSpec(
                        options.get(STARTUP),
                        options.get(WHEN_LOST) == WhenLost.FRESH_COPY,
                        options.get(DISCOVERY_INTERVAL),
                        options.get(FLUSH_INTERVAL),
                        options.get(HEAL_INTERVAL),
                        options.get(BACKLOG_SIZE),
                        options.get(FRESH_COPIES),
                        !streams(options)));
    }
}
