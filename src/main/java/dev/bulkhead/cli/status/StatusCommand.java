package dev.bulkhead.cli.status;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.state.StatusJson;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;

/** {@code status}: prints how a job stands. */
public final class StatusCommand implements Command {

    @Override
    public CommandSpec spec() {
        return Syntax.onJob(
                        "status",
                        "Shows how a job or one of its tables stands, whether it runs or not.",
                        "The job file, or its state folder.")
                .addPositional(Syntax.tables("One table, to show with its schema history.")
                        .index("1")
                        .arity("0..1")
                        .build())
                .addOption(Syntax.json());
    }

    @Override
    public int run(Call call) throws IOException {
        Optional<TablePattern> wanted = call.tables().stream().findFirst();
        JobHome home = call.job().home();
        Terminal terminal = call.terminal();
        Optional<JobReport> found = LatestReport.find(call, home);
        if (found.isEmpty()) {
            terminal.print(
                    call.wantsJson()
                            ? notStarted(home)
                            : home.name() + " has not run yet: " + home.stateDir() + " holds no status");
            return ExitCode.OK;
        }
        JobReport report = found.get();
        List<TableStatus> shown = wanted.map(name -> named(name, report)).orElse(report.tables());
        if (wanted.isPresent() && shown.size() != 1) {
            call.log().error(notOne(wanted.get(), shown, report));
            return ExitCode.MISTAKE;
        }
        if (call.wantsJson()) {
            terminal.print(Json.line(json -> StatusJson.writeFields(report, shown, json)));
        } else {
            terminal.print(StatusView.describe(report, shown, wanted.isPresent()));
        }
        return ExitCode.OK;
    }

    /** A status does not know the source's default schema, so a name without one is looked for in all. */
    private static List<TableStatus> named(TablePattern name, JobReport report) {
        return report.tables().stream()
                .filter(table -> name.matches(table.table(), table.table().schema()))
                .toList();
    }

    private static String notOne(TablePattern name, List<TableStatus> matches, JobReport report) {
        return matches.isEmpty()
                ? report.job() + " has no table " + name + ". Without a table, bulkhead status lists those that it has."
                : name + " matches " + Words.count(matches.size(), "table") + ". Name one, such as "
                        + matches.get(0).table() + ".";
    }

    private static String notStarted(JobHome home) {
        return Json.line(json -> {
            json.writeStringField("job", home.name());
            json.writeStringField("status", "NOT_STARTED");
            json.writeArrayFieldStart("tables");
            json.writeEndArray();
        });
    }
}
