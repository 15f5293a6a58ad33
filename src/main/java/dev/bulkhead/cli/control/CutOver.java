package dev.bulkhead.cli.control;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.output.ExitCode;
import dev.bulkhead.cli.output.FailureGroups;
import dev.bulkhead.cli.output.TextLog;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.cli.run.WatchedRun;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.errand.JobDrop;
import dev.bulkhead.engine.event.RedactingListener;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.http.Rejection;
import dev.bulkhead.http.RemoteJob;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StopRequests;
import dev.bulkhead.state.StoreSpec;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** {@code stop --drain}: has a streaming job catch up and end, and says whether the sink is ready for use. */
record CutOver(Call call, JobHome home, Duration timeout) {
    /** A job that fails refuses or drops the request a little before its process ends. */
    private static final Duration LAST_BREATH = Duration.ofSeconds(5);

    int run() throws IOException, InterruptedException {
        Optional<String> process = StateFolder.runner(home.stateDir());
        return process.isPresent() ? ofRunning(process.get()) : ofStopped();
    }

    private int ofRunning(String process) throws IOException, InterruptedException {
        RemoteJob job = RunningJob.require(call);
        call.log().note("Waiting for " + home.name() + " to catch up, for at most " + Words.time(timeout));
        try {
            Control.Drain outcome = job.drain(timeout);
            if (outcome != Control.Drain.DONE) {
                return notDone(outcome, "The job goes on.");
            }
            call.log().note("Caught up. Waiting for the job to end");
            StopRequests.awaitEnd(home.stateDir(), process, ChronoUnit.FOREVER.getDuration());
        } catch (Rejection | IOException refused) {
            if (!StopRequests.awaitEnd(home.stateDir(), process, LAST_BREATH)) {
                call.log().error(String.valueOf(refused.getMessage()));
                return ExitCode.FAILED;
            }
        }
        JobReport last = StateFolder.readStatus(home.stateDir(), home.name())
                .orElseThrow(() -> new IOException(home.name() + " has ended, and its state is gone"));
        if (last.status() == JobStatus.RUNNING) {
            call.log().error(home.name() + " has been started again. Keep it from restarting, and drain it once more");
            return ExitCode.FAILED;
        }
        if (last.error() != null) {
            call.log().error(last.error());
        }
        call.terminal().print(FailureGroups.describe(last.failures(), "failed"));
        call.log().note(TextLog.headline(last));
        OtherWorkers.awaitEnd(last, call);
        return judge(last, call.job().store());
    }

    private int ofStopped() throws IOException {
        if (call.job().hasFolder()) {
            throw call.mistake(home.name()
                    + " is not running, so --drain needs its job file, or the two URLs of a copy, to run it");
        }
        // No other worker is going to come.
        Job job = call.job().hasUrls()
                ? call.job().copy(true)
                : call.job().clusterStore().isPresent()
                        ? call.job().load("cluster.min_workers=1")
                        : call.job().load();
        if (job.streaming().isEmpty()) {
            throw call.mistake("--drain is for a streaming job, and " + job.name() + " is a batch job");
        }
        OtherWorkers.refuseOrder(call);
        Optional<String> obstacle = whyNotRun(job);
        if (obstacle.isPresent()) {
            call.log().error(obstacle.get());
            return ExitCode.FAILED;
        }
        if (job.cluster().isEmpty() && !StateFolder.holdsStatus(job.stateDir())) {
            // Running it here would take it from a process that was started in another folder.
            call.log()
                    .error(job.name() + " streams into this sink, but has no state in " + job.stateDir()
                            + ", so it may be running elsewhere. Drain it from the folder where it was started, or set state.dir."
                            + " If its state is lost, run it first");
            return ExitCode.FAILED;
        }
        call.log().note(job.name() + " is not running, so it runs here until it has caught up");
        CompletableFuture<Control.Drain> unfinished = new CompletableFuture<>();
        WatchedRun.Result result = new WatchedRun(call.log(), call.cancellation()).run(job, Request.RUN, control -> {
            Thread drainer = Daemon.thread("bulkhead-drain", () -> drain(control, unfinished));
            drainer.start();
        });
        return unfinished.isDone()
                ? notDone(unfinished.join(), "The job is stopped, as it was before.")
                : judge(result.report(), job.store());
    }

    /** A job that was dropped would start anew, and copy the old source over a sink that is in use by now. */
    private Optional<String> whyNotRun(Job job) {
        try {
            return JobDrop.hasPosition(job, new RedactingListener(call.log(), job))
                    ? Optional.empty()
                    : Optional.of(job.name()
                            + " has nothing to drain: it has never streamed into this sink, or has been dropped");
        } catch (Fault.Shared unreachable) {
            return Optional.of(String.valueOf(unreachable.getMessage()));
        }
    }

    private void drain(Control control, CompletableFuture<Control.Drain> unfinished) {
        try {
            Control.Drain outcome = control.drain(timeout);
            if (outcome == Control.Drain.DONE) {
                return;
            }
            unfinished.complete(outcome);
        } catch (Control.Unable | InterruptedException refused) {
            call.log().warn(String.valueOf(refused.getMessage()));
        }
        control.cancel();
    }

    private int notDone(Control.Drain outcome, String meanwhile) {
        call.log()
                .error(
                        outcome == Control.Drain.STILL_WRITTEN
                                ? "The source's tables are still being written to. " + meanwhile
                                        + " Stop whatever writes to them, and drain again"
                                : home.name() + " has not caught up within " + Words.time(timeout) + ". " + meanwhile
                                        + " See bulkhead status, and drain again, perhaps with a longer --timeout");
        return ExitCode.FAILED;
    }

    private int judge(JobReport last, StoreSpec store) throws IOException {
        if (last.status() == JobStatus.CANCELED || ExitCode.of(last) == ExitCode.FAILED) {
            call.log().error("The job ended before the cut-over was complete. Drain it again");
            return ExitCode.FAILED;
        }
        List<String> left = Remainder.of(last, store);
        if (left.isEmpty()) {
            boolean plain = !call.job().hasUrls()
                    && !call.job().hasFolder()
                    && call.job().overrides().isEmpty();
            call.log()
                    .note("The cut-over is complete. Point the application at the sink, and then: bulkhead drop "
                            + (plain ? Words.argument(call.job().file()) : "JOB"));
            return ExitCode.OK;
        }
        call.log().error("The cut-over is not complete. Run the job, deal with what is left, and drain again");
        left.forEach(call.terminal()::printError);
        return ExitCode.TABLES_FAILED;
    }
}
