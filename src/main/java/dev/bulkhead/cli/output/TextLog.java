package dev.bulkhead.cli.output;

import dev.bulkhead.engine.errand.Prediction;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.job.FailurePolicy;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.WorkerStatus;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.state.SummaryJson;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The log for people: results on standard output, and trouble on standard error as it happens. */
public final class TextLog implements Log {

    public static final String CONNECTING = "Connecting, and reading the catalogs";

    private static final int BAR = 16;

    private final Terminal terminal;
    private final Repeats repeats = new Repeats(Instant::now);
    private final Map<String, Set<TablePath>> tableWarnings = new LinkedHashMap<>();
    private volatile boolean streams;
    private volatile boolean clustered;
    private volatile boolean copiedAll;

    public TextLog(Terminal terminal) {
        this.terminal = terminal;
    }

    /** How a job stands, in one line. */
    public static String headline(JobReport report) {
        if (report.status() == JobStatus.RUNNING && report.tables().isEmpty()) {
            return report.job() + " " + report.status() + ": no tables yet, after " + Words.time(report.elapsed());
        }
        int failed = report.failures().size();
        String outcome = report.kind() == RunKind.STREAM
                ? (report.status() == JobStatus.RUNNING ? " streaming" : " streamed")
                        + Flow.of(report).tables().exceptions()
                : " copied" + (failed == 0 ? "" : ", " + Words.number(failed) + " failed");
        return report.job() + " " + report.status() + ": " + Words.number(report.done()) + " of "
                + Words.count(report.tables().size(), "table") + outcome + "; "
                + Words.count(report.rowsWritten(), "row") + " in " + Words.time(report.elapsed())
                + (report.deadLetters() == 0 ? "" : "; " + Words.count(report.deadLetters(), "row") + " set aside");
    }

    @Override
    public void begins(Job job) {
        streams = job.isEndless();
        clustered = job.cluster().isPresent();
        Log.super.begins(job);
    }

    @Override
    public void started(int tables, int workers) {
        terminal.print((streams ? "Following " : "Copying ")
                + Words.count(tables, "table")
                + (clustered
                        ? " here, with " + Words.count(workers, "thread")
                        : " with " + Words.count(workers, "worker")));
    }

    @Override
    public void tableFailed(TableFailure failure) {
        terminal.printError(
                "failed: " + failure.table() + " (" + failure.phase().label() + "): " + failure.message());
        if (streams) {
            terminal.printError("  Hint: " + failure.hint());
        }
    }

    @Override
    public void workersChanged(List<WorkerStatus> workers) {
        note("Workers: " + WorkerStatus.describe(workers));
    }

    @Override
    public void tableHealed(TablePath table) {
        terminal.printError("healed: " + table);
    }

    @Override
    public void schemaChanged(TablePath table, String description) {
        note(table + ": " + description);
    }

    /** The progress line counts the first copies; a line for each of a thousand tables would bury the failures. */
    @Override
    public void tableDone(TablePath table, long rows) {
        if (copiedAll) {
            note(table + " is streaming, after a copy of " + Words.count(rows, "row"));
        }
    }

    @Override
    public boolean print(List<String> lines) {
        terminal.print(lines);
        return !terminal.isBroken();
    }

    @Override
    public void warn(String message) {
        if (repeats.isNews(null, message)) {
            terminal.printError("warning: " + message);
        }
    }

    @Override
    public synchronized void warn(TablePath table, String message) {
        if (repeats.isNews(table, message)) {
            tableWarnings.computeIfAbsent(message, first -> new TreeSet<>()).add(table);
        }
    }

    @Override
    public Duration paceInterval() {
        return terminal.isInteractive() ? Duration.ZERO : KEPT_PACE_INTERVAL;
    }

