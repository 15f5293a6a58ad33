package dev.bulkhead.engine.trace;

import dev.bulkhead.model.TablePath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The traced rows of one slice, until that commits. One worker at a time uses it. */
public final class Trail {
    private record Taken(long emitted, long queued, long dequeued, long decoding) {}

    private record Decoded(Taken row, long decoded) {}

    private final Tracer tracer;
    private final Export export;
    private final TablePath table;
    private final long heldNanos;
    private final List<Taken> taken = new ArrayList<>();
    private final List<Decoded> decoded = new ArrayList<>();
    private long begunNanos = System.nanoTime();

    Trail(Tracer tracer, Export export, TablePath table, Duration held) {
        this.tracer = tracer;
        this.export = export;
        this.table = table;
        this.heldNanos = held.toNanos();
    }

    /**
     * The decoder has taken these rows.
     *
     * @param arrivalNanos asked only for a traced row. It gives nothing for a change from the backlog, which counts as queued since its commit */
    public void take(int rows, long committedMillis, Supplier<OptionalLong> arrivalNanos) {
        for (int picked = tracer.pick(rows); picked > 0; picked--) {
            long emitted = TimeUnit.MILLISECONDS.toNanos(committedMillis);
            long queued = arrivalNanos.get().stream()
                    .map(Tracer::sinceEpoch)
                    .findFirst()
                    .orElse(emitted);
            taken.add(new Taken(
                    emitted,
                    queued,
                    Math.max(queued, Tracer.sinceEpoch(begunNanos)),
                    Tracer.sinceEpoch(System.nanoTime())));
        }
    }

    /** The rows that it has taken so far are decoded. */
    public void decoded() {
        taken.forEach(row -> decoded.add(new Decoded(row, Tracer.sinceEpoch(System.nanoTime()))));
        taken.clear();
    }

    /** A piece is written, and only now do the next one's rows leave the queue. */
    public void written() {
        begunNanos = System.nanoTime();
    }

    public void committed() {
        for (Decoded each : decoded) {
            Taken row = each.row();
            export.add(RowTrace.of(
                    table.toString(),
                    Math.max(0, row.dequeued() - row.queued() - heldNanos),
                    row.emitted(),
                    row.queued(),
                    row.dequeued(),
                    row.decoding(),
                    each.decoded(),
                    Tracer.sinceEpoch(System.nanoTime())));
        }
        decoded.clear();
    }
}
