package dev.bulkhead.engine.trace;

import dev.bulkhead.job.Job;
import dev.bulkhead.job.TraceSpec;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Warnings;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ThreadLocalRandom;

/** Picks the rows that are traced. Its callers' times are those of {@link System#nanoTime}. */
public final class Tracer implements AutoCloseable {
    private final TraceSpec spec;
    private final Export export;

    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<Budget> budgets = ThreadLocal.withInitial(Budget::new);

    public Tracer(Job job, TraceSpec spec, Warnings warnings) {
        this.spec = spec;
        this.export = new Export(job, spec, warnings);
    }

    /** A batch of a copy passes through one worker, with no queue and no decoding. */
    public void copied(TablePath table, int rows, long begunNanos, long readNanos) {
        for (int picked = pick(rows); picked > 0; picked--) {
            long read = sinceEpoch(readNanos);
            export.add(RowTrace.of(
                    table.toString(),
                    0,
                    sinceEpoch(begunNanos),
                    read,
                    read,
                    read,
                    read,
                    sinceEpoch(System.nanoTime())));
        }
    }

    /**
     * Begins the trail of a slice.
     *
     * @param held the time for which the slice was kept back on purpose, as far as that concerns its first changes */
    public Trail follow(TablePath table, Duration held) {
        return new Trail(this, export, table, held);
    }

    /** How many of the next rows the calling worker traces. */
    int pick(int rows) {
        int wanted =
                (int) (rows * spec.sampleRate() + ThreadLocalRandom.current().nextDouble());
        return wanted == 0 ? 0 : budgets.get().take(wanted);
    }

    static long sinceEpoch(long nanoTime) {
        return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) - (System.nanoTime() - nanoTime);
    }

    @Override
    public void close() {
        export.close();
    }

    /** It fills steadily, and holds a quarter of a second's worth, so that no second's first batch takes all. */
    private final class Budget {
        private final double most = Math.max(1, spec.budget() / 4.0);
        private double left = most;
        private long filledNanos = System.nanoTime();

        int take(int wanted) {
            long now = System.nanoTime();
            left = Math.min(most, left + (now - filledNanos) / 1e9 * spec.budget());
            filledNanos = now;
            int taken = Math.min(wanted, (int) left);
            left -= taken;
            return taken;
        }
    }
}
