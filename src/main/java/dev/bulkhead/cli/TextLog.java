package dev.bulkhead.cli;

import dev.bulkhead.engine.Prediction;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.job.FailurePolicy;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.state.SummaryJson;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** The log for people: results on standard output, and trouble on standard error as it happens. */
final class TextLog implements Log {

    private static final int NAMED_PER_WARNING = 20;
    private static final int BAR = 16;

    private final Terminal terminal;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private final Map<String, Set<TablePath>> tableWarnings = new LinkedHashMap<>();

    TextLog(Terminal terminal) {
        this.terminal = terminal;
    }

    /** How a job stands, in one line. */
    static String headline(JobReport report) {
        int failed = report.failures().size();
        return report.job() + " " + report.status() + ": " + Words.number(report.count(TableState.DONE)) + " of "
                + Words.count(report.tables().size(), "table") + " copied"
                + (failed == 0 ? "" : ", " + Words.number(failed) + " failed") + "; "
                + Words.count(report.rowsWritten(), "row") + " in " + Words.time(report.elapsed())
                + (report.deadLetters() == 0 ? "" : "; " + Words.count(report.deadLetters(), "row") + " set aside");
    }

    @Override
    public void started(int tables, int workers) {
        terminal.print("Copying " + Words.count(tables, "table") + " with " + Words.count(workers, "worker"));
    }

    @Override
    public void tableFailed(TableFailure failure) {
        terminal.printError(
                "failed: " + failure.table() + " (" + failure.phase().label() + "): " + failure.message());
    }

    /** The progress line counts it; a line for each of a thousand tables would bury the failures. */
    @Override
    public void tableDone(TablePath table, long rows) {}

    @Override
    public void warn(String message) {
        if (warned.add(message)) {
            terminal.printError("warning: " + message);
        }
    }

    @Override
    public synchronized void warn(TablePath table, String message) {
        tableWarnings.computeIfAbsent(message, first -> new TreeSet<>()).add(table);
    }

    @Override
    public Duration paceInterval() {
        return terminal.isInteractive() ? Duration.ZERO : KEPT_PACE_INTERVAL;
    }

    @Override
    public void pace(Speedometer.Pace pace) {
        Progress progress = pace.progress();
        String line = progress.total() == 0
                ? "Connecting, and reading the catalogs"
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
            note("The first failure ended the job. To copy all other tables in spite of it, set"
                    + " multi_table.failure_policy to CONTINUE_OTHER_TABLES");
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
                + Words.count(prediction.tables(), "table") + " ready to copy. Nothing was changed");
    }

    synchronized void findings(List<TableFailure> failures, String verb) {
        tableWarnings.forEach((message, tables) -> {
            List<Object> named =
                    new ArrayList<>(tables.stream().limit(NAMED_PER_WARNING).toList());
            if (tables.size() > named.size()) {
                named.add("and " + Words.number(tables.size() - named.size()) + " more");
            }
            terminal.printError("warning: " + message);
            Words.list("  ", named).forEach(terminal::printError);
        });
        if (!failures.isEmpty()) {
            note("");
            terminal.print(FailureGroups.describe(failures, verb));
        }
    }
}
