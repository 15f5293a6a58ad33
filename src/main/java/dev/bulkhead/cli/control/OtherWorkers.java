package dev.bulkhead.cli.control;

import dev.bulkhead.cli.command.Call;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.WorkerStatus;
import dev.bulkhead.state.History;
import dev.bulkhead.state.JobAlreadyRunningException;
import dev.bulkhead.state.StateStore;
import dev.bulkhead.state.StoreSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds a cluster's workers on other machines, through the store that they share. */
public final class OtherWorkers {

    private static final Duration FAREWELL = Duration.ofSeconds(30);
    private static final Duration GLANCE = Duration.ofMillis(100);

    private OtherWorkers() {}

    /** Says where the job runs, as the start of a sentence. Nothing if it has no cluster, or no worker lives. */
    static Optional<String> of(Call call) throws IOException {
        return in(call.job().clusterStore());
    }

    static Optional<String> of(Job job) throws IOException {
        return in(job.cluster().map(any -> job.store()));
    }

    private static Optional<String> in(Optional<StoreSpec> shared) throws IOException {
        if (shared.isEmpty()) {
            return Optional.empty();
        }
        try (StateStore store = shared.get().reader()) {
            if (!store.hasWriter()) {
                return Optional.empty();
            }
            String names = new History(store)
                    .runs().stream()
                            .filter(run -> run.status() == JobStatus.RUNNING
                                    && !run.workers().isEmpty())
                            .map(run -> ": " + WorkerStatus.describe(run.workers()))
                            .collect(Collectors.joining());
            return Optional.of(shared.get().job() + " is running on other workers" + names);
        }
    }

    /** For an order, when no worker runs here. */
    public static void refuseOrder(Call call) throws IOException {
        Optional<String> where = of(call);
        if (where.isPresent()) {
            throw new IOException(where.get() + ". Give this command on any one of them");
        }
    }

    /** For a command that needs the job's state to itself. */
    public static void requireNone(Job job) throws IOException {
        Optional<String> where = of(job);
        if (where.isPresent()) {
            throw new JobAlreadyRunningException(
                    where.get() + ". This cannot be done meanwhile. First, on any one of them: bulkhead stop JOB");
        }
    }

    /** The same for a command that any worker of a streaming job could have carried out. */
    public static void requireNone(Job job, Call call) throws IOException {
        if (job.isEndless()) {
            refuseOrder(call);
        }
        requireNone(job);
    }

    /** The job has ended here, and the others are a moment behind. */
    static void awaitEnd(JobReport last, Call call) throws InterruptedException {
        try {
            Optional<StoreSpec> shared =
                    last.workers().isEmpty() ? Optional.empty() : call.job().clusterStore();
            if (shared.isPresent() && !awaitEnd(shared.get())) {
                call.log().warn("Other workers are still there, or have been started again. See bulkhead status.");
            }
        } catch (IOException | InvalidJobException unseen) {
            call.log()
                    .warn(
                            "Whether the other workers have ended too is not known, since the state store cannot be read here.");
        }
    }

    private static boolean awaitEnd(StoreSpec shared) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + FAREWELL.toNanos();
        try (StateStore store = shared.reader()) {
            while (store.hasWriter()) {
                if (System.nanoTime() - deadline > 0) {
                    return false;
                }
                Thread.sleep(GLANCE.toMillis());
            }
        }
        return true;
    }
}
