package dev.bulkhead.engine.watch;

import dev.bulkhead.model.Daemon;
import dev.bulkhead.state.CountedStore;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Measures the state store now and then, on a thread of its own, since the store may be busy or silent. */
public final class StoreGauge {
    private static final Duration FRESH = Duration.ofSeconds(30);
    private static final long PATIENCE_MILLIS = 500;

    private final CountedStore store;
    private CompletableFuture<Optional<StateStore.Size>> size = CompletableFuture.completedFuture(Optional.empty());
    private long askedNanos = System.nanoTime() - FRESH.toNanos();

    public StoreGauge(CountedStore store) {
        this.store = store;
    }

    public long reads() {
        return store.reads();
    }

    public long writes() {
        return store.writes();
    }

    /** Nothing while the store does not answer. */
    public Optional<StateStore.Size> size() {
        return latest().copy()
                .completeOnTimeout(Optional.empty(), PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }

    private synchronized CompletableFuture<Optional<StateStore.Size>> latest() {
        if (size.isDone() && System.nanoTime() - askedNanos >= FRESH.toNanos()) {
            askedNanos = System.nanoTime();
            size = CompletableFuture.supplyAsync(
                    this::measure,
                    work -> Daemon.thread("bulkhead-store-gauge", work).start());
        }
        return size;
    }

    private Optional<StateStore.Size> measure() {
        try {
            return Optional.of(store.size());
        } catch (IOException reportedByTheNextWrite) {
            return Optional.empty();
        }
    }
}
