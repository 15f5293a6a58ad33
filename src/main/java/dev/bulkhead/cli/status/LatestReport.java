package dev.bulkhead.cli.status;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.cli.output.Log;
import dev.bulkhead.http.Rejection;
import dev.bulkhead.http.RemoteJob;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.JobHome;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.state.History;
import dev.bulkhead.state.PastRun;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StateStore;
import dev.bulkhead.state.StoreSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Looks for what is known of a job, wherever that is freshest. */
public final class LatestReport {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private LatestReport() {}

    /** The newest report: the running job's, its folder's or its store's. */
    public static Optional<JobReport> find(Call call, JobHome home) throws IOException {
        Optional<JobReport> live = ask(home, call.log());
        Optional<JobReport> local = live.isPresent() ? live : StateFolder.readStatus(home.stateDir(), home.name());
        return local.isEmpty()
                ? lastRun(call.job().store())
                : hasLeft(local.get()) ? ofCluster(call).or(() -> local) : local;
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
            Optional<StoreSpec> shared = call.job().clusterStore();
            if (shared.isPresent()) {
                return lastRun(shared.get());
            }
            if (call.job().hasFolder()) {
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
}
