package dev.bulkhead.engine.stream.table;

import java.time.Duration;

/** How a table's slices have fared of late, and so how large the next may be, and whether it may share a transaction. */
final class Pace {
    private static final int FULL = 1 << 16;
    private static final long SLICE_NANOS = Duration.ofMillis(500).toNanos();

    /** A table that takes so many changes in that time is not slow, whatever it once was. */
    private static final int QUICK = 5000;

    private static final long SHORTEST_EXILE = Duration.ofSeconds(1).toNanos();
    private static final long LONGEST_EXILE = Duration.ofMinutes(5).toNanos();

    private volatile int mostChanges = FULL;
    private volatile boolean blocked;
    private volatile long exileNanos;
    private volatile long exileEnd = System.nanoTime();

    boolean isSlow() {
        return mostChanges < FULL;
    }

    /** Whether its last slice has met a lock or another fault that may pass. */
    boolean isBlocked() {
        return blocked;
    }

    /** Whether its slices may join convoys. */
    boolean isSociable() {
        return !isSlow() && !blocked && System.nanoTime() - exileEnd >= 0;
    }

    /** It has made a convoy fail. It stays away for a while, and for longer if that happens again soon. */
    void markTroublesome() {
        long now = System.nanoTime();
        long last = now - exileEnd < LONGEST_EXILE ? exileNanos : 0;
        exileNanos = Math.max(SHORTEST_EXILE, Math.min(LONGEST_EXILE, 2 * last));
        exileEnd = now + exileNanos;
    }

    void markSlow() {
        mostChanges = 1;
    }

    void markBlocked() {
        blocked = true;
    }

    /** A slow table's slices end in the middle of a transaction if need be, so that it never holds a worker for long. */
    long mostChanges() {
        return isSlow() ? mostChanges : Long.MAX_VALUE;
    }

    /** One worker at a time calls it. */
    void delivered(long changes, Duration took) {
        blocked = false;
        if (changes < mostChanges && took.toNanos() < SLICE_NANOS) {
            // It has caught up.
            mostChanges = FULL;
        } else if (isSlow() && changes > 0) {
            double fitting = (double) changes * SLICE_NANOS / Math.max(1, took.toNanos());

            mostChanges = (int) Math.max(1, Math.min(fitting > QUICK ? FULL : fitting, 8.0 * changes));
        }
    }
}
