package dev.bulkhead.job;

import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import java.net.URL;
import java.util.Optional;

/**
 * Which rows a job traces, and where the traces go.
 *
 * @param budget the most rows that a worker traces in a second
 * @param collector takes the place of the files
 */
public record TraceSpec(double sampleRate, int budget, long fileBytes, int files, Optional<String> collector) {

    private static final String SHARE = "a number from 0 to 1";
    private static final String URL = "an OTLP/HTTP URL, such as http://localhost:4318/v1/traces";
    private static final Option<Double> SAMPLE_RATE = Option.of(
                    "trace.sample_rate",
                    new ScalarType.Syntax<>(SHARE, TraceSpec::share),
                    "The share of rows that are [traced](tracing.md).")
            .orElse("0");
    private static final Option<Integer> BUDGET = Option.of(
                    "trace.max_per_second",
                    new ScalarType.Whole(1, 10_000),
                    "The most rows that a worker traces in a second.")
            .orElse("20");
    private static final Option<Long> FILE_SIZE = Option.of(
                    "trace.file_size",
                    new ScalarType.Size("16kB", "1GB"),
                    "The size at which the next file of traces is begun.")
            .orElse("10MB");
    private static final Option<Integer> FILES = Option.of(
                    "trace.keep_files", new ScalarType.Whole(1, 1000), "How many of them are kept.")
            .orElse("10");
    private static final Option<String> COLLECTOR = Option.of(
                    "trace.collector", new ScalarType.Syntax<>(URL, TraceSpec::url), "Gets the traces instead.")
            .asSecret();

    public static final OptionRules RULES = OptionRules.of(SAMPLE_RATE, BUDGET, FILE_SIZE, FILES, COLLECTOR)
            .with(new Rule.Exclusive(FILE_SIZE, COLLECTOR), new Rule.Exclusive(FILES, COLLECTOR));

    /** Nothing for a job that traces no row. */
    public static Optional<TraceSpec> of(Options options) {
        return Optional.of(options.get(SAMPLE_RATE))
                .filter(rate -> rate > 0)
                .map(rate -> new TraceSpec(
                        rate,
                        options.get(BUDGET),
                        options.get(FILE_SIZE),
                        options.get(FILES),
                        options.find(COLLECTOR)));
    }

    private static double share(String text) {
        if (!text.strip().matches("[0-9]?\\.?[0-9]{1,12}([eE]-[0-9]{1,2})?") || Double.parseDouble(text) > 1) {
            throw new IllegalArgumentException("must be " + SHARE);
        }
        return Double.parseDouble(text);
    }

    private static String url(String text) {
        if (!WebAddress.isValid(text)) {
            throw new IllegalArgumentException("must be " + URL);
        }
        return text;
    }

    @Override
    public String toString() {
        return "trace.sample_rate " + sampleRate;
    }
}
