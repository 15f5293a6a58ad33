package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.Batch;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Changes and deletes a table's rows by a {@link ChangePlan}'s identity, within the caller's transaction. A row is found
 * only if it has the identity to the letter. Where that is not unique, each given row takes one of its likes, and NULL
 * matches NULL. After a failure the caller undoes the rest.
 */
public interface RowEditor extends AutoCloseable {

    /** Removes the rows with these identities, and returns how many there were. */
    long delete(Batch identities) throws SQLException;

    /**
     * Stores new values unchanged, as a {@link RowWriter} does.
     *
     * @param assigned perhaps none
     * @param rows each has an identity, and then a value for each assigned column
     * @return the numbers, from 0, of the rows that were found
     */
    BitSet update(List<TargetColumn> assigned, Batch rows) throws SQLException;

    /** The column whose value caused an update of a single row to fail, if that can be told. The caller undoes this too. */
    default Optional<String> blame(SQLException failure, List<TargetColumn> assigned, Batch row) throws SQLException {
        return Optional.empty();
    }

    /** False if merely naming this identity fails, since the columns' types do not hold it. The caller undoes this too. */
    default boolean canLookFor(Batch identity) throws SQLException {
        return true;
    }

    @Override
    default void close() throws SQLException {}
}
