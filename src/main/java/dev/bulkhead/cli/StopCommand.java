package dev.bulkhead.cli;

import dev.bulkhead.job.JobHome;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StopRequests;
import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;

/** {@code stop}: has the running job wind up as after a signal, and waits for it. */
final class StopCommand implements Command {
    @Override
    public CommandSpec spec() {
        return Syntax.onJob(
                "stop", "Stops a running job, and waits until it has ended.", "The job file, or its state folder.");
    }

    @Override
    public int run(Call call) throws IOException {
        JobHome home = call.home();
        Log log = call.log();
        try {
            if (!StopRequests.stop(
                    home.stateDir(), () -> log.note("Stopping " + home.name() + ", and waiting for it to end"))) {
                log.note(home.name() + " is not running: no run holds " + home.stateDir());
                return ExitCode.OK;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return ExitCode.FAILED;
        }
        // The next run may have begun already.
        log.note(StateFolder.readStatus(home.stateDir(), home.name())
                .filter(report -> report.status() != JobStatus.RUNNING)
                .map(TextLog::headline)
                .orElse(home.name() + " has ended"));
        return ExitCode.OK;
    }
}
