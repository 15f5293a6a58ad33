package dev.bulkhead.connector.sql;

import dev.bulkhead.model.Batch;
import java.sql.SQLException;

/** Writes batches to one table, within the caller's transaction. */
public interface RowWriter extends AutoCloseable {

    /**
     * Stores every value unchanged, or fails, where possible with {@link WritePlan#refuse}. Values in
     * {@link RowFormat#TEXT} are spelled as the target column's kind prescribes and are within its size and scale; ranges
     * and character sets are the writer's to watch.
     */
    void write(Batch batch) throws SQLException;

    /** Releases what it holds, also after a failure. */
    @Override
    default void close() throws SQLException {}
}
