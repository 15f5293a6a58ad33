package dev.bulkhead.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Step;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/**
 * Stands in for the death of a process at a fail point. Every later point fails as well, so nothing durable follows,
 * and the sink is left as {@code kill -9} would leave it.
 */
public final class Crash implements FailPoints {
    private final Predicate<Point> when;
    private boolean happened;

    public Crash(Predicate<Point> when) {
        this.when = when;
    }

    /** Just after the step's {@code nth} time, counted from 1. */
    public static Crash after(Step step, int nth) {
        AtomicInteger seen = new AtomicInteger();
        return new Crash(point -> point.equals(new Point(step, true)) && seen.incrementAndGet() == nth);
    }

    /** Runs the job into this crash, and leaves it without fail points. */
    public void end(TestJob job) {
        job.failingAt(this).run();
        job.failingAt(FailPoints.NONE);
        assertThat(hasHappened()).as("crashed").isTrue();
    }

    public synchronized boolean hasHappened() {
        return happened;
    }

    @Override
    public synchronized void reach(Point point) {
        happened = happened || when.test(point);
        if (happened) {
            throw new AssertionError("crashed on purpose");
        }
    }
}
