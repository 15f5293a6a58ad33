package dev.bulkhead.engine.team;

import dev.bulkhead.engine.cluster.Term;
import java.time.Duration;
import java.util.Optional;

/**
 * Notices that this worker does not get out of a term that is over. The group counts it as alive, so the next term would wait
 * for it for ever. One thread at a time calls it.
 */
final class Overstay {
    private final Duration limit;
    private String watched = "";
    private long sinceNanos;
    private boolean noticed;

    Overstay(Duration limit) {
        this.limit = limit;
    }

    Duration limit() {
        return limit;
    }

    /**
     * Called a few times a second, and says so once for a term. At the job's end no term is waiting, so publishing and
     * finishing the sink may take their time.
     *
     * @param broken whether this worker has met a shared failure
     */
    boolean isNoticed(Optional<Term> served, boolean broken) {
        Optional<Term> over = served.filter(term -> term.isOver() && !term.hasParted(term.self()))
                .filter(term -> broken || term.wasLeft() || !term.isSeated());
        if (over.isEmpty()) {
            return false;
        }
        if (!over.get().id().equals(watched)) {
            watched = over.get().id();
            sinceNanos = System.nanoTime();
            noticed = false;
        }
        boolean due = !noticed && System.nanoTime() - sinceNanos > limit.toNanos();
        noticed |= due;
        return due;
    }
}
