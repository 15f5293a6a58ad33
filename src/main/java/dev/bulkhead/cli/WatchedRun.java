package dev.bulkhead.cli;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.http.Endpoint;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.routing.JobRunner;
import dev.bulkhead.state.EndpointFile;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs a job while its log shows the progress, and lets the user steer and stop it. */
record WatchedRun(Log log, Cancellation cancellation) {
    record Result(JobReport report, int exitCode) {}

    Result run(Job job, Request request) throws IOException {
        return run(job, request, control -> {});
    }

    /** {@code starting} is given the job just before it runs. */
    Result run(Job job, Request request, Consumer<Control> starting) throws IOException {
        cancellation.defer();
        try (StateFolder state = StateFolder.hold(job.stateDir())) {
            JobRunner runner = new JobRunner(job, request, state, log, FailPoints.NONE);
            try (Endpoint endpoint =
                    job.http().isPresent() ? Endpoint.open(job.http().get(), runner) : null) {
                state.announce(Optional.ofNullable(endpoint).map(Endpoint::file));
                if (endpoint != null) {
                    log.note(consoleLink(job, endpoint.file()));
                }
                state.onStopRequest(cancellation::ask);
                cancellation.onRequest(() -> {
                    log.note("Stopping. Press Ctrl-C again to quit without winding up");
                    runner.cancel();
                });
                starting.accept(runner.control());
                return watch(job, runner);
            }
        }
    }

    /** Only a terminal gets the token, since a log is kept. */
    private String consoleLink(Job job, EndpointFile endpoint) {
        return "Console: " + endpoint.url() + "/"
                + (log.paceInterval().isZero()
                        ? "#token=" + endpoint.token()
                        : " (its token is in " + job.stateDir().resolve(EndpointFile.NAME) + ")");
    }

    private Result watch(Job job, JobRunner runner) {
        log.begins(job);
        Meter meter = job.streaming().isPresent()
                ? new StreamMeter(runner.control()::report, runner::progress, log)
                : new BatchMeter(runner::progress, log);
        JobReport report;
        try (Ticker unused = new Ticker(meter)) {
            report = runner.run();
        }
        log.ended(report);
        return new Result(report, runner.isMistaken() ? ExitCode.MISTAKE : ExitCode.of(report));
    }
}
