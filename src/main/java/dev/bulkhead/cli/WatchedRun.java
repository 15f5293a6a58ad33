package dev.bulkhead.cli;

import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.routing.JobRunner;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;

/** Runs a job while its log shows the progress, and lets the user stop it. */
record WatchedRun(Log log, Cancellation cancellation) {

    record Result(JobReport report, int exitCode) {}

    Result run(Job job, Request request) throws IOException {
        cancellation.defer();
        try (StateFolder state = StateFolder.lock(job.stateDir())) {
            state.onStopRequest(cancellation::ask);
            JobRunner runner = new JobRunner(job, request, state, log, FailPoints.NONE);
            cancellation.onRequest(() -> {
                log.note("Stopping. Press Ctrl-C again to quit without winding up");
                runner.cancel();
            });
            JobReport report;
            try (Ticker unused = new Ticker(runner::progress, log)) {
                report = runner.run();
            }
            log.ended(report);
            return new Result(report, runner.isMistaken() ? ExitCode.MISTAKE : ExitCode.of(report));
        }
    }
}
