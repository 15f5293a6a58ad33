package dev.bulkhead.engine.team;

import dev.bulkhead.engine.cluster.Cluster;
import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.run.Ending;
import dev.bulkhead.model.WorkerStatus;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** One worker's place among the others, as its users see it: who is there, and whether it is ready. Any thread may call it. */
final class Membership {

    /** How long a worker stays ready while the tables are dealt anew. */
    private static final Duration DEALING = Duration.ofMinutes(1);

    private final Cluster cluster;
    private final Ending ending;
    private final JobListener listener;

    private volatile List<WorkerStatus> workers;
    private volatile OptionalLong readyNanos = OptionalLong.empty();
    private volatile boolean wantsFresh;

    Membership(Cluster cluster, Ending ending, JobListener listener, boolean wantsFresh) {
        this.cluster = cluster;
        this.ending = ending;
        this.listener = listener;
        this.wantsFresh = wantsFresh;
        this.workers = alone();
    }

    private List<WorkerStatus> alone() {
        return List.of(new WorkerStatus(cluster.name(), WorkerStatus.Role.JOINING));
    }

    void began(Term term) {
        List<WorkerStatus> roles = term.deal().roles();
        if (!roles.equals(workers)) {
            workers = roles;
            listener.workersChanged(roles);
        }
        if (wantsFresh && !term.deal().isFresh()) {
            listener.warn(
                    "--fresh is ignored, since the job is at work on other workers. To start anew, stop it first: bulkhead stop JOB");
        }
        wantsFresh = false;
    }

    /** It has left the group, and will try again. */
    void left() {
        workers = alone();
        readyNanos = OptionalLong.empty();
    }

    List<WorkerStatus> workers() {
        return workers;
    }

    /** Also called a few times a second, by which it knows when it was last ready in earnest. */
    boolean isReady(boolean atWork) {
        if (ending.isOver() || (ending.isBroken() && !ending.isAdjourned())) {
            return false;
        }
        long now = System.nanoTime();
        if (atWork
                || cluster.lacksWorkers()
                || cluster.latest()
                        .filter(term -> !term.works() && term.isSeated())
                        .isPresent()) {
            readyNanos = OptionalLong.of(now);
        }
        return readyNanos.stream().anyMatch(then -> now - then < DEALING.toNanos());
    }
}
