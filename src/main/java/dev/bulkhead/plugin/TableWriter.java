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

    /** A writer that takes a batch's rows one by one runs the sign now and then, so that it does not pass for stuck. */
    default void onProgress(Runnable sign) {}

    /** For rows that may be refused. Known once the table is prepared. */
    Trials trials() throws Exception;

    /** Changes the journal as a part of this transaction. */
    void record(Edit edit) throws Exception;

    /**
     * Makes the table ready for use: in its place, with keys, indexes, sequences and statistics.
     *
     * @throws TableChangedException if an earlier completion was interrupted, and the table has to start again
     */
    void complete() throws Exception;

    /** The same for a copy, which has written so many rows in all. */
    default void complete(long rows) throws Exception {
        complete();
    }

    /**
     * Makes the work and the edit durable together, or neither; the writer's last call before it is closed. If the answer
     * is lost, the edit's first note tells what happened, so it must not have been in the journal before.
     *
     * @throws UnknownCommitException in the one case in which a failure does not mean that nothing was committed
     */
    void commit(Step step, Edit edit) throws Exception;

    /** Makes the call in progress fail soon. */
    void cancel();

    /** Undoes what was not committed, and gives the connection back. */
    @Override
    void close();
}
