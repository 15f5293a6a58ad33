package dev.bulkhead.model;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table's state, and what its target has durably received. The figures include earlier processes of the same run.
 *
 * @param deadLetters the rows that were set aside instead
 * @param elapsed from the table's first step to its last
 * @param history its latest schema changes, the oldest first
 * @param worker the name of the cluster's worker that has it, or had it last
 */
public record TableStatus(
        TablePath table,
        TableState state,
        long rowsWritten,
        long deadLetters,
        Duration elapsed,
        @Nullable TableFailure failure,
        Optional<Arrears> arrears,
        List<SchemaEvent> history,
        InstantCounts instants,
        Optional<String> worker) {

    /** With only what every table has. */
    public TableStatus(
            TablePath table,
            TableState state,
            long rowsWritten,
            long deadLetters,
            Duration elapsed,
            @Nullable TableFailure failure) {
        this(
                table,
                state,
                rowsWritten,
                deadLetters,
                elapsed,
                failure,
                Optional.empty(),
                List.of(),
                InstantCounts.NONE,
                Optional.empty());
    }

    public static TableStatus pending(TablePath table) {
        return new TableStatus(table, TableState.PENDING, 0, 0, Duration.ZERO, null);
    }

    /** A table that failed without having been started. */
    public static TableStatus failed(TableFailure failure) {
        return new TableStatus(failure.table(), TableState.QUARANTINED, 0, 0, Duration.ZERO, failure);
    }

    public TableStatus with(TableState newState, InstantCounts counts) {
        return new TableStatus(
                table, newState, rowsWritten, deadLetters, elapsed, failure, arrears, history, counts, worker);
    }

    /** As a streaming job has it. */
    public TableStatus followed(Arrears behind, List<SchemaEvent> changes) {
        return new TableStatus(
                table,
                state,
                rowsWritten,
                deadLetters,
                elapsed,
                failure,
                Optional.of(behind),
                changes,
                instants,
                worker);
    }

    public TableStatus at(String workersName) {
        return new TableStatus(
                table,
                state,
                rowsWritten,
                deadLetters,
                elapsed,
                failure,
                arrears,
                history,
                instants,
                Optional.of(workersName));
    }

    public TableStatus counting(Map<TablePath, InstantCounts> counts) {
        return with(state, counts.getOrDefault(table, InstantCounts.NONE));
    }

    /** How it stands if nothing has been done for it since. */
    public TableStatus later(Duration since) {
        return arrears.map(then -> followed(new Arrears(then.lag().plus(since), then.backlogBytes()), history))
                .orElse(this);
    }
}
