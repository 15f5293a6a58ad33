package dev.bulkhead.connector.file.source;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Daemon;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads the next batch while the sink takes this one, for a table that has only one worker. It does so only after a batch of
 * the largest size, which a small table, a slow sink and a throttled job never ask for.
 */
final class ReadAhead implements PartReader {

    private record Errand(Thread thread, CompletableFuture<Boolean> more) {}

    private static final long MOST_DELAY_NANOS = 50_000_000;

    private final PartReader rows;
    private final Batch ahead = new Batch();
    private @Nullable Errand errand;
    private long handedOverAt;
    private long readNanos;

    ReadAhead(PartReader rows) {
        this.rows = rows;
    }

    @Override
    public boolean fill(Batch batch) throws Exception {
        long sinkNanos = errand == null ? 0 : System.nanoTime() - handedOverAt;
        boolean more = errand == null ? rows.fill(batch) : take(errand, batch);
        if (more && batch.length() >= Batch.MAX_BYTES) {
            // The worker is busy sending at first, and then only waits. Reading late leaves a core to the server
            // throughout.
            errand = begin(Math.min(MOST_DELAY_NANOS, (sinkNanos - readNanos) * 2 / 3));
            handedOverAt = System.nanoTime();
        }
        return more;
    }

    private Errand begin(long delayNanos) {
        CompletableFuture<Boolean> more = new CompletableFuture<>();
        Thread thread = Daemon.thread("bulkhead-read-ahead", () -> {
            try {
                TimeUnit.NANOSECONDS.sleep(delayNanos);
                long began = System.nanoTime();
                boolean found = rows.fill(ahead);
                readNanos = System.nanoTime() - began;
                more.complete(found);
            } catch (Exception | Error failure) {
                more.completeExceptionally(failure);
            }
        });
        thread.start();
        return new Errand(thread, more);
    }

    /** A failure comes with the rows before it, as if they had been read only now. */
    private boolean take(Errand begun, Batch batch) throws Exception {
        boolean more;
        try {
            more = begun.more().get();
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof Error fatal) {
                throw fatal;
            }
            handOver(batch);
            throw failure.getCause() instanceof Exception cause ? cause : failure;
        }
        handOver(batch);
        return more;
    }

    private void handOver(Batch batch) {
        errand = null;
        ahead.dropUnfinishedRow();
        batch.takeAll(ahead);
    }

    /** It does not wait for a store that hangs. */
    @Override
    public void close() throws IOException {
        if (errand == null) {
            rows.close();
        } else {
            errand.thread().interrupt();
            CompletableFuture<Boolean> unused = errand.more().whenComplete((more, failure) -> PartReader.release(rows));
        }
    }
}
