package dev.bulkhead.cli.status;

import dev.bulkhead.cli.output.FailureGroups;
import dev.bulkhead.cli.output.TextLog;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.SchemaEvent;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.model.WorkerStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** A job's status for people: a line for each table, then its failures by cause. */
final class StatusView {

    private StatusView() {}

    static List<String> describe(JobReport report, List<TableStatus> tables, boolean withHistory) {
        List<String> lines = new ArrayList<>();
        if (!tables.isEmpty()) {
            boolean streams = report.kind() == RunKind.STREAM;
            int width = tables.stream()
                    .flatMap(table -> table.worker().stream())
                    .mapToInt(String::length)
                    .max()
                    .orElse(0);
            lines.add(
                    row("STATE", "ROWS", streams ? arrears("LAG", "BACKLOG") : "", worker("WORKER", width) + "TABLE"));
            for (TableStatus table : tables) {
                lines.add(row(
                        table.state(),
                        Words.number(table.rowsWritten()),
                        streams ? arrears(table, report.status()) : "",
                        worker(table.worker().orElse("-"), width) + table.table()));
            }
            lines.add("");
        }
        lines.addAll(AgentLines.describe(report.agents(), Instant.now()));
        lines.addAll(FailureGroups.describe(
                tables.stream()
                        .map(TableStatus::failure)
                        .filter(Objects::nonNull)
                        .toList(),
                "failed"));
        if (withHistory && report.kind() == RunKind.STREAM) {
            lines.addAll(history(tables.get(0).history()));
        }
        InstantCounts instants =
                tables.stream().map(TableStatus::instants).reduce(InstantCounts.NONE, InstantCounts::plus);
        if (!instants.equals(InstantCounts.NONE)) {
            lines.add(Words.instants(instants));
        }
        if (report.error() != null) {
            lines.add("error: " + report.error());
        }
        if (report.status() == JobStatus.RUNNING && !report.workers().isEmpty()) {
            lines.add("Workers: " + WorkerStatus.describe(report.workers()));
        }
        lines.add(TextLog.headline(report));
        return lines;
    }

    private static List<String> history(List<SchemaEvent> events) {
        List<String> lines = new ArrayList<>();
        lines.add(events.isEmpty() ? "No schema changes" : "Schema changes, the oldest first:");
        events.forEach(
                event -> lines.add("  " + event.time().truncatedTo(ChronoUnit.SECONDS) + "  " + event.description()));
        lines.add("");
        return lines;
    }

    /** How far a stopped job is behind is not known. */
    private static String arrears(TableStatus table, JobStatus status) {
        return arrears(
                table.arrears()
                        .filter(any -> status == JobStatus.RUNNING)
                        .map(owed -> Words.time(owed.lag()))
                        .orElse("-"),
                table.arrears().map(owed -> Words.size(owed.backlogBytes())).orElse("-"));
    }

    private static String arrears(String lag, String backlog) {
        return String.format(Locale.ROOT, " %12s %9s", lag, backlog);
    }

    /** A job without a cluster has no such column. */
    private static String worker(String name, int width) {
        return width == 0 ? "" : String.format(Locale.ROOT, "%-" + Math.max(width, "WORKER".length()) + "s  ", name);
    }

    private static String row(Object state, String rows, String arrears, Object table) {
        return String.format(Locale.ROOT, "%-11s %14s%s  %s", state, rows, arrears, table);
    }
}
