package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.connector.sql.fit.ColumnMatch;
import dev.bulkhead.plugin.Footprint;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableWriter;
import java.sql.Connection;
import java.sql.SQLException;

/** One way of getting a table's rows into its target. The steps are those of {@link TableWriter}. */
interface Load {

    boolean acceptsChunks();

    default boolean prefersOnePiece() {
        return false;
    }

    void check(Connection connection) throws SQLException;

    void prepare(Connection connection, boolean chunked) throws SQLException;

    /** Takes the place of {@link #prepare} where an earlier load did that. False if its rows are gone. */
    boolean resume(Connection connection, Footprint footprint, boolean filled) throws SQLException;

    /** Readies a transaction that comes after the one that prepared. */
    void join(Connection connection) throws SQLException;

    /** Gives a table that it creates the keys that it would get only at the end. */
    default void addKeys(Connection connection) throws SQLException {}

    ColumnMatch match();

    WritePlan plan();

    Footprint footprint();

    /** Whether a rollback undoes what is written to the target itself. */
    boolean rollsBack();

    boolean completesAtomically();

    /** Looks at what an interrupted completion has left, and says whether {@link #complete} is to follow. */
    boolean needsCompleting(Connection connection) throws SQLException, TableChangedException;

    void complete(Connection connection) throws SQLException;

    /** What follows once the complete table is committed. A failure is only a warning. */
    void settle(Connection connection) throws SQLException;

    /** Whether the target is this run's work. */
    boolean creates();
}
