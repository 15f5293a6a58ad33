package dev.bulkhead.job;

import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.ScalarType;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * When a run gives up, and when it tries again.
 *
 * @param retries how many more tries follow shared failures that may pass, with no progress in between
 * @param retryInterval the first pause between two tries
 * @param resumeWithin how long after its last progress an unfinished run is still resumed
 */
public record RunLimits(
        int retries, Duration retryInterval, Optional<Duration> timeout, Duration resumeWithin, OptionalInt maxFailed) {
    private static final int STREAMING_RETRIES = 30;
    private static final Option<Integer> RETRIES = Option.of(
                    "job.retry.times",
                    new ScalarType.Whole(0, 1_000_000),
                    "How often a run tries again after a shared failure that may pass. Counted anew after progress. For a streaming job the default is "
                            + STREAMING_RETRIES + ".")
            .orElse("3");
    private static final Option<Duration> RETRY_INTERVAL = Option.of(
                    "job.retry.interval",
                    new ScalarType.Span("1ms", "1h"),
                    "The pause before the first of those tries. It doubles, up to a minute.")
            .orElse("3s");
    private static final Option<Duration> TIMEOUT = Option.of(
            "job.timeout",
            new ScalarType.Span("10ms", "365d"),
            "Batch: stops a run that has taken this long, as Ctrl-C would. By default there is no limit.");
    private static final Option<Duration> RESUME_WITHIN = Option.of(
                    "job.resume_within",
                    new ScalarType.Span("0s", "365d"),
                    "Batch: an unfinished run whose last progress is older than this is not resumed, but started anew.")
            .orElse("12h");
    private static final Option<Integer> MAX_FAILED = Option.of(
            "multi_table.max_failed",
            new ScalarType.Whole(0, 1_000_000),
            "More failed tables than this end the job with exit 1. By default there is no limit.");

    public static final OptionRules RULES = OptionRules.of(MAX_FAILED, RETRIES, RETRY_INTERVAL, TIMEOUT, RESUME_WITHIN);

    public static final OptionRules BATCH_ONLY = OptionRules.of(TIMEOUT, RESUME_WITHIN);

    public static RunLimits of(Options options, boolean streams) {
        return new RunLimits(
                streams ? options.find(RETRIES).orElse(STREAMING_RETRIES) : options.get(RETRIES),
                options.get(RETRY_INTERVAL),
                streams ? Optional.empty() : options.find(TIMEOUT),
                options.get(RESUME_WITHIN),
                options.find(MAX_FAILED).map(OptionalInt::of).orElse(OptionalInt.empty()));
    }
}
