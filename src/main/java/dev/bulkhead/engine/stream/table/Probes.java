package dev.bulkhead.engine.stream.table;

import java.time.Duration;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Spreads the probes of tables that fail together, which would otherwise take the processors from the healthy ones. */
public final class Probes {
    /** As often as tables are asked whether a probe is due. */
    private static final long SLOT_MILLIS = 250;

    private final NavigableMap<Long, Integer> booked = new TreeMap<>();

    /** Books the first of the least busy moments between two pauses from now. */
    synchronized Instant book(Instant now, Duration shortest, Duration longest) {
        booked.headMap(slot(now)).clear();
        Instant best = now.plus(shortest);
        for (Instant next = best;
                load(best) > 0 && !next.isAfter(now.plus(longest));
                next = next.plusMillis(SLOT_MILLIS)) {
            if (load(next) < load(best)) {
                best = next;
            }
        }
        booked.merge(slot(best), 1, Integer::sum);
        return best;
    }

    private int load(Instant time) {
        return booked.getOrDefault(slot(time), 0);
    }

    private static long slot(Instant time) {
        return time.toEpochMilli() / SLOT_MILLIS;
    }
}
