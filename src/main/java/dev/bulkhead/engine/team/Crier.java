package dev.bulkhead.engine.team;

import dev.bulkhead.engine.cluster.Condition;
import dev.bulkhead.engine.cluster.Standings;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.engine.run.Reports;
import dev.bulkhead.engine.run.Try;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Tells the other workers how this one's tables stand, and its own users how all do. Any thread may call it. */
final class Crier {

    private static final Duration BETWEEN_BULLETINS = Duration.ofMillis(450);

    private final Standings standings;
    private final Duration interval;

    private volatile long failures;
    private long toldNanos = System.nanoTime();
    private long shownNanos = System.nanoTime();
    private long shownVersion;
    private int shownFailures;

    /** @param interval how often the reports are written anew, unless a table has failed or healed */
    Crier(Standings standings, Duration interval) {
        this.standings = standings;
        this.interval = interval;
    }

    void countFailures(long failed) {
        failures = failed;
    }

    /** Whether it is time for the next bulletin. One thread calls it. */
    boolean isDue() {
        long now = System.nanoTime();
        boolean due = now - toldNanos > BETWEEN_BULLETINS.toNanos();
        toldNanos = due ? now : toldNanos;
        return due;
    }

    synchronized void tell(Shift at) {
        Progress progress = at.own().progress();
        Condition condition = new Condition(
                progress,
                Math.min(failures, progress.failed()),
                progress.total() == 0 || at.own().isDown());
        standings.tell(at.term(), at.own().statuses(), condition);
    }

    /** Brings the reports up to date with what the others have told. One thread calls it. */
    void show(Reports reports, Optional<Shift> shift) throws IOException {
        long now = System.nanoTime();
        long version = standings.version();
        int failed = standings.condition().progress().failed();
        if (version != shownVersion && (failed != shownFailures || now - shownNanos > interval.toNanos())) {
            shownVersion = version;
            shownNanos = now;
            reports.refresh(shift.map(Shift::own).map(Try::statuses).orElse(List.of()));
            shownFailures = failed;
        }
    }
}
