package dev.bulkhead.job;

import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.ScalarType;
import java.util.Optional;

/** How fast a job may read, all its tables together. */
public record ReadLimit(Optional<Integer> rowsPerSecond, Optional<Long> bytesPerSecond) {

    private static final Option<Integer> ROWS = Option.of(
            "read_limit.rows_per_second",
            new ScalarType.Whole(1, Integer.MAX_VALUE),
            "The most rows and changes that the job moves in a second.");

    private static final Option<Long> BYTES =
            Option.of("read_limit.bytes_per_second", new ScalarType.Size("1B", "1TB"), "The same for their size.");

    public static final OptionRules RULES = OptionRules.of(ROWS, BYTES);

    public static ReadLimit of(Options options) {
        return new ReadLimit(options.find(ROWS), options.find(BYTES));
    }
}
