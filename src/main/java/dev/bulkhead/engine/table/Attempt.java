package dev.bulkhead.engine.table;

import dev.bulkhead.model.Phase;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.TableWriter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One worker's try at a unit: what it is doing, how fast, and the means to stop it. */
final class Attempt implements AutoCloseable {

    /** Thrown between two steps of an attempt that has been interrupted. */
    static final class Stopped extends Exception {
        private static final long serialVersionUID = 1L;
    }

    private final Unit unit;
    private final Thread worker = Thread.currentThread();
    private final long startNanos = System.nanoTime();
    private volatile Phase phase = Phase.SOURCE_INIT;
    private volatile boolean watched;
    private volatile @Nullable Interruption interruption;
    private volatile @Nullable TableReader reader;
    private volatile @Nullable TableWriter writer;
    private volatile Duration ageWhenInterrupted = Duration.ZERO;
    private volatile boolean overdue;
    private final AtomicLong bytes = new AtomicLong();

    Attempt(Unit unit) {
        this.unit = unit;
    }

    Thread worker() {
        return worker;
    }

    Unit unit() {
        return unit;
    }

    TableRun table() {
        return unit.table();
    }

    Phase phase() {
        return phase;
    }

    /** Goes on to a step that has to show progress. */
    void enter(Phase next) throws Stopped {
        step(next, true);
    }

    /** Goes on to a step that is one long statement by nature, such as building an index. */
    void enterUnwatched(Phase next) throws Stopped {
        step(next, false);
    }

    private void step(Phase next, boolean watch) throws Stopped {
        if (interruption != null) {
            throw new Stopped();
        }
        phase = next;
        watched = watch;
    }

    boolean isWatched() {
        return watched;
    }

    TableReader hold(TableReader opened) {
        reader = opened;
        return opened;
    }

    TableWriter hold(TableWriter opened) {
        writer = opened;
        return opened;
    }

    void moved(int count) {
        bytes.addAndGet(count);
    }

    Duration age() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    double bytesPerSecond() {
        return bytes.get() * 1e9 / Math.max(1, System.nanoTime() - startNanos);
    }

    @Nullable
    Interruption interruption() {
        return interruption;
    }

    /** Whether it was interrupted at least so long ago. */
    boolean hasIgnored(Duration patience) {
        return interruption != null && age().minus(ageWhenInterrupted).compareTo(patience) > 0;
    }

    boolean isOverdue() {
        return overdue;
    }

    /** The first reason stands. It may be repeated, since a cancel that falls between two statements has no effect. */
    void interrupt(Interruption reason) {
        synchronized (this) {
            if (interruption == null) {
                ageWhenInterrupted = age();
                interruption = reason;
            }
            overdue = overdue || reason == Interruption.OVERDUE;
        }
        TableReader reading = reader;
        TableWriter writing = writer;
        if (phase.atSource() && reading != null) {
            reading.cancel();
        } else if (writing != null && (phase != Phase.CHECKPOINT || reason == Interruption.OVERDUE)) {
            // Cutting a commit short leaves its outcome unknown, which is worth it only when it hangs.
            writing.cancel();
        }
    }

    /** Gives the reader's connection and locks back, before the sink's long steps. */
    void releaseReader() {
        TableReader open = reader;
        reader = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {
        watched = false;
        TableWriter open = writer;
        writer = null;
        try (open) {
            releaseReader();
        }
    }
}
