package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.Batch;
import java.sql.SQLException;

/** Deletes rows from one table, within the caller's transaction. */
public interface RowEraser {

    /** Names the rows that have exactly these values in the plan's columns. NULL matches NULL. */
    void add(Batch rows) throws SQLException;

    /** Deletes those that are still there. Many rows at once spare a table without an index many scans. */
    default void finish() throws SQLException {}
}
