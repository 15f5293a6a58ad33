package dev.bulkhead.soak;

import dev.bulkhead.testing.Unchecked;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** The soak's two ways to pass time. */
final class Wait {
    private static final Duration GLANCE = Duration.ofMillis(200);

    private Wait() {}

    /** Returns whether the condition came to hold. */
    static boolean until(Duration limit, Callable<Boolean> condition) {
        long end = System.nanoTime() + limit.toNanos();
        while (!Unchecked.get(condition)) {
            if (System.nanoTime() - end > 0) {
                return false;
            }
            pause(GLANCE);
        }
        return true;
    }

    static void require(Duration limit, String otherwise, Callable<Boolean> condition) {
        if (!until(limit, condition)) {
            throw new IllegalStateException(otherwise + " within " + limit.toSeconds() + " s");
        }
    }

    static void pause(Duration length) {
        try {
            Thread.sleep(length.toMillis());
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(stopped);
        }
    }

    /** Starts work on a thread of its own, which does not keep the process alive. */
    static <T> CompletableFuture<T> beside(Callable<T> work) {
        return CompletableFuture.supplyAsync(() -> Unchecked.get(work), task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
        });
    }
}
