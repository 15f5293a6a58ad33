package dev.bulkhead.job.read;

import dev.bulkhead.job.Incremental;
import dev.bulkhead.job.Incremental.Overlap;
import dev.bulkhead.option.Condition;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.SchemaSaveMode;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.Consumer;

/** The keys under {@code incremental} in an entry of {@code source.tables}. */
final class IncrementalOptions {
    private static final ScalarType.Span DURATION = new ScalarType.Span("0s", "3650d");
    private static final String OVERLAPS = "a number of up to 30 digits, or " + DURATION.describe();

    static final Option<String> COLUMN = Option.text(
            "incremental.column",
            "Copies only the rows that are newer than the last run's by this column of numbers or times. See"
                    + " [nightly runs](incremental.md).");
    private static final Option<Overlap> OVERLAP = Option.of(
            "incremental.overlap",
            new ScalarType.Syntax<>(OVERLAPS, IncrementalOptions::overlap),
            "How much of what the last run read is read again, for rows that were committed late. Needs a key.");

    static final OptionRules RULES =
            OptionRules.of(COLUMN, OVERLAP).with(new Rule.OnlyWhen(OVERLAP, new Condition.Given(COLUMN)));

    private IncrementalOptions() {}

    private static Overlap overlap(String text) {
        if (text.strip().matches("[0-9]{1,30}(\\.[0-9]{1,30})?")) {
            return new Overlap(new BigDecimal(text.strip()), false);
        }
        try {
            return new Overlap(BigDecimal.valueOf(DURATION.parse(text).toMillis(), 3), true);
        } catch (IllegalArgumentException neither) {
            throw new IllegalArgumentException("must be " + OVERLAPS, neither);
        }
    }

    static Optional<Incremental> read(Options entry) {
        return entry.find(COLUMN)
                .map(column -> new Incremental(
                        column,
                        entry.find(OVERLAP).filter(overlap -> overlap.amount().signum() > 0)));
    }

    /** Finds the settings, of the entry or else the job, that do not go with copying only some rows. */
    static void check(Options job, Options entry, Consumer<Mistake> mistakes) {
        Optional<String> column = entry.find(COLUMN);
        if (column.isEmpty() || StreamOptions.streams(job)) {
            return;
        }
        Consumer<String> report = message -> mistakes.accept(new Mistake(entry.origin(COLUMN), message));
        if (entry.find(TableOptions.COLUMNS)
                .filter(kept -> !kept.contains(column.get()))
                .isPresent()) {
            report.accept(COLUMN.key() + " must be one of the entry's columns; add " + column.get() + " to them");
        }
        clash(job, entry, TableOptions.DATA_SAVE_MODE, DataSaveMode.DROP_DATA, "delete", report);
        clash(job, entry, TableOptions.DATA_SAVE_MODE, DataSaveMode.ERROR_WHEN_DATA_EXISTS, "refuse", report);
        clash(job, entry, TableOptions.DATA_SAVE_MODE, DataSaveMode.CUSTOM_PROCESSING, "be free to delete", report);
        clash(job, entry, TableOptions.SCHEMA_SAVE_MODE, SchemaSaveMode.RECREATE_SCHEMA, "delete", report);
    }

    private static <M> void clash(
            Options job, Options entry, Option<M> option, M mode, String harm, Consumer<String> report) {
        if (entry.find(option).or(() -> job.find(option)).equals(Optional.of(mode))) {
            report.accept(COLUMN.key() + " cannot be used with " + mode + ", which would " + harm
                    + " the rows of earlier runs; give this entry " + option.key() + ": " + option.defaultValue());
        }
    }
}
