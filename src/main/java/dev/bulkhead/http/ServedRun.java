package dev.bulkhead.http;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.job.Job;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.routing.JobRunner;
import dev.bulkhead.routing.hook.Additions;
import dev.bulkhead.state.EndpointFile;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run that holds its state folder and serves its endpoint, so that the commands of any process find, steer and stop it. */
public final class ServedRun implements AutoCloseable {

    private final StateFolder state;
    private final JobRunner runner;
    private @Nullable Endpoint endpoint;

    private ServedRun(StateFolder state, JobRunner runner) {
        this.state = state;
        this.runner = runner;
    }

    /**
     * Readies the run, which the caller then starts. Throws an {@link InvalidJobException} for a mistake in the job's routes,
     * and a {@link JobAlreadyRunningException}.
     */
    public static ServedRun open(Job job, Request request, JobListener listener) throws IOException {
        Additions.check(job);
        StateFolder state = StateFolder.hold(job.stateDir());
        AutoCloseable opened = state;
        try {
            ServedRun run = new ServedRun(state, new JobRunner(job, request, state, listener, FailPoints.NONE));
            opened = run;
            if (job.http().isPresent()) {
                run.endpoint = Endpoint.open(job.http().get(), run.runner);
            }
            state.announce(run.endpoint());
            return run;
        } catch (IOException | RuntimeException | Error failure) {
            try {
                opened.close();
            } catch (Exception too) {
                failure.addSuppressed(too);
            }
            throw failure;
        }
    }

    public JobRunner runner() {
        return runner;
    }

    /** Empty for a job that serves no HTTP. */
    public Optional<EndpointFile> endpoint() {
        return Optional.ofNullable(endpoint).map(Endpoint::file);
    }

    /** Runs the action once if {@code bulkhead stop} asks. */
    public void onStopRequest(Runnable action) {
        state.onStopRequest(action);
    }

    /** Gives the order to the tables that match, as the commands do. */
    public void order(Control.Order order, List<String> names) throws Rejection, Control.Unable, InterruptedException {
        var unused = new Orders(runner.control()).toMatching(order, names);
    }

    @Override
    public void close() throws IOException {
        try (state) {
            if (endpoint != null) {
                endpoint.close();
            }
        }
    }
}
