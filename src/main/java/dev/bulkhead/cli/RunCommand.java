package dev.bulkhead.cli;

import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;

/** {@code run}: runs a job file. */
final class RunCommand implements Command {
    @Override
    public CommandSpec spec() {
        return Syntax.onJob("run", "Runs a job.", "The job file.").addOption(Syntax.logFormat());
    }

    @Override
    public int run(Call call) throws IOException {
        return run(call.job(), call);
    }

    static int run(Job job, Call call) throws IOException {
        JobReport report = new WatchedRun(call.log(), call.cancellation()).run(job);
        if (report.status() != JobStatus.FINISHED && call.log() instanceof TextLog) {
            call.log().note("Summary: " + StateFolder.summaryFile(job.stateDir()));
        }
        return ExitCode.of(report);
    }
}
