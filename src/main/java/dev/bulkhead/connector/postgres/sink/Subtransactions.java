package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.Savepoints;
import dev.bulkhead.model.Batch;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Savepoints, of which a transaction should keep at most 64 that wrote: with more, every other session has to look into
 * {@code pg_subtrans} for as long as it lasts. The parts of refused batches get half of them, and whole batches the rest.
 */
final class Subtransactions implements Savepoints {

    private static final int FOR_PARTS = 32;

    private final Connection connection;
    private int parts;

    Subtransactions(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void mark() throws SQLException {
        Sql.execute(connection, "SAVEPOINT trial");
    }

    @Override
    public void keep() throws SQLException {
        Sql.execute(connection, "RELEASE trial");
    }

    @Override
    public void undo() throws SQLException {
        Sql.execute(connection, "ROLLBACK TO trial; RELEASE trial");
    }

    @Override
    public boolean areCostly() {
        return true;
    }

    /** Writing every large batch twice would leave as many dead rows as the table has live ones. */
    @Override
    public boolean spareOneFor(Batch batch) {
        return batch.length() > Batch.MAX_BYTES / 2 || ++parts <= FOR_PARTS;
    }

    /** A few are left for the target's triggers. */
    @Override
    public int limit() {
        return 48;
    }
}
