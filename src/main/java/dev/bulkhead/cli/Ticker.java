package dev.bulkhead.cli;

import dev.bulkhead.engine.event.Progress;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Reports a job's pace at the log's interval, until it is closed. */
final class Ticker implements AutoCloseable {

    private static final long SAMPLE_MILLIS = 200;

    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread thread;

    Ticker(Supplier<Progress> progress, Log log) {
        thread = new Thread(() -> tick(progress, log), "bulkhead-progress");
        thread.setDaemon(true);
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

    private void tick(Supplier<Progress> progress, Log log) {
        Speedometer speedometer = new Speedometer();
        long start = System.nanoTime();
        Duration due = log.paceInterval();
        try {
            while (!closed.await(SAMPLE_MILLIS, TimeUnit.MILLISECONDS)) {
                Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
                Speedometer.Pace pace = speedometer.read(elapsed, progress.get());
                if (elapsed.compareTo(due) >= 0) {
                    log.pace(pace);
                    due = elapsed.plus(log.paceInterval());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
