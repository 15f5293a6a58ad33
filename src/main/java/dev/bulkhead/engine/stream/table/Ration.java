package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.engine.work.Throttle;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.ChangeDecoder;

/**
 * One slice's share of {@code read_limit}. A slice is cut where that is spent, so that it waits before it opens a transaction.
 * A probe is not: the cut may be what its table failed of. It pays only once it has succeeded, so that a table which stays in
 * quarantine takes nothing from the others.
 */
final class Ration {

    private final Throttle throttle;
    private final Attempt attempt;
    private final Runnable acknowledge;
    private final boolean probes;
    private long changes;
    private long bytes;
    private long paidChanges;
    private long paidBytes;

    Ration(Workplace place, TableStream table, Attempt attempt) {
        this.throttle = place.throttle();
        this.attempt = attempt;
        this.acknowledge = () -> place.checkpoints().acknowledge(table);
        this.probes = table.state() == TableState.QUARANTINED;
    }

    void take(int changeBytes) {
        changes++;
        bytes += changeBytes;
    }

    /** Counts what the decoder has made of the changes, in their place. */
    void recount(ChangeDecoder decoder) {
        ChangeDecoder.Amount given = decoder.given(new ChangeDecoder.Amount(changes, bytes));
        changes = given.rows();
        bytes = given.bytes();
    }

    long rows() {
        return changes;
    }

    boolean isSpent() {
        return throttle.fillsTurn(changes, bytes);
    }

    /** Whether the slice ends here, even within a transaction. */
    boolean isCut() {
        return !probes && isSpent();
    }

    /** Returns when what was taken may be written. */
    void await() throws Attempt.Stopped, InterruptedException {
        if (!probes) {
            throttle.await(changes - paidChanges, bytes - paidBytes, attempt, acknowledge);
            paidChanges = changes;
            paidBytes = bytes;
        }
    }

    /** The slice has committed. */
    void settle() {
        throttle.book(changes - paidChanges, bytes - paidBytes);
    }
}
