package dev.bulkhead.connector.edge;

import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Tells agents what the sink has published. It has a thread of its own, so that a slow journal delays no table. */
final class Acknowledger {

    private static final long PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 1000;
    private static final long FAREWELL_MILLIS = 5000;

    /** For more tables than this, one reading of all receipts is cheaper. */
    private static final int FEW_TABLES = 4;

    private final Inlets inlets;
    private final Journal journal;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread thread = Daemon.thread("bulkhead-edge-receipts", this::run);
    private volatile Optional<Refusal> failure = Optional.empty();

    Acknowledger(Inlets inlets, Journal journal) {
        this.inlets = inlets;
        this.journal = journal;
    }

    void start() {
        thread.start();
    }

    /** Fails if it has had to give up. */
    void check() {
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    private void run() {
        try {
            long pause = PAUSE_MILLIS;
            for (boolean last = false; !last; ) {
                last = closed.await(pause, TimeUnit.MILLISECONDS);
                long began = System.nanoTime();
                boolean inVain = !look();
                long took = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
                pause = Math.min(LONGEST_PAUSE_MILLIS, inVain ? 2 * pause : Math.max(PAUSE_MILLIS, 4 * took));
            }
        } catch (Exception | Error error) {
            // It is the sink's journal that has failed, so the next try finds out whether that lasts.
            failure = Optional.of(new Refusal(
                    Scope.SHARED,
                    "the receipts of its agents could not be read at the sink: " + error.getMessage(),
                    "Check that the sink is up",
                    error));
        }
    }

    /** Returns false if agents wait, and the sink has published nothing more. */
    private boolean look() throws Exception {
        List<Note.Span> spans;
        synchronized (inlets) {
            spans = inlets.all().stream()
                    .filter(Inlet::owesAcknowledgement)
                    .map(inlet -> Note.Span.of(Receipt.KIND, inlet.table))
                    .toList();
        }
        boolean moved = spans.isEmpty();
        for (Note.Span span : spans.size() > FEW_TABLES ? List.of(Note.Span.all(Receipt.KIND)) : spans) {
            for (Note note : journal.published(span)) {
                Receipt receipt = Receipt.of(note);
                synchronized (inlets) {
                    moved |= inlets.find(receipt.table())
                            .map(inlet -> inlet.published(receipt))
                            .orElse(false);
                }
            }
        }
        return moved;
    }

    /** Looks once more, so that agents need not keep what a job has committed just before it stopped. */
    void close() {
        closed.countDown();
        try {
            thread.join(FAREWELL_MILLIS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
