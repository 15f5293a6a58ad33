package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.dialect.JournalDialect;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/**
 * The row that says which process may write for a job, as {@code owner.token}. Every commit locks and checks it, so
 * raising the token waits for the commits that are under way, and rules out any more.
 */
final class Fence {
    private static final Note.Key KEY = Note.Key.ofJob(Journal.CLAIM);
    private static final Duration DISMISSAL = Duration.ofSeconds(10);
    private static final Duration GLANCE = Duration.ofMillis(20);

    private final JournalRows rows;
    private final Optional<String> shareLock;
    private final Optional<JournalDialect.Crew> crew;
    private final String writer;
    private final boolean contested;
    private final JournalDialect dialect;
    private final JournalDialect.Routine holdingInsert;
    private final JournalDialect.Routine holdingSuccession;

    private Fence(JournalRows rows, JournalDialect dialect, String writer, boolean contested) {
        this.contested = contested;
        this.rows = rows;
        this.shareLock = dialect.shareLock();
        this.crew = dialect.crew(rows.job());
        this.writer = writer;
        this.dialect = dialect;
        this.holdingInsert = rows.insertIf(KEY, writer, shareLock.orElse(""), dialect::parameter);
        this.holdingSuccession = rows.succeedIf(KEY, writer, shareLock.orElse(""), dialect::parameter);
    }

    /** Takes the job over, and commits. */
    static Fence raise(Connection connection, JournalRows rows, JournalDialect dialect, Journal.Claim claim)
            throws SQLException {
        Optional<String> last = rows.writerOf(connection, KEY, "");
        // Counting from the clock keeps a job that was dropped and begun anew above a process that slept through that.
        long token = last.map(Fence::token).orElseGet(System::currentTimeMillis);
        // A token below the one that was held means that the sink has lost its latest commits, not that another came.
        boolean overtaken = claim.held().isPresent()
                && last.filter(writer -> writer.startsWith(claim.owner())
                                || token < claim.held().getAsLong())
                        .isEmpty();
        if (overtaken) {
            throw fencedOff(claim.contested());
        }
        Fence fence = new Fence(
                rows,
                dialect,
                claim.owner() + "." + (Math.max(token, claim.held().orElse(0)) + 1),
                claim.contested());
        fence.dismiss(connection, member -> true);
        if (last.isEmpty()) {
            rows.apply(connection, Edit.adding(new Note(KEY, "{}")), fence.writer);
        } else if (!rows.pass(connection, KEY, last.get(), fence.writer)) {
            throw fencedOff(claim.contested());
        }
        connection.commit();
        // The earlier process may have connected again in between.
        fence.dismiss(connection, member -> true);
        return fence;
    }

    /** The one that another process has raised. */
    static Fence share(Connection connection, JournalRows rows, JournalDialect dialect, String writer)
            throws SQLException {
        Fence fence = new Fence(rows, dialect, writer, true);
        fence.verify(connection);
        return fence;
    }

    String writer() {
        return writer;
    }

    long token() {
        return token(writer);
    }

    Optional<JournalDialect.Crew> crew() {
        return crew;
    }

    /** Whether a successor may come at any time, and cannot end this process's sessions. Its DDL may then follow the takeover. */
    boolean leaksDdl() {
        return contested && crew.isEmpty();
    }

    /** Whether several transactions can hold it at once. */
    boolean isShared() {
        return shareLock.isPresent();
    }

    /** Fails unless the job is still this process's, and keeps it so until the transaction ends. */
    void hold(Connection connection) throws SQLException {
        if (isShared()) {
            require(rows.writerOf(connection, KEY, shareLock.orElseThrow()));
        } else if (!rows.pass(connection, KEY, writer, writer)) {
            require(rows.writerOf(connection, KEY, ""));
        }
    }

    /** The same, and makes the edit. Most commits add one note, perhaps in an earlier one's place: that takes one statement for all. */
    void hold(Connection connection, Edit edit) throws SQLException {
        if (edit.added().size() > 1 && isShared() && dialect.locksInSubqueries() && edit.isSuccessions()) {
            for (int at : JournalRows.succeed(connection, dialect.planned(holdingSuccession), edit)) {
                hold(
                        connection,
                        Edit.succeeding(edit.required().get(at), edit.added().get(at)));
            }
        } else if (!isShared()
                || edit.added().size() != 1
                || !heldFor(connection, edit, edit.added().get(0))) {
            hold(connection);
            rows.apply(connection, edit, writer);
        }
    }

    private boolean heldFor(Connection connection, Edit edit, Note note) throws SQLException {
        if (edit.equals(Edit.adding(note))) {
            return JournalRows.wrote(connection, dialect.planned(holdingInsert), note, OptionalLong.empty());
        }
        if (edit.required().isEmpty()) {
            return false;
        }
        Note.Key earlier = new Note.Key(
                note.key().kind(), note.key().subject(), edit.required().get(0).number());
        if (!edit.equals(Edit.succeeding(earlier, note))) {
            return false;
        }
        // Once the earlier note is removed, only a lost fence keeps the insert from happening, and that fails the
        // commit.
        return dialect.locksInSubqueries()
                ? JournalRows.wrote(
                        connection, dialect.planned(holdingSuccession), note, OptionalLong.of(earlier.number()))
                : rows.remove(connection, earlier) && heldFor(connection, Edit.adding(note), note);
    }

    /** Makes a session one of the job's. A process that has been fenced off has lost its own, and so finds out here. */
    void enlist(Connection connection) throws SQLException {
        // In this order, since a lock that is left on a silent link goes only when its session is dismissed.
        crew.orElseThrow().enlist(connection);
        hold(connection);
        dialect.keepPlanned(connection, holdingInsert);
        if (dialect.locksInSubqueries()) {
            dialect.keepPlanned(connection, holdingSuccession);
        }
        connection.commit();
    }

    /** Fails unless the job is still this process's. Takes no lock. */
    void verify(Connection connection) throws SQLException {
        require(rows.writerOf(connection, KEY, ""));
    }

    private void require(Optional<String> current) {
        if (!current.equals(Optional.of(writer))) {
            throw current.filter(other -> token(other) < token()).isPresent()
                    ? Journal.lostCommits()
                    : fencedOff(contested);
        }
    }

    /** Ends some of the job's sessions, and waits a while for them to go. After that, their locks keep things in order. */
    void dismiss(Connection connection, Predicate<Long> chosen) throws SQLException {
        long deadline = System.nanoTime() + DISMISSAL.toNanos();
        while (crew.isPresent() && System.nanoTime() < deadline) {
            List<Long> members =
                    crew.get().members(connection).stream().filter(chosen).toList();
            for (long member : members) {
                crew.get().dismiss(connection, member);
            }
            connection.rollback();
            if (members.isEmpty()) {
                return;
            }
            LockSupport.parkNanos(GLANCE.toNanos());
        }
    }

    private static long token(String writer) {
        String digits = writer.substring(writer.lastIndexOf('.') + 1);
        return digits.matches("[0-9]{1,18}") ? Long.parseLong(digits) : 0;
    }

    private static Refusal fencedOff(boolean contested) {
        return new Refusal(
                contested ? Scope.SHARED : Scope.FATAL,
                "another process has taken this job over, or dropped it, so this one writes no more",
                "Let the other one finish. Different jobs that share a sink need different names");
    }
}
