package dev.bulkhead.cli.explain;

import dev.bulkhead.assist.explain.Explanation;
import dev.bulkhead.assist.explain.Finding;
import dev.bulkhead.cli.output.TextLog;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.Printable;
import dev.bulkhead.model.Remedy;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** An explanation as people read it. A statement has a line of its own, to be copied whole. */
final class ExplanationView {
    private static final int MESSAGES = 5;
    private static final String INDENT = "     ";

    private final List<String> lines = new ArrayList<>();

    private ExplanationView() {}

    static List<String> describe(Explanation explanation, Sequel sequel) {
        ExplanationView view = new ExplanationView();
        view.add(explanation, sequel);
        return view.lines;
    }

    /** Every line is marked, so that none can pass for Bulkhead's own. */
    static List<String> comment(String model, String text) {
        return Stream.concat(
                        Stream.of("", "A model (" + model + ") adds this, which nobody has checked:"),
                        text.lines().map(line -> "  | " + line))
                .toList();
    }

    private void add(Explanation explanation, Sequel sequel) {
        JobReport report = explanation.report();
        lines.add(TextLog.headline(report));
        if (explanation.isEmpty()) {
            lines.add("There is no failure to explain.");
            return;
        }
        if (report.error() != null) {
            lines.addAll(List.of(
                    "",
                    "The job as a whole failed, and no table is to blame.",
                    "  " + report.error(),
                    explanation.sharedRemedies().isEmpty() ? "  Do this:" : "  Do one of these:"));
            int number = 1;
            add(
                    number++,
                    Remedy.advice("Mend what the message names. bulkhead check tells whether it still holds."),
                    "sink");
            for (Remedy remedy : explanation.sharedRemedies()) {
                add(number++, remedy, "sink");
            }
        }
        explanation.findings().forEach(this::add);
        if (report.error() != null || !explanation.findings().isEmpty()) {
            lines.addAll(List.of("", "Then: " + sequel.after(explanation)));
            addRemarks(explanation);
        }
        if (!explanation.lettered().isEmpty()) {
            lines.add("");
            lines.addAll(Words.list(
                    "Rows were set aside as dead letters: ",
                    Words.first(explanation.lettered().stream()
                            .map(table -> table.table() + " (" + Words.number(table.deadLetters()) + ")")
                            .toList())));
            lines.add("  See each with its reason: " + sequel.letters("list"));
            lines.add("  Mend the rows or their targets, then: " + sequel.letters("replay"));
        }
        explanation.notes().forEach(note -> lines.add("Note: " + note));
    }

    private void addRemarks(Explanation explanation) {
        JobReport report = explanation.report();
        if (report.kind() == RunKind.STREAM && report.status() == JobStatus.RUNNING) {
            lines.add("A change to the job file needs a restart.");
        }
        if (report.kind() == RunKind.STREAM
                && explanation.findings().stream().anyMatch(finding -> finding.cause() == Cause.MISSING_COLUMN)) {
            lines.add("After adding a column, bulkhead resync fills it in the rows that the target has already.");
        }
        if (report.failedFast()) {
            lines.add(
                    "One table ended the job. With multi_table.failure_policy: CONTINUE_OTHER_TABLES, the others would go on.");
        }
        if (!lines.stream()
                .allMatch(line -> !line.endsWith(";") || Printable.of(line).equals(line))) {
            lines.add("A statement has characters that are shown as escapes here. Take it from --json.");
        }
    }

    private void add(Finding finding) {
        List<TableFailure> failures = finding.failures();
        lines.addAll(List.of(
                "", Words.count(failures.size(), "table") + ", at the " + finding.end() + ": " + finding.meaning()));
        failures.stream()
                .limit(MESSAGES)
                .forEach(failure -> lines.add("  " + failure.table() + ": " + failure.message()));
        list(
                "  Likewise: ",
                failures.stream().skip(MESSAGES).map(TableFailure::table).toList());
        list(
                "  Incomplete at the sink:  ",
                failures.stream()
                        .filter(TableFailure::partial)
                        .map(TableFailure::table)
                        .toList());
        lines.add(finding.options().size() == 1 ? "  Do this:" : "  Do one of these:");
        int number = 1;
        for (Finding.Option option : finding.options()) {
            add(number++, option.remedy(), finding.end());
            if (option.tables().size() < failures.size()) {
                list(INDENT + "Only for: ", option.tables());
            }
        }
    }

    private void add(int number, Remedy remedy, String end) {
        lines.add("  " + number + ". " + remedy.advice());
        if (remedy.isDestructive()) {
            lines.add(INDENT + "DESTRUCTIVE: " + remedy.loss() + ".");
        }
        if (!remedy.sql().isEmpty()) {
            lines.add(INDENT + "At the " + end + ", as " + remedy.runAs() + ":");
            remedy.sql().forEach(sql -> lines.add(INDENT + "  " + sql + ";"));
        }
        if (!remedy.settings().isEmpty()) {
            lines.add(INDENT + "In the job file:");
            remedy.settings().forEach(setting -> lines.add(INDENT + "  " + setting.replaceFirst("=", ": ")));
        }
    }

    private void list(String label, List<TablePath> tables) {
        if (!tables.isEmpty()) {
            lines.addAll(Words.list(label, Words.first(tables)));
        }
    }
}
