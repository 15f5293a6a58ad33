package dev.bulkhead.plugin;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowLayout;

/** One transaction on a target. One worker uses it; only {@link #cancel} comes from another thread. */
public interface TableWriter extends AutoCloseable {

    /**
     * Applies the save modes. Until the table is complete, the target's old rows can still be had back.
     *
     * @param chunked whether the rows will come through other writers
     */
    void prepare(boolean chunked) throws Exception;

    /** How the rows must come. Known once the table is prepared. */
    RowLayout layout();

    /** Stores every value of the batch unchanged, or fails. The batch is the caller's again afterwards. */
    void write(Batch batch) throws Exception;

    /** Makes the table ready for use: in its place, with keys, indexes, sequences and statistics. */
    void complete() throws Exception;

    /** Returns once the work is durable. */
    void commit() throws Exception;

    /** Makes the call in progress fail soon. */
    void cancel();

    /** Undoes what was not committed, and gives the connection back. */
    @Override
    void close();
}
