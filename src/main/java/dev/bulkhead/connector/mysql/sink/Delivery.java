package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;

/** One way of getting rows into a table. */
interface Delivery {
    /**
     * Stores the next {@code count} rows of the cursor unchanged, or fails. A warning of the server is thrown as a
     * {@link java.sql.SQLWarning}; what was stored by then is the caller's to undo.
     */
    void send(TablePath table, RowCursor rows, int count) throws SQLException;

    /** The fastest way of inserting rows that the server allows. */
    static Delivery of(Connection connection, RowForm form, ServerFacts facts) {
        return facts.loadsData() ? new LoadData(connection, form) : new Inserts(connection, form);
    }
}
