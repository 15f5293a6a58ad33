package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Silence;
import dev.bulkhead.connector.sql.dialect.JournalDialect;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.UnknownCommitException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A job's journal as rows of one table, and the one way in which a SQL sink commits. */
final class SqlJournal implements Journal {
    private final ConnectionPool pool;
    private final SinkDialect dialect;
    private String job = "";
    private List<String> schemas = List.of();

    private volatile Optional<JournalRows> rows = Optional.empty();
    private volatile Optional<Fence> fence = Optional.empty();
    private volatile FailPoints failPoints = FailPoints.NONE;
    private volatile boolean joined;

    SqlJournal(ConnectionPool pool, SinkDialect dialect) {
        this.pool = pool;
        this.dialect = dialect;
    }

    void locate(String name, List<String> targetSchemas) throws SQLException {
        // The digest keeps apart the names that the legible part, or a case-blind column, would take for one.
        job = name.replaceAll("[^A-Za-z0-9_-]", "_") + "-"
                + Digest.of(dialect.journal().scope() + "\n" + name).substring(0, 8);
        schemas = targetSchemas;
        locate();
    }

    private void locate() throws SQLException {
        pool.transact(connection -> {
            List<TablePath> found = dialect.journal().find(connection);
            for (TablePath table : found) {
                if (rowsIn(table).exist(connection)) {
                    settleIn(Optional.of(table));
                    return;
                }
            }
            settleIn(found.stream()
                    .filter(table -> dialect.journal().suits(table, schemas))
                    .findFirst());
        });
    }

    private void settleIn(Optional<TablePath> table) {

        rows = table.map(this::rowsIn);
    }

    private JournalRows rowsIn(TablePath table) {
        return new JournalRows(dialect.identifiers().quote(table), job);
    }

    @Override
    public boolean isKept() {
        return rows.isPresent();
    }

    @Override
    public long claim(Claim claim) throws SQLException {
        failPoints = claim.failPoints();
        around(
                Step.CLAIM,
                () -> pool.transact(connection -> {
                    if (!isKept()) {
                        settleIn(dialect.journal().create(connection, schemas));
                    }
                    if (isKept()) {
                        fence = Optional.of(Fence.raise(connection, rows.orElseThrow(), dialect.journal(), claim));
                    } else if (claim.contested()) {
                        // Also for one worker, whose successor would otherwise copy everything again.
                        throw new Refusal(
                                Scope.FATAL,
                                "this user may create no table, and a cluster's workers have to keep their journal there",
                                "Let it create tables, or grant it all rights on the journal table of a user who may");
                    }
                }));
        enlist();
        return fence.map(Fence::token).orElse(0L);
    }

    @Override
    public String ticket() {
        return fence.orElseThrow().writer();
    }

    @Override
    public void join(String ticket, Claim claim) throws SQLException {
        failPoints = claim.failPoints();
        locate();
        pool.transact(connection -> {
            if (!isKept() || !rows.orElseThrow().exist(connection)) {
                throw new Refusal(
                        Scope.FATAL,
                        "it lacks the journal that the job's other workers write",
                        "Give all workers the same database as their sink");
            }
            fence = Optional.of(Fence.share(connection, rows.orElseThrow(), dialect.journal(), ticket));
        });
        joined = true;
        enlist();
    }

    /** What has to keep this claim's tables apart from a successor's. Empty where the fence does. */
    String distinction() {
        return fence.filter(Fence::leaksDdl).map(Fence::writer).orElse("");
    }

    /** Whether the claim is another process's, which then does what a job does once. */
    boolean hasJoined() {
        return joined;
    }

    private void enlist() throws SQLException {
        if (fence.flatMap(Fence::crew).isPresent()) {
            pool.prime(fence.orElseThrow()::enlist);
        }
    }

    @Override
    public List<Note> read(Note.Span span) throws SQLException {
        return read(span, true);
    }

    @Override
    public List<Note.Key> keys(Note.Span span) throws SQLException {
        return read(span, false).stream().map(Note::key).toList();
    }

    private List<Note> read(Note.Span span, boolean bodies) throws SQLException {
        try (ConnectionPool.Lease lease = pool.take()) {
            return isKept()
                    ? Silence.ask(lease.connection(), connection -> {
                        List<Note> notes = rows.orElseThrow().read(connection, span, bodies);
                        connection.rollback();
                        return notes;
                    })
                    : List.of();
        }
    }

