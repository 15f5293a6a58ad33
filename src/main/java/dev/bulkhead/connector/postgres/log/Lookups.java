package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.server.Errands;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.postgres.wal.Visibility;
import dev.bulkhead.connector.postgres.wal.WalPosition;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.TableChangedException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** A decoder's questions to the source. Each borrows a connection, and can be cancelled from another thread. */
final class Lookups {
    /** A transaction becomes visible soon after it is logged, so only the latest may not be. */
    private static final int REMEMBERED = 1024;

    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final String NO_SUCH_COLUMN = "42703";

    private final ConnectionPool pool;
    private final Deque<String> latest = new ArrayDeque<>();
    private volatile ConnectionPool.@Nullable Lease lease;

    Lookups(ConnectionPool pool) {
        this.pool = pool;
    }

    /** Notes a transaction that later reads have to see. */
    void follow(String transaction) {
        if (!transaction.equals(latest.peekLast())) {
            latest.addLast(transaction);
            if (latest.size() > REMEMBERED) {
                latest.removeFirst();
            }
        }
    }

    void query(String sql, Sql.RowHandler handler) throws SQLException {
        try (ConnectionPool.Lease taken = take()) {
            Sql.query(taken.connection(), sql, handler);
        }
    }

    /** Waits until the transactions that it follows can be seen. */
    void catchUp() throws SQLException {
        if (!new Errands(pool).await(PATIENCE, this::seesLatest)) {
            throw new Refusal(
                    Scope.TRANSIENT,
                    "a transaction is in the source's log, but its rows cannot be read yet",
                    "Check that the source's synchronous standbys answer");
        }
        latest.clear();
    }

    /**
     * Adds the rows of a {@code COPY}.
     *
     * @param outdated see {@link Shape#outdated}
     */
    void copy(String statement, String outdated, Batch rows) throws SQLException, TableChangedException {
        catchUp();
        try (ConnectionPool.Lease taken = take()) {
            // With a snapshot from before the table is locked, one that is being rewritten would look empty.
            Sql.execute(taken.connection(), "SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
            copy(taken, statement, rows);
            // Asked last, while the table is still locked.
            if (Errands.finds(taken.connection(), outdated)) {
                throw altered();
            }
        } catch (SQLException failure) {
            if (PgErrors.state(failure).equals(NO_SUCH_COLUMN)) {
                throw altered();
            }
            throw failure;
        }
    }

    private static void copy(ConnectionPool.Lease taken, String statement, Batch rows) throws SQLException {
        CopyOut copy =
                taken.connection().unwrap(PGConnection.class).getCopyAPI().copyOut(statement);
        try {
            for (byte[] row = copy.readFromCopy(); row != null; row = copy.readFromCopy()) {
                rows.put(row, 0, row.length);
                rows.endRow();
            }
        } finally {
            if (copy.isActive()) {
                taken.abandon();
            }
        }
    }

    private static TableChangedException altered() {
        return new TableChangedException("a row had to be read again, and its columns have changed since");
    }

    private boolean seesLatest(Connection connection) throws SQLException {
        Visibility visibility = Visibility.of(connection);
        return latest.stream().allMatch(transaction -> visibility.sees(WalPosition.xid(transaction)));
    }

    private ConnectionPool.Lease take() throws SQLException {
        ConnectionPool.Lease taken = pool.take();
        lease = taken;
        return taken;
    }

    void cancel() {
        ConnectionPool.Lease current = lease;
        if (current != null) {
            current.cancel();
        }
    }
}
