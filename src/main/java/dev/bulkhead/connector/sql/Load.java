package dev.bulkhead.connector.sql;

import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** One way of getting a table's rows into its target. The steps are those of {@link TableWriter}. */
interface Load {

    boolean acceptsChunks();

    void check(Connection connection) throws SQLException;

    void prepare(Connection connection, boolean chunked) throws SQLException;

    /** Readies a transaction that comes after the one that prepared. */
    void join(Connection connection) throws SQLException;

    ColumnMatch match();

    WritePlan plan();

    /** Whether rows are written to a table that readers of the target already see. */
    boolean writesInPlace();

    /** Whether a rollback undoes those writes. */
    boolean rollsBack();

    void complete(Connection connection) throws SQLException;

    /** What follows once the complete table is committed. A failure is only a warning. */
    void settle(Connection connection) throws SQLException;

    /** The table that an unfinished load has left, if any. */
    Optional<TablePath> leftover();

    /** Whether the target is this run's work. */
    boolean creates();
}
