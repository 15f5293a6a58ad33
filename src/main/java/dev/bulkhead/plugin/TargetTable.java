package dev.bulkhead.plugin;

/**
 * One table of a sink. A small table takes one writer: prepare, write, complete, commit. A large one takes a writer
 * that prepares and commits, then many at once that write and commit, then one that completes and commits.
 */
public interface TargetTable {

    /** Whether several writers may fill it at once. */
    boolean acceptsChunks();

    /** Fails where loading would, as far as that can be told without changing anything. */
    void check() throws Exception;

    /** Takes a connection and starts a transaction. */
    TableWriter open() throws Exception;

    /** Whether rows of an unfinished load may stay in the target itself, rather than being undone or set aside. */
    boolean isPartial();

    /** Removes what an unfinished load has set aside. Called when none of its writers is open. */
    void discard() throws Exception;
}
