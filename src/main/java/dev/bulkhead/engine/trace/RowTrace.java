package dev.bulkhead.engine.trace;

import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/**
 * One row's way. It holds none of the row's values.
 *
 * @param stamps for each {@link Point}, in nanoseconds since 1970
 * @param blockedNanos how much of its time in the queue it waited behind other work
 */
public record RowTrace(String table, List<Long> stamps, long blockedNanos) {

    public enum Point {
        SOURCE_EMIT,
        QUEUE_IN,
        QUEUE_OUT,
        TRANSFORM_IN,
        TRANSFORM_OUT,
        SINK_WRITE_DONE;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The stretches between the points. */
    public enum Leg {
        READ(Point.SOURCE_EMIT, Point.QUEUE_IN),
        QUEUE(Point.QUEUE_IN, Point.QUEUE_OUT),
        TRANSFORM(Point.QUEUE_OUT, Point.TRANSFORM_OUT),
        WRITE(Point.TRANSFORM_OUT, Point.SINK_WRITE_DONE);

        private final Point from;
        private final Point to;

        Leg(Point from, Point to) {
            this.from = from;
            this.to = to;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** No stamp comes after the next, whatever the source's clock says. */
    static RowTrace of(String table, long blockedNanos, long... stamps) {
        for (int at = stamps.length - 2; at >= 0; at--) {
            stamps[at] = Math.min(stamps[at], stamps[at + 1]);
        }
        return new RowTrace(table, LongStream.of(stamps).boxed().toList(), blockedNanos);
    }

    @SuppressWarnings("EnumOrdinal")
    long at(Point point) {
        return stamps.get(point.ordinal());
    }

    long nanos(Leg leg) {
        return at(leg.to) - at(leg.from);
    }

    long nanos() {
        return at(Point.SINK_WRITE_DONE) - at(Point.SOURCE_EMIT);
    }

    /** A row that waits behind others waits for their stages, and not for the queue. */
    long ownNanos(Leg leg) {
        return Math.max(0, nanos(leg) - (leg == Leg.QUEUE ? blockedNanos : 0));
    }
}
