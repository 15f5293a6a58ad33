package dev.bulkhead.cli.output;

import dev.bulkhead.model.Daemon;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Reads a meter at its period, until it is closed. */
public final class Ticker implements AutoCloseable {
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread thread;

    public Ticker(Meter meter) {
        thread = Daemon.thread("bulkhead-progress", () -> tick(meter));
        thread.start();
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void tick(Meter meter) {
        long start = System.nanoTime();
        try {
            while (!closed.await(meter.period().toMillis(), TimeUnit.MILLISECONDS)) {
                meter.read(Duration.ofNanos(System.nanoTime() - start));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
