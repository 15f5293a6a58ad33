package dev.bulkhead.cli.control;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.output.Words;
import dev.bulkhead.engine.verify.LiveJob;
import dev.bulkhead.http.Rejection;
import dev.bulkhead.http.RemoteJob;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.state.JobAlreadyRunningException;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Finds the process that runs a job. */
public final class RunningJob {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private RunningJob() {}

    /** Nothing if none does, or if it serves no HTTP. */
    static Optional<RemoteJob> find(Path stateDir) throws IOException {
        Optional<RemoteJob> job = RemoteJob.find(stateDir, PATIENCE);
        if (job.isPresent()
                || lastStreamed(stateDir)
                        .filter(last -> last.status() == JobStatus.RUNNING)
                        .isEmpty()) {
            return job;
        }
        // It may have started just now.
        return Optional.of(RemoteJob.find(stateDir, PATIENCE)
                .orElseThrow(() -> new IOException("The job runs, but " + stateDir
                        + " has lost its endpoint.json. Stop the job and run it again")));
    }

    /** The status that the folder holds, if it is a streaming job's. */
    public static Optional<JobReport> lastStreamed(Path stateDir) {
        try {
            return StateFolder.readStatus(stateDir, "").filter(last -> last.kind() == RunKind.STREAM);
        } catch (IOException damaged) {
            return Optional.empty();
        }
    }

    static RemoteJob require(Call call) throws IOException {
        JobHome home = call.job().home();
        Optional<RemoteJob> job = find(home.stateDir());
        if (job.isEmpty()) {
            if (StateFolder.runner(home.stateDir()).isEmpty()) {
                OtherWorkers.refuseOrder(call);
            }
            throw new IOException(
                    StateFolder.runner(home.stateDir()).isPresent()
                            ? home.name() + " is running as a batch job, which can only be stopped"
                            : home.name() + " is not running: no run holds " + home.stateDir()
                                    + ". Start it with bulkhead run, and try again");
        }
        return job.get();
    }

    static JobReport report(RemoteJob job) throws IOException {
        try {
            return job.report();
        } catch (Rejection rejection) {
            throw new IOException(rejection.getMessage(), rejection);
        }
    }

    public static LiveJob live(RemoteJob job) {
        return new LiveJob() {
            @Override
            public JobReport report() throws IOException {
                return RunningJob.report(job);
            }

            @Override
            public boolean catchUp(Duration timeout) throws IOException {
                try {
                    return job.catchUp(timeout);
                } catch (Rejection rejection) {
                    throw new IOException(rejection.getMessage(), rejection);
                }
            }
        };
    }

    /** For a command that needs the job's state to itself. */
    public static void requireNone(Job job) throws IOException {
        if (StateFolder.runner(job.stateDir()).isPresent()) {
            throw new JobAlreadyRunningException(job.name()
                    + " is already running, and this cannot be done meanwhile. First: bulkhead stop "
                    + Words.argument(job.stateDir()));
        }
    }

    /** Nothing unless it runs as a streaming job. */
    public static Optional<RemoteJob> streaming(Path stateDir) throws IOException {
        Optional<RemoteJob> job = find(stateDir);
        return job.isPresent() && report(job.get()).kind() == RunKind.STREAM ? job : Optional.empty();
    }
}
