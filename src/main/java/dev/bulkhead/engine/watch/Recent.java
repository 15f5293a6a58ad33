package dev.bulkhead.engine.watch;

import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TablePath;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Remembers what a job has been doing. Any thread may call it. */
public final class Recent {
    public static final Duration WINDOW = Duration.ofSeconds(10);
    private static final Duration STEP = Duration.ofSeconds(2);
    private static final int MOMENTS = 1800;

    private record Timed(Instant time, Sample sample) {}

    private final Deque<Timed> samples = new ArrayDeque<>();
    private final Deque<Moment> moments = new ArrayDeque<>();
    private final Clock clock;
    private long rows;
    private Instant counted = Instant.MIN;

    public Recent(Clock clock) {
        this.clock = clock;
    }

    /** Called some twenty times a second. The report and the committed rows are asked for far less often. */
    public void note(Optional<Sample> sample, Supplier<JobReport> report, LongSupplier committed) {
        Instant now = clock.instant();
        if (add(now, sample)) {
            count(now, committed.getAsLong(), report.get().lag());
        }
    }

    private synchronized boolean add(Instant now, Optional<Sample> sample) {
        sample.ifPresent(present -> samples.add(new Timed(now, present)));
        while (!samples.isEmpty()
                && Duration.between(samples.getFirst().time(), now).abs().compareTo(WINDOW) > 0) {
            samples.removeFirst();
        }
        return moments.isEmpty() || Duration.between(counted, now).abs().compareTo(STEP) >= 0;
    }

    private synchronized void count(Instant now, long committed, Duration lag) {
        double rate = moments.isEmpty()
                ? 0
                : (committed - rows)
                        * 1000.0
                        / Duration.between(counted, now).abs().toMillis();
        moments.add(new Moment(now, rate, lag));
        if (moments.size() > MOMENTS) {
            moments.removeFirst();
        }
        rows = committed;
        counted = now;
    }

    /** Of one table, or of the whole job. */
    public Activity activity(Optional<TablePath> table) {
        List<Sample> window = window();
        return table.map(path -> Activity.ofTable(window, path)).orElseGet(() -> Activity.ofJob(window));
    }

    private synchronized List<Sample> window() {
        return samples.stream().map(Timed::sample).toList();
    }

    /** The last hour, the oldest first. */
    public synchronized List<Moment> moments() {
        return List.copyOf(moments);
    }
}
