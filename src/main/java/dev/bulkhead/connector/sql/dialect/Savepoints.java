package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.Batch;
import java.sql.Connection;
import java.sql.SQLException;

/** Lets one transaction take back its latest statements. {@link #keep} or {@link #undo} follows each {@link #mark}. */
public interface Savepoints {

    /** For a table or a database in which nothing can be taken back. */
    Savepoints NONE = new Savepoints() {
        @Override
        public void mark() {}

        @Override
        public void keep() {}

        @Override
        public void undo() {}
    };

    static Savepoints standard(Connection connection) throws SQLException {
        return connection.getMetaData().supportsSavepoints() ? new JdbcSavepoints(connection) : NONE;
    }

    void mark() throws SQLException;

    void keep() throws SQLException;

    void undo() throws SQLException;

    /** Whether a transaction in which no row is refused should do without them. */
    default boolean areCostly() {
        return false;
    }

    /** Whether one may be kept for these rows. If not, they are undone once they have passed, and written without. */
    default boolean spareOneFor(Batch batch) {
        return true;
    }

    /** How many a transaction may keep before they burden the server. */
    default int limit() {
        return Integer.MAX_VALUE;
    }
}
