package dev.bulkhead.cli.upkeep;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.control.OtherWorkers;
import dev.bulkhead.cli.control.RunningJob;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.engine.errand.JobRepair;
import dev.bulkhead.engine.event.RedactingListener;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;

/** {@code repair}: finishes the commits that a crash has left at a staging sink, and removes their orphans. */
public final class RepairCommand implements Command {

    @Override
    public CommandSpec spec() {
        return Syntax.onJob(
                "repair", "Finishes the commits that a crash has left in files or Iceberg.", "The job file.");
    }

    @Override
    public int run(Call call) throws IOException {
        Job job = call.job().load();
        Log log = call.log();
        if (!job.sink().end().connector().stages()) {
            log.note("Nothing to repair: a sink of type "
                    + job.sink().end().connector().name()
                    + " stages no rows. To mend rows that differ from the source, use bulkhead verify --repair");
            return ExitCode.OK;
        }
        RunningJob.requireNone(job);
        OtherWorkers.requireNone(job);
        try (StateFolder state = StateFolder.hold(job.stateDir())) {
            Optional<JobRepair.Result> result = JobRepair.run(job, new RedactingListener(log, job), FailPoints.NONE);
            if (result.isEmpty()) {
                log.note("Nothing to repair: " + job.name() + " has not written to its sink");
                return ExitCode.OK;
            }
            Optional<JobReport> last = StateFolder.readStatus(job.stateDir(), job.name());
            if (last.isPresent()) {
                state.writeStatus(last.get().counting(result.get().counts()));
            }
            result.get().stuck().forEach((table, why) -> log.error(table + " is still stuck: " + why));
            log.note(Words.instants(
                    result.get().counts().values().stream().reduce(InstantCounts.NONE, InstantCounts::plus)));
            return result.get().stuck().isEmpty() ? ExitCode.OK : ExitCode.TABLES_FAILED;
        } catch (Fault.Shared failure) {
            log.error(failure.getMessage() + " Nothing is lost, and the repair can be repeated.");
            return ExitCode.FAILED;
        }
    }
}
