package dev.bulkhead.http;

import dev.bulkhead.model.Daemon;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Gives each request a thread, so that a slow client keeps no other waiting, and takes it back from a client that takes
 * too long to send or to read. The interrupt closes that client's connection.
 */
final class Clerks implements Executor {
    private static final int MOST = 256;
    private static final long IDLE_SECONDS = 10;

    private final Duration patience;
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            0, MOST, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), Daemon.factory("bulkhead-http"));
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, Daemon.factory("bulkhead-http"));
    private final Map<Thread, Future<?>> alarms = new HashMap<>();

    Clerks(Duration patience) {
        this.patience = patience;
        timer.setRemoveOnCancelPolicy(true);
    }

    @Override
    public void execute(Runnable exchange) {
        threads.execute(() -> {
            setAlarm();
            try {
                exchange.run();
            } finally {
                clearAlarm();
            }
        });
    }

    /** The time that the job takes is not the client's, and no interrupt may reach the job's files and connections. */
    Reply untimed(Supplier<Reply> work) {
        clearAlarm();
        try {
            return work.get();
        } finally {
            setAlarm();
        }
    }

    /** Takes no more requests, and lets those that have begun be answered. */
    void finish(Duration grace) throws InterruptedException {
        threads.shutdown();
        try {
            var unused = threads.awaitTermination(grace.toMillis(), TimeUnit.MILLISECONDS);
        } finally {
            synchronized (this) {
                timer.shutdownNow();
            }
        }
    }

    private synchronized void setAlarm() {
        Thread clerk = Thread.currentThread();
        if (!timer.isShutdown()) {
            alarms.put(clerk, timer.schedule(() -> ring(clerk), patience.toMillis(), TimeUnit.MILLISECONDS));
        }
    }

    private synchronized void clearAlarm() {
        Future<?> alarm = alarms.remove(Thread.currentThread());
        if (alarm != null) {
            alarm.cancel(false);
        }
        var unused = Thread.interrupted();
    }

    private synchronized void ring(Thread clerk) {
        if (alarms.containsKey(clerk)) {
            clerk.interrupt();
        }
    }
}
