package dev.bulkhead.cli.control;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.command.Command;
import dev.bulkhead.cli.command.Syntax;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.run.RunCommand;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.http.RemoteJob;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;

/** {@code retry}: copies the tables that did not arrive last time, or has a streaming job probe them. */
public final class RetryCommand implements Command {
    @Override
    public CommandSpec spec() {
        return Syntax.onJob(
                        "retry",
                        "Copies only the tables that failed; a streaming job probes them now.",
                        "The job file.")
                .addPositional(
                        Syntax.tables("Limits it to these names or globs.").build())
                .addOption(Syntax.logFormat());
    }

    @Override
    public int run(Call call) throws IOException {
        List<TablePattern> tables = call.tables();
        if (call.job().hasFolder() && RunningJob.lastStreamed(call.job().file()).isPresent()) {
            return OrderCommand.give(Control.Order.RETRY, tables, RunningJob.require(call), call);
        }
        Job job;
        try {
            job = call.job().load();
        } catch (InvalidJobException invalid) {
            // The running job has its secrets already, and is found without them.
            RemoteJob running = locate(call).orElseThrow(() -> invalid);
            return OrderCommand.give(Control.Order.RETRY, tables, running, call);
        }
        Optional<RemoteJob> running = RunningJob.streaming(job.stateDir());
        if (running.isPresent()) {
            return OrderCommand.give(Control.Order.RETRY, tables, running.get(), call);
        }
        if (job.isEndless() && StateFolder.runner(job.stateDir()).isEmpty()) {
            OtherWorkers.refuseOrder(call);
            call.log()
                    .error(job.name()
                            + " is not running. A streaming job probes its failed tables by itself, so start it: bulkhead run "
                            + call.job().file());
            return ExitCode.FAILED;
        }
        if (job.streaming().isPresent()) {
            // Each of its tables goes on from where it stands, so a retry is a run.
            return RunCommand.run(job, Request.RUN, call);
        }
        return RunCommand.run(job, new Request(Request.Mode.RETRY, tables, lastReport(job)), call);
    }

    private static Optional<RemoteJob> locate(Call call) throws IOException {
        try {
            return RunningJob.streaming(call.job().home().stateDir());
        } catch (InvalidJobException homeless) {
            return Optional.empty();
        }
    }

    private static Optional<JobReport> lastReport(Job job) {
        try {
            return StateFolder.readStatus(job.stateDir(), job.name());
        } catch (IOException unreadable) {
            // The sink's journal knows, and taking the folder reports whatever keeps it from being used.
            return Optional.empty();
        }
    }
}
