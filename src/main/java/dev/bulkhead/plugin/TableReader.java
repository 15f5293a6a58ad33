package dev.bulkhead.plugin;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TableSchema;
import java.util.List;

/** Reads one chunk of a table. One worker uses it; only {@link #cancel} comes from another thread. */
public interface TableReader extends AutoCloseable {

    /** The structure of the selected columns. */
    TableSchema schema() throws Exception;

    /** Divides the table into parts of about this size that any of its readers can read, or gives the one whole. */
    List<Chunk> split(long chunkBytes) throws Exception;

    /**
     * Starts reading.
     *
     * @throws TableChangedException if the chunk no longer fits together with those that were read before
     */
    void start(Chunk chunk, RowLayout layout) throws Exception;

    /**
     * Adds rows to an empty batch until it is full.
     *
     * @return false once the chunk has no more; the batch may still have got some
     */
    boolean fill(Batch batch) throws Exception;

    /** Makes the call in progress fail soon. */
    void cancel();

    /** Gives the connection back, however far the chunk was read. */
    @Override
    void close();
}
