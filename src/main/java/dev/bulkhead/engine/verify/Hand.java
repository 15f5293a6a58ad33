package dev.bulkhead.engine.verify;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Checksums;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.TableReader;
import org.jspecify.annotations.Nullable;

/** One worker's connection to one end: at most one reader, kept until another table is wanted. */
final class Hand implements AutoCloseable {

    private @Nullable SourceTable table;
    private @Nullable TableReader reader;
    private boolean cancelled;

    TableReader on(SourceTable wanted) throws Exception {
        synchronized (this) {
            if (reader != null && wanted.equals(table) && !cancelled) {
                return reader;
            }
        }
        close();
        TableReader opened = wanted.open();
        synchronized (this) {
            table = wanted;
            reader = opened;
            if (cancelled) {
                throw new Refusal(Scope.TRANSIENT, "the read was cancelled", "Run verify again");
            }
        }
        return opened;
    }

    Checksums checksums(SourceTable wanted) throws Exception {
        return on(wanted).checksums().orElseThrow();
    }

    void read(Feed feed, Chunk chunk, Feed.RowHandler handler) throws Exception {
        feed.read(on(feed.table()), chunk, handler);
    }

    /** Any thread may call it. */
    synchronized void cancel() {
        cancelled = true;
        if (reader != null) {
            reader.cancel();
        }
    }

    @Override
    public synchronized void close() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
