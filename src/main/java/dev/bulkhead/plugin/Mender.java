package dev.bulkhead.plugin;

import dev.bulkhead.model.Batch;

/**
 * One transaction that repairs a {@link Counterpart}. Its steps come in this order, each any number of times, with
 * values that are already fitted. One worker uses it; only {@link #cancel} comes from another thread.
 */
public interface Mender extends AutoCloseable {

    /** Removes every row that has exactly these values in the identity's columns, as they were read from the target. */
    void delete(Batch identities) throws Exception;

    /** Sets the paired columns of the rows with these keys. */
    void update(Batch rows) throws Exception;

    /** Adds rows that were deleted before. Each has the paired columns, and then the target's own. */
    void restore(Batch rows) throws Exception;

    /** Adds rows that have the paired columns. */
    void insert(Batch rows) throws Exception;

    /** Returns once the work is durable. Throws a {@link dev.bulkhead.model.Refusal} if it cannot tell whether it is. */
    void commit() throws Exception;

    /** Whether {@link #close} can undo the steps. */
    boolean rollsBack();

    /** Makes the call in progress fail soon. */
    void cancel();

    /** Undoes what was not committed, and gives the connection back. */
    @Override
    void close();
}
