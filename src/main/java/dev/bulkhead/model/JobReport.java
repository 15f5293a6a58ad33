package dev.bulkhead.model;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a job stands or ended.
 *
 * @param error a shared failure, for which no table is blamed
 * @param failedFast whether one table's failure ended the whole job
 * @param workers those of its cluster, the leader first; none for a job without one
 * @param agents those that have pushed to this process, by name
 */
public record JobReport(
        String job,
        RunKind kind,
        JobStatus status,
        @Nullable String error,
        boolean failedFast,
        List<TableStatus> tables,
        Duration elapsed,
        List<WorkerStatus> workers,
        List<AgentStatus> agents) {

    /** With only what every job has. */
    public JobReport(
            String job,
            RunKind kind,
            JobStatus status,
            @Nullable String error,
            boolean failedFast,
            List<TableStatus> tables,
            Duration elapsed) {
        this(job, kind, status, error, failedFast, tables, elapsed, List.of(), List.of());
    }

    public JobReport with(List<TableStatus> other) {
        return new JobReport(job, kind, status, error, failedFast, other, elapsed, workers, agents);
    }

    public JobReport by(List<WorkerStatus> cluster) {
        return new JobReport(job, kind, status, error, failedFast, tables, elapsed, cluster, agents);
    }

    public JobReport fedBy(List<AgentStatus> senders) {
        return new JobReport(job, kind, status, error, failedFast, tables, elapsed, workers, senders);
    }

    public long rowsWritten() {
        return tables.stream().mapToLong(TableStatus::rowsWritten).sum();
    }

    public long deadLetters() {
        return tables.stream().mapToLong(TableStatus::deadLetters).sum();
    }

    /** Whether it ended with every table copied, or failed alone. Anything else is resumed by the next run. */
    public boolean isFinished() {
        return status == JobStatus.FINISHED
                || (status == JobStatus.FAILED
                        && error == null
                        && !failedFast
                        && count(TableState.DONE) + count(TableState.QUARANTINED) == tables.size());
    }

    public long count(TableState state) {
        return tables.stream().filter(table -> table.state() == state).count();
    }

    /** The tables whose copy is complete, and which are neither paused nor in quarantine. */
    public long done() {
        return count(TableState.DONE) + count(TableState.STREAMING);
    }

    public List<TableFailure> failures() {
        return tables.stream()
                .map(TableStatus::failure)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The longest among the tables that are streaming. */
    public Duration lag() {
        return tables.stream()
                .filter(table -> table.state() == TableState.STREAMING)
                .flatMap(table -> table.arrears().stream())
                .map(Arrears::lag)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    public long backlogBytes() {
        return tables.stream()
                .flatMap(table -> table.arrears().stream())
                .mapToLong(Arrears::backlogBytes)
                .sum();
    }

    public InstantCounts instants() {
        return tables.stream().map(TableStatus::instants).reduce(InstantCounts.NONE, InstantCounts::plus);
    }

    /** The same report, with these instants for its tables. */
    public JobReport counting(Map<TablePath, InstantCounts> counts) {
        return with(tables.stream().map(table -> table.counting(counts)).toList());
    }
}
