package dev.bulkhead.cli.command;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Passes the user's wish to stop on to the running job. */
public final class Cancellation {

    /** Some tools signal both a process and its group, which is one wish and not two. */
    private static final Duration ECHO = Duration.ofSeconds(1);

    private final Runnable quit;
    private final CompletableFuture<Long> requestedAt = new CompletableFuture<>();
    private volatile boolean deferred;

    /** {@code quit} ends the process at once: when there is nothing to wind up, or the user insists. */
    public Cancellation(Runnable quit) {
        this.quit = quit;
    }

    /** From now on, a request waits for the job to end. */
    public void defer() {
        deferred = true;
    }

    /** Runs the action when a request comes, or now if one has come. */
    public void onRequest(Runnable action) {
        var unused = requestedAt.thenRun(action);
    }

    /** A request from {@code bulkhead stop}, which never insists: it wants the job wound up. */
    public void ask() {
        requestedAt.complete(System.nanoTime());
    }

    /** Ends the process at once. */
    public void quit() {
        quit.run();
    }

    public void request() {
        long now = System.nanoTime();
        if (!deferred || (!requestedAt.complete(now) && now - requestedAt.join() > ECHO.toNanos())) {
            quit.run();
        }
    }
}
