package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.schedule.Lane;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.plugin.Sink;
import java.util.ArrayList;
import java.util.List;

/** Gathers the slices that are due at the same time into convoys. */
public final class Convoys {
    /** Keeps a transaction's locks few, and its first rider from waiting long. */
    private static final int MOST_RIDERS = 64;

    private final Workplace place;
    private final Sink sink;
    private List<Rider> waiting = new ArrayList<>();

    public Convoys(Workplace place, Sink sink) {
        this.place = place;
        this.sink = sink;
    }

    /** It leaves when it is full, or when the slices that wait for a worker now have had their turn. */
    synchronized void board(Rider rider) {
        waiting.add(rider);
        if (waiting.size() == MOST_RIDERS) {
            hurry(take());
        } else if (waiting.size() == 1) {
            place.scheduler().submit(Lane.CHANGES, () -> send(take()));
        }
    }

    private synchronized List<Rider> take() {
        List<Rider> riders = waiting;
        waiting = new ArrayList<>();
        return riders;
    }

    private void hurry(List<Rider> riders) {
        place.scheduler().submitFirst(() -> send(riders));
    }

    private void send(List<Rider> riders) {
        if (place.isHalted()) {
            riders.forEach(rider -> rider.slice().end());
        } else if (!riders.isEmpty()) {
            Convoy convoy = new Convoy(place, sink, riders);
            place.routes().convey(convoy, () -> convoy.disband(this::hurry));
        }
    }
}
