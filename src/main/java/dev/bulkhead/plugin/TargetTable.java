package dev.bulkhead.plugin;

/**
 * One table of a sink. A small table takes one writer: prepare, write, complete, commit. A large one takes a writer
 * that prepares and commits, then many at once that write and commit, then one that completes and commits.
 */
public interface TargetTable {
    /** Whether several writers may fill it at once. */
    boolean acceptsChunks();

    /** Whether chunks would have to be written twice, where a single writer's rows go straight in and disturb nobody. */
    default boolean prefersOnePiece() {
        return false;
    }

    /** Whether a chunk that is given up halfway leaves nothing behind, however long it has taken. */
    default boolean undoesChunks() {
        return true;
    }

    /** Whether a row that is written again, in a later load, takes the place of its copy. */
    boolean hasKey();

    /** Fails where loading would, as far as that can be told without changing anything. */
    void check() throws Exception;

    /** Takes a connection and starts a transaction. */
    TableWriter open() throws Exception;

    /** Known once the table is prepared. */
    Footprint footprint();

    /** Whether a rollback undoes its completion. If not, the rows are committed and recorded first. Known once prepared. */
    boolean completesAtomically();

    /** Whether rows of an unfinished load may stay in the target itself, rather than being undone or set aside. */
    boolean isPartial();
}
