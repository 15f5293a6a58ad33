package dev.bulkhead.engine.verify;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a job's targets compare with its source.
 *
 * @param error a shared failure. {@code tables} then has only those whose comparison had ended
 */
public record Verdict(
        String job, List<TableVerdict> tables, @Nullable String error, Duration elapsed) {

    public long count(TableVerdict.Result result) {
        return tables.stream()
                .filter(table -> table.result() == result)
                .mapToLong(table -> table.tables().size())
                .sum();
    }

    /** The worst of its tables'. */
    public TableVerdict.Result status() {
        return error != null
                ? TableVerdict.Result.FAILED
                : tables.stream()
                        .map(TableVerdict::result)
                        .max(Comparator.naturalOrder())
                        .orElse(TableVerdict.Result.EQUAL);
    }

    public boolean isEqual() {
        return status() == TableVerdict.Result.EQUAL || status() == TableVerdict.Result.REPAIRED;
    }
}
