package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A target that is already there. */
public interface ExistingTable {

    List<TargetColumn> columns();

    /** Whether some column holds values of its own, which deleting a row and adding it again with these would lose. */
    default boolean hasColumnsBesides(List<TargetColumn> written) {
        return columns().stream().anyMatch(column -> !column.computed() && !written.contains(column));
    }

    /** The primary key's columns; empty if there is none. */
    List<String> primaryKey();

    /** Whether a rollback undoes what was written to it. */
    default boolean rollsBack() {
        return true;
    }

    /** Whether {@link #createStaging} would work, and several connections can write to the table at once. */
    boolean acceptsChunks();

    /** Fails if the user plainly lacks a privilege for loading it. Changes nothing. */
    void check(Connection connection, boolean deletes) throws SQLException;

    /** Fails if its rows plainly cannot be updated by this key, with values for these columns. Changes nothing. */
    default void checkUpsert(Connection connection, List<String> key, List<String> written) throws SQLException {}

    /** A query that finds a row if it has any of its own. Only the first is asked for. */
    default String firstRowQuery(String quotedName) {
        return "SELECT 1 FROM " + quotedName;
    }

    /** Keeps foreign keys from tying it to other tables. Called before anything else in a transaction; may commit. */
    void unlink(Connection connection) throws SQLException;

    /** Begins a transaction that applies changes, with foreign keys out of the way also if they are new. May commit. */
    default void beginChanges(Connection connection) throws SQLException {
        unlink(connection);
    }

    /** Whether an index finds rows by these columns, or by some of them. */
    boolean hasIndexOn(List<String> columns);

    /** Whether each statement refuses a second row with the same values in these columns. */
    boolean isUniqueOn(List<String> columns);

    RowEditor editor(Connection connection, ChangePlan plan) throws SQLException;

    /** Nothing unless its changes can share a transaction with other tables'. The plan's identity has a unique index. */
    default Optional<Dictation> dictation(ChangePlan plan) {
        return Optional.empty();
    }

    /**
     * Sets its sequences past its own values and the source's. May commit.
     *
     * @param handedOut by column, the last value that the source's counter gave
     */
    void advanceCounters(Connection connection, Map<String, Long> handedOut) throws SQLException;

    /** Removes all rows, in a way that a rollback undoes. */
    void clear(Connection connection) throws SQLException;

    /** The same, but sets some of their values aside. Others can still read the old rows. */
    OwnValues.Stash clearKeeping(Connection connection, OwnValues values) throws SQLException;

    /** Creates an empty table with these of its columns. May commit. */
    void createStaging(Connection connection, TablePath staging, List<String> columns) throws SQLException;

    /** Takes note of a staging table that an earlier process created. */
    default void adoptStaging(TablePath staging) {}

    /** Inserts the staged rows, unchanged, in the current transaction. */
    void moveIn(Connection connection, TablePath staging, List<String> columns) throws SQLException;

    /** Sets sequences past the loaded values and refreshes statistics. The rows are committed; a failure is a warning. */
    void settle(Connection connection) throws SQLException;

    /** Makes up for a process that loaded it and died: sets its sequences, and has its foreign keys checked at the end. */
    void catchUp(Connection connection) throws SQLException;
}
