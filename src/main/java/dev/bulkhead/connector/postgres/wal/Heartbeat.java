package dev.bulkhead.connector.postgres.wal;

import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.Refusal;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What goes on beside a reader, whatever its handler does. Each second the server gets a status and is asked for an answer. The
 * answer does not say where its log ends, so that is asked on an ordinary connection.
 */
public final class Heartbeat {
    /** From which the server counts its time. */
    static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");

    /** A segment of the log, as servers are usually set up. */
    private static final long WORTH_FREEING_BYTES = 16 << 20;

    private static final Duration FAREWELL = Duration.ofSeconds(2);

    private final WalStream stream;
    private final Slot slot;
    private final ScheduledExecutorService threads =
            Executors.newScheduledThreadPool(2, Daemon.factory("bulkhead-log-heartbeat"));
    private final AtomicLong confirmed = new AtomicLong();
    private volatile long received;
    private volatile boolean trusted;
    private volatile boolean caughtUp;
    private volatile Sighting sighting;
    private volatile long idleAt = System.nanoTime();

    public Heartbeat(WalStream stream, Slot slot) throws SQLException {
        this.stream = stream;
        this.slot = slot;
        this.sighting = Sighting.of(slot);
    }

    public void start() {
        Future<?> unusedBeat = threads.scheduleWithFixedDelay(() -> report(true), 0, 1, TimeUnit.SECONDS);
        Future<?> unusedLook = threads.scheduleWithFixedDelay(this::look, 500, 1000, TimeUnit.MILLISECONDS);
    }

    public void received(long lsn) {
        received = lsn;
    }

    public void confirm(long lsn) {
        confirmed.accumulateAndGet(lsn, Math::max);
    }

    /**
     * The reader is back at the job's position, which an earlier one may not have lived to confirm. Until now nothing is
     * confirmed, which would discard the signs that the log is not the one that was read before.
     */
    public void trust(long lsn) {
        confirm(lsn);
        trusted = true;
    }

    public boolean isCurrent(long lsn) {
        Sighting last = sighting;
        boolean current = last.isFresh() && last.end().isReadAt(lsn);
        if (current) {
            caughtUp = true;
        }
        return current;
    }

    public long retainedBytes() {
        Sighting last = sighting;
        return Math.max(0, last.end().flushed() - last.kept());
    }

    /** Whether the slot holds on to much of the log before this place. */
    public boolean keepsMuchBefore(long lsn) {
        return lsn - sighting.kept() >= WORTH_FREEING_BYTES;
    }

    /**
     * A server may decode a large transaction, such as the rewrite of a table, for minutes without a word, and would begin
     * again for each new reader. A process that hangs looks the same, so a reader that has once caught up excuses nothing.
     */
    public boolean excuses(Duration silence) {
        Sighting last = sighting;
        return !caughtUp && last.isFresh() && last.nanos() - idleAt > silence.toNanos() / 2;
    }

    /** A time of the server's, by this machine's clock. */
    public Instant local(long micros) {
        return sighting.epoch().plus(micros, ChronoUnit.MICROS);
    }

    public void report(boolean answer) {
        try {
            stream.report(received, trusted ? confirmed.get() : 0, answer);
        } catch (IOException broken) {
            // The reader meets the same fault, or the server's reason for it.
        }
    }

    /** Hanging up at once could make the server lose the last status, so it gets a moment to let go of the slot. */
    public void stop() {
        try {
            threads.submit(() -> {
                        report(false);
                        stream.sayGoodbye();
                        return slot.awaitRelease(FAREWELL);
                    })
                    .get(FAREWELL.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException unheard) {
            // The slot then keeps a little more of the log than it has to.
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } finally {
            threads.shutdownNow();
            stream.abort();
        }
    }

    private void look() {
        try {
            Sighting next = Sighting.of(slot);
            if (!next.busy()) {
                idleAt = next.nanos();
            }
            sighting = next;
        } catch (SQLException | Refusal unanswered) {
            // The last sighting grows old, and the reader no longer counts as current.
        }
    }
}
