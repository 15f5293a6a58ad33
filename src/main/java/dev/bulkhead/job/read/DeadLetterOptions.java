package dev.bulkhead.job.read;

import dev.bulkhead.job.DeadLetterSpec;
import dev.bulkhead.job.ReportTable;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** The keys under {@code dead_letters}. */
final class DeadLetterOptions {

    static final String SECTION = "dead_letters";

    private static final String RATIO = "a number from 0 to 1, such as 0.01";

    private static final Option<Boolean> ENABLED = Option.flag(
            "dead_letters.enabled",
            false,
            "Sets rows aside that cannot be read, converted or written, instead of failing their table.");
    private static final Option<Integer> MAX_ROWS = Option.of(
                    "dead_letters.max_rows",
                    new ScalarType.Whole(0, 100_000),
                    "A table fails if it sets more rows aside than this.")
            .orElse("1000");
    private static final Option<BigDecimal> MAX_RATIO = Option.of(
            "dead_letters.max_ratio",
            new ScalarType.Syntax<>(RATIO, DeadLetterOptions::ratio),
            "A table fails if, once all its rows are read, it has set a larger share of them aside.");
    private static final Option<Boolean> INCLUDE_DATA = Option.flag(
            "dead_letters.include_data", true, "Whether letters, failures and warnings may hold the values of rows.");
    private static final Option<String> TABLE = Option.of(
            "dead_letters.table",
            ReportTable.NAME,
            "A table that also holds the letters, in the database that this section names or else in the sink.");

    static final OptionRules RULES = OptionRules.of(ENABLED, MAX_ROWS, MAX_RATIO, INCLUDE_DATA, TABLE)
            .with(new Rule.RequiredWhen(TABLE, LoginOptions.GIVEN.under(SECTION)))
            .and(LoginOptions.optional(LoginOptions.URL).under(SECTION));

    private DeadLetterOptions() {}

    /** {@code tables} finds a table by its name in the letters' database, if there is one. */
    static DeadLetterSpec spec(
            Options options, Function<String, Optional<ReportTable>> tables, Consumer<Mistake> mistakes) {
        Optional<ReportTable> table = options.find(TABLE).flatMap(tables);
        if (options.isGiven(TABLE) && table.isEmpty()) {
            mistakes.accept(new Mistake(
                    options.origin(TABLE),
                    "dead_letters.table needs a database, and the sink is none; set dead_letters.url"));
        }
        return new DeadLetterSpec(
                options.get(ENABLED), options.get(MAX_ROWS), options.find(MAX_RATIO), options.get(INCLUDE_DATA), table);
    }

    private static BigDecimal ratio(String text) {
        if (!text.strip().matches("0?\\.\\d{1,12}|0|1(\\.0{1,12})?")) {
            throw new IllegalArgumentException("must be " + RATIO);
        }
        return new BigDecimal(text.strip());
    }
}
