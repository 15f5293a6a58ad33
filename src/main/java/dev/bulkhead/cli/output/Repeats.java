package dev.bulkhead.cli.output;

import dev.bulkhead.model.TablePath;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a warning from being shown over and over, and lets it through again once it has had its hour. */
public final class Repeats {
    private static final Duration QUIET = Duration.ofHours(1);
    private static final int REMEMBERED = 50_000;

    private record Warning(@Nullable TablePath table, String message) {}

    private final Supplier<Instant> clock;
    private final Map<Warning, Instant> shown = new LinkedHashMap<>();

    public Repeats(Supplier<Instant> clock) {
        this.clock = clock;
    }

    public synchronized boolean isNews(@Nullable TablePath table, String message) {
        Instant now = clock.get();
        Instant forgotten = now.minus(QUIET);
        Iterator<Instant> oldest = shown.values().iterator();
        while (oldest.hasNext() && (oldest.next().isBefore(forgotten) || shown.size() > REMEMBERED)) {
            oldest.remove();
        }
        return shown.putIfAbsent(new Warning(table, message), now) == null;
    }
}
