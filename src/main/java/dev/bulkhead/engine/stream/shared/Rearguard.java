package dev.bulkhead.engine.stream.shared;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.stream.feed.JobTracker;
import dev.bulkhead.engine.stream.feed.Outset;
import dev.bulkhead.engine.stream.notes.ShareNote;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Step;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Moves a shared job's position on to the least of those that its workers have recorded. It has a thread of its own, since a sink
 * may keep the reader of these notes waiting for another worker's commit.
 */
final class Rearguard {
    /** How long the try's end waits for its last position. */
    private static final Duration FAREWELL = Duration.ofMillis(500);

    private final Outset outset;
    private final JobTracker job;
    private final int workers;
    private final List<Long> starts;
    private final Map<Integer, Long> offsets = new ConcurrentHashMap<>();
    private final Semaphore prompts = new Semaphore(0);
    private final Thread thread;
    private volatile boolean closed;
    private Position recorded;

    /** The partitions have nothing of this term before the offsets. */
    Rearguard(Term term, Outset outset, List<Long> starts, Consumer<Throwable> onFailure) {
        this.outset = outset;
        this.job = new JobTracker(outset);
        this.workers = term.deal().workers().size();
        this.recorded = outset.from();
        this.starts = starts;
        thread = Daemon.thread("bulkhead-rearguard", () -> attend(onFailure));
    }

    /** Up to where each partition's changes will not be read again. */
    Map<Integer, Long> offsets() {
        return offsets;
    }

    void start() {
        thread.start();
    }

    /** Has it look at the workers' notes soon. */
    void prompt() {
        prompts.release();
    }

    private void attend(Consumer<Throwable> onFailure) {
        try {
            for (boolean last = false; !last; ) {
                prompts.acquireUninterruptibly();
                int unused = prompts.drainPermits();
                last = closed;
                advance();
            }
        } catch (RuntimeException | Error failure) {
            onFailure.accept(failure);
        }
    }

    /** A journal that is locked for now is left for the next time. */
    private void advance() throws Fault.Shared {
        Side sink = Side.sink(outset.job());
        try {
            record(ShareNote.among(outset.journal().published(ShareNote.ALL)));
        } catch (Exception error) {
            if (error instanceof Fault.Shared || !sink.diagnose(error).blocked()) {
                throw sink.shared(error);
            }
        }
        long unused = job.follow();
    }

    private void record(List<ShareNote> shares) throws Exception {
        // A worker that has recorded nothing is still where the term began.
        if (shares.size() < workers) {
            return;
        }
        List<Position> safe = shares.stream()
                .map(share -> outset.log().position(share.position()))
                .toList();
        Position least = safe.stream()
                .reduce((one, other) -> other.includes(one) ? one : other)
                .orElseThrow();
        if (!least.text().equals(recorded.text())
                && least.includes(recorded)
                && safe.stream().allMatch(position -> position.includes(least))) {
            Position read = JobTracker.furthest(
                    shares.stream().map(share -> outset.log().position(share.read())));
            Edit requiring = Edit.requiring(shares.stream().map(ShareNote::key).toList());
            outset.journal().write(Step.CHECKPOINT, job.edit(least, read).and(requiring));
            job.written(least);
            recorded = least;
            // The write has shown that all these offsets are of this term, and not of one that has replaced it.
            IntStream.range(0, starts.size())
                    .forEach(partition -> offsets.putIfAbsent(partition, starts.get(partition)));
            shares.forEach(share -> offsets.merge(share.partition(), share.offset(), Math::max));
        }
    }

    void close() {
        closed = true;
        prompt();
        try {
            thread.join(FAREWELL.toMillis());
        } catch (InterruptedException hurried) {
            Thread.currentThread().interrupt();
        }
    }
}
