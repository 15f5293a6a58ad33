package dev.bulkhead.engine.table;

import dev.bulkhead.engine.schedule.Scheduler;
import dev.bulkhead.model.Phase;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Takes workers away from slow tables. A table is postponed once: its unit is undone, and from then on its work comes
 * last and starts with small batches. So little is wasted when everything is slow, as on a thin link.
 */
public final class SlowTables {

    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final double SLOW_BYTES_PER_SECOND = 256 << 10;

    private final Scheduler scheduler;
    private final Duration patience;
    private final Set<Attempt> running = ConcurrentHashMap.newKeySet();

    public SlowTables(Scheduler scheduler, Duration checkpointTimeout) {
        this.patience = Collections.min(List.of(PATIENCE, checkpointTimeout.dividedBy(2)));
        this.scheduler = scheduler;
    }

    void add(Attempt attempt) {
        running.add(attempt);
    }

    void remove(Attempt attempt) {
        running.remove(attempt);
    }

    /** Called a few times a second. */
    public void sweep() {
        for (Attempt attempt : running) {
            Interruption earlier = attempt.interruption();
            if (earlier != null) {
                attempt.interrupt(earlier);
            }
        }
        List<Attempt> slow = running.stream().filter(this::isSlow).toList();
        boolean inTheWay = 2 * slow.size() >= scheduler.size() && scheduler.othersWait();
        // One that is still at its first batch may be moving, and needs smaller batches to show it in time.
        List<Attempt> postponed = slow.stream()
                .filter(attempt -> !attempt.table().isSlow() && (inTheWay || attempt.bytesPerSecond() == 0))
                .toList();
        postponed.forEach(attempt -> attempt.table().markSlow());
        postponed.forEach(attempt -> attempt.interrupt(Interruption.POSTPONE));
    }

    private boolean isSlow(Attempt attempt) {
        return attempt.isWatched()
                && attempt.phase() != Phase.CHECKPOINT
                && attempt.age().compareTo(patience) > 0
                && attempt.bytesPerSecond() < SLOW_BYTES_PER_SECOND;
    }
}
