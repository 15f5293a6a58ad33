package dev.bulkhead.plugin;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.RowValues;
import java.util.List;
import java.util.Optional;

/**
 * A writer's way of trying rows that the target may refuse, without a refusal costing the transaction. The rows that it
 * keeps commit with the writer. Used instead of {@link TableWriter#write}, by the same worker.
 */
public interface Trials {

    /** Whether they are slower than plain writes or burden the server, so that they should wait for a first refusal. */
    boolean areCostly();

    /** Whether a refused batch can be undone. If not, each batch must hold a single row. */
    boolean takeBatches();

    /** How the rows must come. Its format is never opaque. */
    RowLayout layout();

    /** The positions in the layout of the columns by which the target tells rows apart; empty if it does not. */
    List<Integer> key();

    /** Whether rows go into the target itself, rather than into a table that later replaces or fills it. */
    boolean areInPlace();

    /** Whether a row replaces the one with its key, rather than being added. */
    boolean replaceRows();

    /** Has constraints that would wait for the commit checked with each batch. */
    void checkAtOnce() throws Exception;

    /** Gives a table that is being created its keys now. Only for the one writer that also prepares and completes it. */
    void addKeys() throws Exception;

    /** Stores the batch, as {@link TableWriter#write} would. If a row is refused, {@link #undo} has to follow. */
    void write(Batch batch) throws Exception;

    /** The same, but never replaces a row. */
    void add(Batch batch) throws Exception;

    /**
     * Looks up the target's row with exactly the key of this one, whose other values do not matter. If the key is
     * refused, {@link #undo} has to follow.
     *
     * @param lock whether others are kept from changing the row until the transaction ends
     * @return a digest of each of its values, in the layout's order
     */
    Optional<List<String>> find(RowValues row, boolean lock) throws Exception;

    /** Takes back what the call that failed has done. */
    void undo() throws Exception;
}
