package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Evolution;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs the DDL of one schema change, or refuses to. An error that may pass, such as a wait for a lock, is thrown as it is, so
 * that the change is tried again.
 */
public final class Alterations {
    /** Commits under the job's claim. */
    public interface Commit {
        void on(Connection connection) throws SQLException;
    }

    private final SinkDialect dialect;
    private final Commit commit;
    private final Warnings warnings;
    private final Connection connection;
    private final Destination destination;

    public Alterations(
            SinkDialect dialect, Commit commit, Warnings warnings, Connection connection, Destination destination) {
        this.dialect = dialect;
        this.commit = commit;
        this.warnings = warnings;
        this.connection = connection;
        this.destination = destination;
    }

    public Connection connection() {
        return connection;
    }

    public Destination destination() {
        return destination;
    }

    /** Whether the job leaves all DDL to a person. */
    public boolean areForbidden() {
        return destination.evolution().behavior() == Evolution.Behavior.QUARANTINE;
    }

    /** Runs the first statement that the database accepts. If it accepts none, the refusal is that of the first. */
    public void run(String sql, String... alternatives) throws SQLException {
        Optional<SQLException> refusal = attempt(sql);
        if (refusal.isPresent()) {
            for (String alternative : alternatives) {
                if (attempt(alternative).isEmpty()) {
                    return;
                }
            }
            throw refusal(sql, refusal.get());
        }
    }

    /** Runs the statement, or else the lesser one, with a warning of what that leaves out. */
    public void runOrDoWithout(String what, String sql, String lesser) throws SQLException {
        Optional<SQLException> refusal = attempt(sql);
        if (refusal.isPresent()) {
            if (attempt(lesser).isPresent()) {
                throw refusal(sql, refusal.get());
            }
            leftOut(what, refusal.get());
        }
    }

    /** Runs the statement, or returns the error with which the database refuses it. The transaction stays usable. */
    public Optional<SQLException> attempt(String sql) throws SQLException {
        if (areForbidden()) {
            throw Refusal.ofTable(
                            "the source has changed, and the target needs " + sql,
                            "Run that at the sink, or set schema_changes.behavior: EVOLVE")
                    .showing(Evidence.of(Cause.SCHEMA_CHANGE).needing(sql));
        }
        if (!dialect.undoesDdl()) {
            commit();
        }
        return failureOf(same -> dialect.alter(same, sql));
    }

    /** The same for a query or a change of rows, which every behaviour allows. */
    public Optional<SQLException> failureOf(ConnectionPool.Work work) throws SQLException {
        Savepoint start = dialect.undoesDdl() ? connection.setSavepoint() : null;
        try {
            work.run(connection);
            return Optional.empty();
        } catch (SQLException failure) {
            Scope scope = dialect.diagnose(failure).scope();
            if (scope != Scope.TABLE && scope != Scope.ROW) {
                throw failure;
            }
            if (start != null) {
                connection.rollback(start);
            } else {
                connection.rollback();
            }
            return Optional.of(failure);
        }
    }

    /** Runs the work that carries out a statement which is no DDL. */
    public void update(String sql, ConnectionPool.Work work) throws SQLException {
        Optional<SQLException> failure = failureOf(work);
        if (failure.isPresent()) {
            throw refusal(sql, failure.get());
        }
    }

    /** Whether some row of the target meets the condition. */
    public boolean anyRow(String condition) throws SQLException {
        String table = dialect.identifiers().quote(destination.target());
        return !Sql.strings(connection, "SELECT MAX(1) FROM " + table + " WHERE " + condition)
                .isEmpty();
    }

    /** Refuses a statement because some row meets the condition, or the condition fails for one. */
    public void refuseIfAnyRow(String condition, String sql, String reason) throws SQLException {
        update(sql, same -> {
            if (anyRow(condition)) {
                throw refusal(sql, reason);
            }
        });
    }

    /** Fails if the journal has changed hands. */
    public void commit() throws SQLException {
        commit.on(connection);
    }

    public Refusal refusal(String sql, SQLException error) {
        return refusal(sql, reason(error), error);
    }

    public Refusal refusal(String sql, String reason) {
        return refusal(sql, reason, null);
    }

    /** The statement is no remedy: it would fail again, or change the values for whose sake it was refused. */
    private static Refusal refusal(String sql, String reason, @Nullable SQLException cause) {
        return new Refusal(
                        Scope.TABLE,
                        "the target does not take " + sql + ": " + reason,
                        "Remove the obstacle at the sink, or make the change there yourself",
                        cause)
                .showing(Evidence.of(Cause.CHANGE_REFUSED));
    }

    /** The refusal of a value that the target's rows should get in a new column. */
    public Refusal unfitFill(TargetColumn column, String reason) {
        return new Refusal(
                Scope.TABLE,
                "the target's rows cannot be filled after ADD COLUMN " + column.name() + " " + column.nativeType()
                        + ": " + reason,
                "Give the target that column with a type that holds the value, or choose one with sink.types");
    }

    public void leftOut(String what, SQLException error) {
        leftOut(what, reason(error));
    }

    public void leftOut(String what, String reason) {
        warn("Left out: " + what + " (" + reason + ").");
    }

    public void warn(String message) {
        warnings.warn(destination.source(), message);
    }

    private String reason(SQLException error) {
        Diagnosis diagnosis = dialect.diagnose(error);
        return diagnosis.scope() == Scope.ROW ? warnings.quote(diagnosis.message()) : diagnosis.message();
    }
}
