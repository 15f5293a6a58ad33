package dev.bulkhead.engine.team;

import dev.bulkhead.engine.cluster.Cluster;
import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.run.Chronicle;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.state.History;
import dev.bulkhead.state.RunRecorder;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A cluster's one entry for as long as any of its workers is there. Each leader goes on with it, and the last one out ends it. */
final class SharedChronicle implements Chronicle {

    private static final Duration BETWEEN_VISITS = Duration.ofSeconds(5);

    private final StateStore store;
    private final int keptRuns;
    private final Instant began;
    private final Cluster cluster;
    private final CountDownLatch left = new CountDownLatch(1);

    private Optional<RunRecorder> recorder = Optional.empty();

    /** A term holds all of its tables, and a worker that follows from then on records no other. */
    private WeakReference<Term> recorded = new WeakReference<>(null);

    private volatile boolean tellsEnd;
    private volatile boolean leftOthers;

    SharedChronicle(StateStore store, int keptRuns, Instant began, Cluster cluster) {
        this.store = store;
        this.keptRuns = keptRuns;
        this.began = began;
        this.cluster = cluster;
    }

    /** Stays connected to the store, by which commands on any machine know that a worker lives. */
    @Override
    public void begin(JobReport report) {
        try {
            do {
                visit();
            } while (!left.await(BETWEEN_VISITS.toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
    }

    private void visit() {
        try {
            boolean unused = store.hasWriter();
        } catch (IOException away) {
            // The leader's next write reports it.
        }
    }

    @Override
    public void open(JobReport report) throws IOException {
        record(report);
    }

    @Override
    public synchronized void record(JobReport report) throws IOException {
        if (left.getCount() == 0) {
            if (tellsEnd) {
                takePen().record(report);
            }
            return;
        }
        Optional<Term> led = cluster.latest().filter(term -> term.leads() && !term.isOver() && term.isSeated());
        if (led.isEmpty() || !cluster.standings().isWhole()) {
            return;
        }
        if (recorder.isEmpty() || !led.get().equals(recorded.get())) {
            recorder = Optional.of(takePen());
            recorded = new WeakReference<>(led.get());
        }
        try {
            recorder.get().record(report);
        } catch (RunRecorder.Superseded late) {
            // One of the two was frozen. If this one still leads next time, it was the other.
            recorder = Optional.empty();
        }
    }

    private RunRecorder takePen() {
        return RunRecorder.shared(
                store, keptRuns, began, cluster.gathering().orElseGet(() -> Digest.of(cluster.name() + began)));
    }

    /** This worker goes, and whether the job's end is for it to tell is clear. */
    void leave(boolean telling) {
        tellsEnd = telling;
        left.countDown();
    }

    /** Returns whether it is the last one out of a job whose end nobody has told. Without the store, a leader takes it that it is. */
    boolean resign(boolean led) {
        try {
            leftOthers = store.resign();
            Optional<String> gathering = cluster.gathering();
            return !leftOthers && (gathering.isEmpty() || !new History(store).hasEnded(gathering.get()));
        } catch (IOException away) {
            return led;
        }
    }

    boolean hasLeftOthers() {
        return leftOthers;
    }

    boolean tellsEnd() {
        return tellsEnd;
    }
}
