package dev.bulkhead.engine.stream;

import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.plugin.End;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Notices a sink whose link has fallen silent, which would otherwise leave a checkpoint waiting for ever. */
final class Pulse implements AutoCloseable {
    private static final Duration SILENCE = Duration.ofSeconds(22);

    private static final Duration STALL = Duration.ofSeconds(9);
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile long answeredNanos = System.nanoTime();
    private volatile boolean stalled;
    private volatile OptionalLong askedNanos = OptionalLong.empty();

    /** Asks the sink every few seconds, on a thread of its own. */
    void start(End sink) {
        answeredNanos = System.nanoTime();
        Daemon.thread("bulkhead-pulse", () -> keepAsking(sink)).start();
    }

    private void keepAsking(End sink) {
        try {
            while (!closed.await(INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                ask(sink);
            }
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
    }

    private void ask(End sink) {
        try {
            long asked = System.nanoTime();
            sink.ping();
            answeredNanos = System.nanoTime();
            // It has met a connection that no longer answers, as after a firewall forgot them. Workers may be waiting
            // on others.
            stalled = stalled || answeredNanos - asked > STALL.toNanos();
        } catch (Exception unanswered) {
            // Any work that meets the same fault reports it better. If none does, the silence will.
        }
    }

    /** Runs a step that has to answer too, since its one connection may be silent while new ones work. One at a time. */
    void time(Side.Step step) throws Exception {
        askedNanos = OptionalLong.of(System.nanoTime());
        try {
            step.run();
        } finally {
            askedNanos = OptionalLong.empty();
        }
    }

    boolean isSilent() {
        long now = System.nanoTime();
        return stalled || Math.max(now - answeredNanos, now - askedNanos.orElse(now)) > SILENCE.toNanos();
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
