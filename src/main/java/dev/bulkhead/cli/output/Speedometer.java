package dev.bulkhead.cli.output;

import dev.bulkhead.engine.event.Progress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Turns a job's progress, read now and then, into a pace. */
public final class Speedometer {

    /** {@code left} is empty until there is enough to go by. */
    public record Pace(Progress progress, long rowsPerSecond, Optional<Duration> left) {}

    private record Sample(Duration at, Progress progress) {}

    private static final Duration WINDOW = Duration.ofSeconds(10);

    private final Deque<Sample> recent = new ArrayDeque<>();

    /** The pace over the last few seconds, so that it follows a change from many small tables to a large one. */
    public Pace read(Duration elapsed, Progress now) {
        while (recent.size() > 1 && elapsed.minus(recent.getFirst().at()).compareTo(WINDOW) > 0) {
            recent.removeFirst();
        }
        // Tables that are not known yet will come with the rows of earlier runs.
        recent.removeIf(sample -> sample.progress().total() == 0);
        recent.addLast(new Sample(elapsed, now));
        Sample then = recent.getFirst();
        double seconds = Math.max(1, elapsed.minus(then.at()).toMillis()) / 1000.0;
        double gained = now.fraction() - then.progress().fraction();
        return new Pace(
                now,
                Math.max(0, Math.round((now.rows() - then.progress().rows()) / seconds)),
                gained > 1e-6 && seconds >= 0.5
                        ? Optional.of(Duration.ofSeconds(
                                (long) Math.ceil(Math.max(0, 1 - now.fraction()) * seconds / gained)))
                        : Optional.empty());
    }
}
