package dev.bulkhead.engine.table;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.schedule.Scheduler;
import dev.bulkhead.model.Phase;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Takes workers away from slow tables. A table is postponed once: its unit is undone, and from then on its work comes
 * last and starts with small batches. So little is wasted when everything is slow, as on a thin link.
 */
public final class Watchdog {

    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final double SLOW_BYTES_PER_SECOND = 256 << 10;

    private final Copier copier;
    private final Scheduler scheduler;
    private final Duration patience;
    private final BiConsumer<Unit, Fault> writeOff;
    private final Set<Attempt> replaced = new HashSet<>();

    /** {@code writeOff} ends a table, or the job, without the worker that should have done so. */
    public Watchdog(Copier copier, Scheduler scheduler, Duration checkpointTimeout, BiConsumer<Unit, Fault> writeOff) {
        this.copier = copier;
        this.scheduler = scheduler;
        this.patience = Collections.min(List.of(PATIENCE, checkpointTimeout.dividedBy(2)));
        this.writeOff = writeOff;
    }

    /** Called a few times a second, by one thread. */
    public void sweep() {
        List.copyOf(copier.running()).forEach(this::insist);
        replaced.retainAll(copier.running());
        List<Attempt> slow = copier.running().stream().filter(this::isSlow).toList();
        boolean inTheWay = 2 * slow.size() >= scheduler.size() && scheduler.othersWait();
        // One that is still at its first batch may be moving, and needs smaller batches to show it in time.
        List<Attempt> postponed = slow.stream()
                .filter(attempt -> !attempt.table().isSlow() && (inTheWay || attempt.bytesPerSecond() == 0))
                .toList();
        postponed.forEach(attempt -> attempt.table().markSlow());
        postponed.forEach(attempt -> attempt.interrupt(Interruption.POSTPONE));
    }

    /** Repeats an interruption, and does without a worker whose driver ignores it. */
    private void insist(Attempt attempt) {
        Interruption earlier = attempt.interruption();
        if (earlier != null) {
            attempt.interrupt(earlier);
        }
        if (attempt.hasIgnored(PATIENCE)) {
            if (replaced.add(attempt)) {
                scheduler.replaceWorker(attempt.worker());
            }
            if (attempt.isOverdue()) {
                copier.running().remove(attempt);
                writeOff.accept(attempt.unit(), copier.overdue(attempt));
            }
        }
    }

    private boolean isSlow(Attempt attempt) {
        return attempt.isWatched()
                && attempt.phase() != Phase.CHECKPOINT
                && attempt.age().compareTo(patience) > 0
                && attempt.bytesPerSecond() < SLOW_BYTES_PER_SECOND;
    }
}
