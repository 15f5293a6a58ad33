package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.schema.Shaper;
import dev.bulkhead.plugin.Position;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Tells when a table's structure can be compared with the source's catalog: once it has got every change from before the
 * catalog was seen to have another shape. Any thread may call it.
 */
public final class Settling {
    /** The catalog had this shape before the log reached the position. */
    record Sighting(String shape, Position before) {}

    private final Shaper shaper;
    private volatile String latest = "";
    private Optional<Sighting> sighting = Optional.empty();
    private Optional<BooleanSupplier> ticket = Optional.empty();

    Settling(Shaper shaper) {
        this.shaper = shaper;
    }

    void see(String shape) {
        latest = shape;
    }

    /** Whether the catalog was last seen to have a shape that the structure has not been compared with. */
    public boolean isOpen() {
        return shaper.current().filter(known -> !known.shape().equals(latest)).isPresent();
    }

    /** The catalog has had its latest shape since before this position. */
    public synchronized void expect(Position now) {
        if (sighting.filter(seen -> seen.shape().equals(latest)).isEmpty()) {
            sighting = Optional.of(new Sighting(latest, now));
            ticket = Optional.empty();
        }
    }

    /** The queue has been dealt every change up to here. */
    public synchronized void reach(Position dealt, ChangeQueue queue) {
        if (ticket.isEmpty()
                && sighting.filter(seen -> dealt.includes(seen.before())).isPresent()) {
            ticket = Optional.of(queue.ticket());
        }
    }

    synchronized boolean isDue() {
        return ticket.filter(BooleanSupplier::getAsBoolean).isPresent();
    }

    /** The comparison that is due. It is not due again before the next look at the source. */
    synchronized Optional<Sighting> take() {
        Optional<Sighting> due = sighting.filter(any -> isDue());
        due.ifPresent(any -> restart());
        return due;
    }

    /** Forgets what it waits for, and returns the shape that a structure which is read from now on is at least as new as. */
    synchronized String restart() {
        sighting = Optional.empty();
        ticket = Optional.empty();
        return latest;
    }
}
