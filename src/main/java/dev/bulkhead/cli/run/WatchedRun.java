package dev.bulkhead.cli.run;

import dev.bulkhead.cli.command.Cancellation;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.cli.output.Meter;
import dev.bulkhead.cli.output.Ticker;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.http.ServedRun;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.routing.JobRunner;
import dev.bulkhead.state.EndpointFile;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Runs a job while its log shows the progress, and lets the user steer and stop it. */
public record WatchedRun(Log log, Cancellation cancellation) {
    /**
     * How the run has ended here.
     *
     * @param goesOn whether a cluster's other workers go on with the job
     */
    public record Result(JobReport report, int exitCode, boolean goesOn) {}

    public Result run(Job job, Request request) throws IOException {
        return run(job, request, control -> {});
    }

    /** {@code starting} is given the job just before it runs. */
    public Result run(Job job, Request request, Consumer<Control> starting) throws IOException {
        cancellation.defer();
        try (ServedRun run = ServedRun.open(job, request, log)) {
            run.endpoint().ifPresent(endpoint -> log.note(consoleLink(job, endpoint)));
            AtomicBoolean leaves = new AtomicBoolean(job.cluster().isPresent());
            run.onStopRequest(() -> {
                leaves.set(false);
                run.runner().control().cancel();
                cancellation.ask();
            });
            cancellation.onRequest(() -> {
                log.note((leaves.get()
                                ? "This worker is leaving, and any others go on; bulkhead stop would stop them all"
                                : "Stopping")
                        + ". Press Ctrl-C again to quit without winding up");
                run.runner().cancel();
            });
            starting.accept(run.runner().control());
            return watch(job, run.runner());
        }
    }

    /** Only a terminal gets the token, since a log is kept. */
    private String consoleLink(Job job, EndpointFile endpoint) {
        return "Console: " + endpoint.url() + "/"
                + (log.paceInterval().isZero()
                        ? "#token=" + endpoint.token()
                        : " (its token is in " + job.stateDir().resolve(EndpointFile.NAME) + ")");
    }

    /** A cluster's workers tell of their tables one by one, and a count of some would mislead. */
    private static JobReport wholeOrNone(Control control) {
        return control.knowsTables() ? control.report() : control.report().with(List.of());
    }

    private Result watch(Job job, JobRunner runner) {
        log.begins(job);
        Meter meter = job.isEndless()
                ? new StreamMeter(() -> wholeOrNone(runner.control()), runner::progress, log)
                : new BatchMeter(runner::progress, log);
        JobReport report;
        try (Ticker unused = new Ticker(meter)) {
            report = runner.run();
        }
        log.ended(report);
        boolean goesOn = runner.share().hasLeftOthers();
        if (goesOn) {
            log.note("Only this worker has ended. The job goes on with the others: see bulkhead status");
        }
        return new Result(report, runner.isMistaken() ? ExitCode.MISTAKE : ExitCode.of(report), goesOn);
    }
}
