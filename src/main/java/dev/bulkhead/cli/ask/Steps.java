package dev.bulkhead.cli.ask;

import dev.bulkhead.cli.command.Cancellation;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Gives each step of a conversation its own {@link Cancellation}, so that Ctrl-C ends the step and not the conversation. */
final class Steps {
    private final Runnable quit;
    private @Nullable Cancellation current;
    private boolean ending;

    /** Returns an exit code. */
    interface Step {
        int take(Cancellation cancellation) throws IOException;
    }

    /** {@code quit} ends the process at once. */
    Steps(Runnable quit) {
        this.quit = quit;
    }

    /** For a step that heeds its cancellation, as a command does. */
    int take(Step step) throws IOException {
        Cancellation own = new Cancellation(quit);
        become(own);
        try {
            return step.take(own);
        } finally {
            become(null);
        }
    }

    /** For a step that only waits, and that an interrupt of its thread ends. */
    int await(Step step) throws IOException {
        Thread waiting = Thread.currentThread();
        try {
            return take(own -> {
                own.defer();
                own.onRequest(waiting::interrupt);
                return step.take(own);
            });
        } finally {
            Thread.interrupted();
        }
    }

    private synchronized void become(@Nullable Cancellation next) {
        current = next;
    }

    /** Ctrl-C. */
    synchronized void interrupt() {
        if (current != null) {
            current.request();
        }
    }

    /** A signal to the process, which ends the conversation once its step is wound up. */
    synchronized void end() {
        ending = true;
        if (current == null) {
            quit.run();
        } else {
            current.request();
        }
    }

    synchronized boolean isEnding() {
        return ending;
    }
}
