package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowFormat;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Writes batches to one table, within the caller's transaction. */
public interface RowWriter extends AutoCloseable {

    /**
     * Stores every value unchanged, or fails, where possible with {@link WritePlan#refuse}. Values in
     * {@link RowFormat#TEXT} are spelled as the target column's kind prescribes and are within its size and scale; ranges
     * and character sets are the writer's to watch.
     */
    void write(Batch batch) throws SQLException;

    /**
     * The same for a batch that is still being made, so that the server can work meanwhile. After a failure, some of its rows may
     * be written.
     *
     * @param grow adds whole rows to the batch, and returns false once it has them all
     */
    default void write(Batch batch, BooleanSupplier grow) throws SQLException {
        for (boolean more = true; more; ) {
            more = grow.getAsBoolean();
        }
        write(batch);
    }

    /**
     * The same for a caller that finds the refused row itself, and undoes the rest. If the table cannot undo anything,
     * the batch is a single row, and a refusal leaves it unwritten.
     */
    default void send(Batch batch) throws SQLException {
        write(batch);
    }

    /** What {@link HeldRow} makes of the table's row that has the key of the one at the cursor. No part of it is NULL. */
    Optional<List<String>> find(RowCursor row, boolean lock) throws SQLException;

    /** Releases what it holds, also after a failure. */
    @Override
    default void close() throws SQLException {}
}
