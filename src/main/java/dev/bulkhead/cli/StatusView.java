package dev.bulkhead.cli;

import dev.bulkhead.job.JobHome;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.state.Json;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StatusJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Prints how a job stands. */
record StatusView(Terminal terminal) {

    int show(JobHome home, boolean asJson) throws IOException {
        Optional<JobReport> found = StateFolder.readStatus(home.stateDir(), home.name());
        if (found.isEmpty()) {
            terminal.print(
                    asJson
                            ? notStarted(home)
                            : home.name() + " has not run yet: " + home.stateDir() + " holds no status");
        } else if (asJson) {
            terminal.print(Json.line(json -> StatusJson.writeFields(found.get(), json)));
        } else {
            terminal.print(describe(found.get()));
        }
        return ExitCode.OK;
    }

    private static String notStarted(JobHome home) {
        return Json.line(json -> {
            json.writeStringField("job", home.name());
            json.writeStringField("status", "NOT_STARTED");
            json.writeArrayFieldStart("tables");
            json.writeEndArray();
        });
    }

    private static List<String> describe(JobReport report) {
        List<String> lines = new ArrayList<>();
        if (!report.tables().isEmpty()) {
            lines.add(row("STATE", "ROWS", "TABLE"));
            report.tables()
                    .forEach(table -> lines.add(row(table.state(), Words.number(table.rowsWritten()), table.table())));
            lines.add("");
        }
        lines.addAll(FailureGroups.describe(report.failures(), "failed"));
        if (report.error() != null) {
            lines.add("error: " + report.error());
        }
        lines.add(TextLog.headline(report));
        return lines;
    }

    private static String row(Object state, String rows, Object table) {
        return String.format(Locale.ROOT, "%-11s %14s  %s", state, rows, table);
    }
}
