package dev.bulkhead.cli.status;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.FailureGroups;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.Terminal;
import dev.bulkhead.cli.output.TextLog;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.cli.upkeep.RepairCommand;
import dev.bulkhead.http.Rejection;
import dev.bulkhead.http.RemoteJob;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.SchemaEvent;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.model.WorkerStatus;
import dev.bulkhead.state.History;
import dev.bulkhead.state.PastRun;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StateStore;
import dev.bulkhead.state.StatusJson;
import dev.bulkhead.state.StoreSpec;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;

/** {@code status}: prints how a job stands. */
public final class StatusCommand implements Command {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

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
        JobHome home = call.home();
        Terminal terminal = call.terminal();
        Optional<JobReport> found = find(call, home);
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
            terminal.print(describe(report, shown, wanted.isPresent()));
        }
        return ExitCode.OK;
    }

    /** The newest report: the running job's, its folder's or its store's. */
    public static Optional<JobReport> find(Call call, JobHome home) throws IOException {
        Optional<JobReport> live = ask(home, call.log());
        Optional<JobReport> local = live.isPresent() ? live : StateFolder.readStatus(home.stateDir(), home.name());
        return local.isEmpty()
                ? lastRun(call.store())
                : hasLeft(local.get()) ? ofCluster(call).or(() -> local) : local;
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

    private static Optional<JobReport> ask(JobHome home, Log log) {
        try {
            Optional<RemoteJob> job = RemoteJob.find(home.stateDir(), PATIENCE);
            return job.isPresent() ? Optional.of(job.get().report()) : Optional.empty();
        } catch (IOException | Rejection silent) {
            log.warn("The job runs, but does not answer here. This is its status as of its last checkpoint.");
            return Optional.empty();
        }
    }

    private static boolean hasLeft(JobReport local) {
        return !local.workers().isEmpty() && local.status() != JobStatus.RUNNING;
    }

    /** The job may have gone on without the worker that ran here. */
    private static Optional<JobReport> ofCluster(Call call) {
        String last = "This is the job as the worker that ran here last saw it. ";
        try {
            Optional<StoreSpec> shared = call.clusterStore();
            if (shared.isPresent()) {
                return lastRun(shared.get());
            }
            if (call.hasFolder()) {
                call.log().warn(last + "To see how it stands now, give the job file.");
            }
        } catch (IOException | InvalidJobException unreadable) {
            call.log().warn(last + "The state store, which knows how it stands now, cannot be read here.");
        }
        return Optional.empty();
    }

    /** A folder that is new, such as a fresh container's, knows nothing of what a store on a server does. */
    private static Optional<JobReport> lastRun(StoreSpec spec) throws IOException {
        try (StateStore store = spec.reader()) {
            History history = new History(store);
            List<PastRun> runs = history.runs();
            return runs.isEmpty()
                    ? Optional.empty()
                    : Optional.of(history.report(spec.job(), runs.get(runs.size() - 1)));
        }
    }

    private static String notStarted(JobHome home) {
        return Json.line(json -> {
            json.writeStringField("job", home.name());
            json.writeStringField("status", "NOT_STARTED");
            json.writeArrayFieldStart("tables");
            json.writeEndArray();
        });
    }

    private static List<String> describe(JobReport report, List<TableStatus> tables, boolean withHistory) {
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
            lines.add(RepairCommand.describe(instants));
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