    @Override
    public void pace(Speedometer.Pace pace) {
        Progress progress = pace.progress();
        String line = progress.total() == 0
                ? CONNECTING
                : Words.number(progress.done()) + "/" + Words.count(progress.total(), "table")
                        + (progress.failed() == 0 ? "" : ", " + Words.number(progress.failed()) + " failed") + ", "
                        + Words.number(pace.rowsPerSecond()) + " rows/s"
                        + pace.left()
                                .map(left -> ", " + Words.time(left) + " left")
                                .orElse("");
        if (terminal.isInteractive()) {
            int filled = (int) (BAR * Math.min(1, Math.max(0, progress.fraction())));
            terminal.show("[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "] " + line);
        } else {
            terminal.print(line);
        }
    }

    @Override
    public void flow(Flow flow, long rowsPerSecond) {
        Flow.Census tables = flow.tables();
        copiedAll = copiedAll || (tables.total() > 0 && tables.copying() == 0);
        String line = tables.total() == 0
                ? CONNECTING
                : Words.number(tables.streaming()) + "/" + Words.count(tables.total(), "table") + " streaming"
                        + tables.exceptions()
                        + ", " + Words.number(rowsPerSecond) + " rows/s, lag " + Words.time(flow.lag())
                        + (flow.backlogBytes() == 0 ? "" : ", backlog " + Words.size(flow.backlogBytes()));
        if (terminal.isInteractive()) {
            terminal.show(line);
        } else {
            terminal.print(line);
        }
    }

    @Override
    public synchronized void flush() {
        tableWarnings.forEach((message, tables) -> {
            terminal.printError("warning: " + message);
            Words.list("  ", Words.first(tables)).forEach(terminal::printError);
        });
        tableWarnings.clear();
    }

    @Override
    public void note(String message) {
        terminal.print(message);
    }

    @Override
    public void error(String message) {
        terminal.printError("error: " + message);
    }

    @Override
    public void mistakes(String source, List<Mistake> mistakes) {
        error(source + " has " + Words.count(mistakes.size(), "mistake") + ", so nothing was touched");
        mistakes.forEach(mistake -> terminal.printError("  " + mistake));
    }

    @Override
    public void ended(JobReport report) {
        terminal.show("");
        findings(report.failures(), "failed");
        if (report.deadLetters() > 0) {
            terminal.print(Words.list(
                    "Set aside as dead letters: ",
                    report.tables().stream()
                            .filter(table -> table.deadLetters() > 0)
                            .map(table -> Words.number(table.deadLetters()) + " of " + table.table())
                            .toList()));
            note(SummaryJson.LETTERS_HINT);
        }
        if (report.error() != null) {
            error(report.error());
        }
        if (report.failedFast()) {
            note("The first failure ended the job. To " + (streams ? "follow" : "copy")
                    + " all other tables in spite of it, set" + " multi_table.failure_policy to CONTINUE_OTHER_TABLES");
        }
        note(headline(report));
    }

    @Override
    public void predicted(Job job, Prediction prediction) {
        if (!prediction.leftBehind().isEmpty()) {
            note("Will not arrive:");
            terminal.print(Words.list("  ", prediction.leftBehind()));
        }
        List<TableFailure> failures = prediction.failures();
        findings(failures, "would fail");
        if (prediction.error() != null) {
            error(prediction.error());
            return;
        }
        if (!failures.isEmpty() && job.failurePolicy() == FailurePolicy.FAIL_FAST) {
            note("The first failure would end the job, unless multi_table.failure_policy is CONTINUE_OTHER_TABLES");
        }
        note(job.name() + ": " + Words.number(prediction.tables() - failures.size()) + " of "
                + Words.count(prediction.tables(), "table") + " ready to " + (streams ? "follow" : "copy")
                + ". Nothing was changed");
    }

    public synchronized void findings(List<TableFailure> failures, String verb) {
        flush();
        if (!failures.isEmpty()) {
            note("");
            terminal.print(FailureGroups.describe(failures, verb));
        }
    }
}
