package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** How a target is created: bare at first, so that it fills fast, and with all the rest once the rows are in. */
public interface TableDesign {

    /** One for each source column, in order. An overridden type may be a guess, and creating the table may change them. */
    List<TargetColumn> columns();

    /** Whether the database is sure to create those very types. If not, the created table is asked about all. */
    default boolean knowsItsTypes() {
        return true;
    }

    /** Whether DDL is undone by a rollback, and seen by nobody before the commit. */
    boolean isTransactional();

    /** Whether it can be filled under another name and then renamed. If not, it cannot replace a table. */
    default boolean canRename() {
        return true;
    }

    /** Whether several connections can fill it at once. */
    boolean acceptsChunks();

    /** Fails if it plainly cannot be created, and warns of what would be left out. Changes nothing. */
    void check(Connection connection) throws SQLException;

    /**
     * Creates the bare table under the given name, and its schema if need be. Nothing else has happened in the
     * transaction yet, so it may first commit what other tables share.
     */
    void create(Connection connection, TablePath work) throws SQLException;

    /** Adds at once whatever would make {@link #complete} fail for a row, so that the row is refused when it comes. */
    default void addKeys(Connection connection, TablePath work) throws SQLException {}

    /** Takes the place of {@link #create} for a table that an earlier process created with these columns. May commit. */
    default void rejoin(Connection connection, List<TargetColumn> created) throws SQLException {}

    /** Makes {@link #complete} allow for parts that an interrupted call has added, or says that it cannot. */
    default boolean resumeCompletion() {
        return false;
    }

    /**
     * Adds keys, indexes, defaults, sequences and statistics, warns of what is left out, and gives the table the
     * target's name if it has another. If this fails or is repeated, an old table must not be lost.
     *
     * @param replace whether a table of that name has to go
     */
    void complete(Connection connection, TablePath work, boolean replace) throws SQLException;
}
