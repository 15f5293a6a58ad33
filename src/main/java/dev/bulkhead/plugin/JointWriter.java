package dev.bulkhead.plugin;

import java.util.List;

/** One transaction for a few changes each of many tables. One worker uses it; only {@link #cancel} comes from another thread. */
public interface JointWriter extends AutoCloseable {
    /** One table's part, as its {@link Follower} has readied it. It may be applied again after a failure. */
    interface Share {}

    /**
     * Leaves each target as its own {@link ChangeWriter} would, or fails. It fails rather than wait or take long, and need not
     * say which table is the cause: the caller finds that out, and gives the table a transaction of its own.
     */
    void apply(List<Share> shares) throws Exception;

    /** The same as {@link TableWriter#commit}. */
    void commit(Step step, Edit edit) throws Exception;

    /** Makes the call in progress fail soon. */
    void cancel();

    /** Undoes what was not committed, and gives the connection back. */
    @Override
    void close();
}
