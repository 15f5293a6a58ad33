package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.dialect.Savepoints;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.RowMissingException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Tries writes in one transaction, and takes back those that the target refuses. The first needs no savepoint, since the
 * whole transaction can start again. Nor does it keep more savepoints than the database bears.
 */
final class Attempts {
    /** Some writes. */
    interface Work {
        void run() throws SQLException, RowMissingException;
    }

    private final Connection connection;
    private final SinkDialect dialect;
    private final ConnectionPool.Work begin;
    private final Savepoints savepoints;
    private final Caution caution;
    private boolean wrote;
    private int kept;

    /** {@code begin} readies a transaction, and has readied this one. */
    Attempts(Connection connection, SinkDialect dialect, ConnectionPool.Work begin, Caution caution)
            throws SQLException {
        this.connection = connection;
        this.dialect = dialect;
        this.begin = begin;
        this.savepoints = dialect.savepoints(connection);
        this.caution = caution;
    }

    /** Whether a refusal of the next work can be taken back. */
    boolean canUndo() {
        return !wrote || !savepoints.equals(Savepoints.NONE);
    }

    /** Says that the transaction holds work that was not done through this. */
    void noteWrite() {
        wrote = true;
    }

    /** Does the work, or else undoes it and returns the error by which a row was refused. */
    Optional<Exception> attempt(Work work) throws SQLException, RowMissingException {
        if (wrote && kept >= savepoints.limit() && !caution.isWary()) {
            return withoutReturn(work);
        }
        mark();
        Optional<Exception> refusal = refusalOf(work);
        if (refusal.isPresent()) {
            undo();
        } else if (!wrote) {
            wrote = true;
        } else if (kept++ < savepoints.limit()) {
            savepoints.keep();
        } else {
            savepoints.undo();
            return withoutReturn(work);
        }
        return refusal;
    }

    private Optional<Exception> withoutReturn(Work work) throws SQLException, RowMissingException {
        Optional<Exception> refusal = refusalOf(work);
        if (refusal.isPresent()) {
            throw new Refusal(
                    Scope.TRANSIENT,
                    "the target refused a row late in a large transaction, which has to start again with more care",
                    "If this comes again, make sure that nobody else writes to the target",
                    refusal.get());
        }
        return refusal;
    }

    void mark() throws SQLException {
        if (wrote) {
            savepoints.mark();
        }
    }

    /** Takes back what was done since {@link #mark}. */
    void undo() throws SQLException {
        if (wrote) {
            savepoints.undo();
        } else {
            connection.rollback();
            begin.run(connection);
        }
    }

    private Optional<Exception> refusalOf(Work work) throws SQLException, RowMissingException {
        try {
            work.run();
            return Optional.empty();
        } catch (SQLException | Refusal failure) {
            Scope scope = failure instanceof Refusal refusal
                    ? refusal.scope()
                    : dialect.diagnose(failure).scope();
            if (scope != Scope.ROW) {
                throw failure;
            }
            caution.rowRefused();
            return Optional.of(failure);
        }
    }
}