    boolean has(Connection connection, Note note) throws SQLException {
        return isKept()
                && rows.orElseThrow().read(connection, note.key().span(), true).contains(note);
    }

    @Override
    public void write(Step step, Edit edit) throws SQLException {
        if (!edit.isEmpty()) {
            try (ConnectionPool.Lease lease = pool.take()) {
                Silence.run(lease.connection(), connection -> commit(connection, step, edit));
            }
        }
    }

    @Override
    public void erase() throws SQLException {
        if (isKept()) {
            // An empty table stays: another job may have found it, and be about to claim.
            pool.transact(connection -> {
                check(connection);
                rows.orElseThrow().erase(connection);
            });
        }
    }

    void around(Step step, FailPoints.Work<SQLException> work) throws SQLException {
        failPoints.around(step, work);
    }

    /** Fails if another process has taken over, and else keeps it from doing so until the transaction ends. */
    void check(Connection connection) throws SQLException {
        if (fence.isPresent()) {
            fence.get().hold(connection);
        }
    }

    /** A connection to write with. Where a successor cannot end this process's sessions, it first looks for one. */
    ConnectionPool.Lease lease() throws SQLException {
        ConnectionPool.Lease lease = pool.take();
        try {
            if (fence.isPresent() && fence.get().crew().isEmpty()) {
                fence.get().verify(lease.connection());
                lease.connection().commit();
            }
            return lease;
        } catch (SQLException | RuntimeException failure) {
            lease.close();
            throw failure;
        }
    }

    /** Makes the edit a part of the transaction. */
    void record(Connection connection, Edit edit) throws SQLException {
        if (fence.isPresent()) {
            rows.orElseThrow().apply(connection, edit, fence.get().writer());
        }
    }

    /** Commits the transaction together with the edit, unless another process has taken over. */
    void commit(Connection connection, Step step, Edit edit) throws SQLException {
        around(step, () -> {
            // Where the fence takes an exclusive lock, waiting here spares a lock timeout there.
            synchronized (fence.filter(held -> !held.isShared()).isPresent() ? this : connection) {
                if (fence.isPresent()) {
                    fence.get().hold(connection, edit);
                }
                connection.commit();
            }
            flush(connection);
        });
    }

    private void flush(Connection connection) {
        try {
            dialect.flush(connection);
        } catch (SQLException failure) {
            // The commit has happened, so only the journal can say from where to go on.
            throw new Refusal(
                    Scope.SHARED,
                    "a commit could not be written to disk",
                    "Look at the database's disk and log",
                    failure);
        }
    }

    /** The same, but a commit that fails is known not to have happened. The lease may be closed afterwards. */
    void commitOnce(ConnectionPool.Lease lease, Step step, Edit edit) throws SQLException, UnknownCommitException {
        Connection connection = lease.connection();
        Optional<JournalDialect.Crew> crew = fence.flatMap(Fence::crew);
        long session = crew.isPresent() ? crew.get().number(connection) : -1;
        try {
            commit(connection, step, edit);
        } catch (SQLException failure) {
            boolean lost = !connection.isValid(ConnectionPool.PING_SECONDS);
            lease.close();
            if (!lost || !arrived(session, edit, failure)) {
                throw failure;
            }
        }
    }

    /** Asks the journal, once the transaction that lost its connection is sure to be over. */
    private boolean arrived(long session, Edit edit, SQLException failure) throws UnknownCommitException {
        if (fence.isEmpty() || edit.added().isEmpty()) {
            throw new UnknownCommitException(failure);
        }
        Note witness = edit.added().get(0);
        try {
            pool.ping();
            try (ConnectionPool.Lease lease = pool.take()) {
                fence.get().dismiss(lease.connection(), member -> member == session);
                try {
                    // An insert waits for any transaction that has written the same key.
                    record(lease.connection(), Edit.adding(witness));
                    return false;
                } catch (SQLException taken) {
                    if (!String.valueOf(taken.getSQLState()).startsWith("23")) {
                        throw taken;
                    }
                    lease.connection().rollback();
                    return has(lease.connection(), witness);
                }
            }
        } catch (SQLException | Refusal unanswered) {
            throw new UnknownCommitException(unanswered);
        }
    }
}
