package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.plugin.Footprint;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.TableChangedException;
import java.sql.Connection;
import java.sql.SQLException;

/** What the transactions of one {@link SqlTarget} share. */
final class LoadState {
    /** Chooses the load when the table is prepared, and may refuse to. */
    interface Entry {
        Load enter(Connection connection) throws SQLException;
    }

    /** How far a completion has come that no rollback undoes. */
    private enum Completion {
        NOT_BEGUN,
        PERHAPS_BEGUN,
        DONE
    }

    private final Entry entry;
    private volatile Load load;
    private volatile boolean partial;
    private volatile Completion completion = Completion.NOT_BEGUN;

    /** {@code load} is how things look before the entry. */
    LoadState(Load load, Entry entry) {
        this.load = load;
        this.entry = entry;
    }

    Load load() {
        return load;
    }

    void prepare(Connection connection, boolean chunked) throws SQLException {
        completion = Completion.NOT_BEGUN;
        load = entry.enter(connection);
        load.prepare(connection, chunked);
    }

    /** Takes the place of a prepared load, and says whether that was possible. */
    boolean resume(Connection connection, Footprint footprint, boolean filled) throws SQLException {
        load = entry.enter(connection);
        completion = filled ? Completion.PERHAPS_BEGUN : Completion.NOT_BEGUN;
        partial = !footprint.staged();
        return load.resume(connection, footprint, filled);
    }

    /** Does what an earlier try has left undone. The connection has joined the load. */
    void complete(Connection connection, SqlJournal journal) throws SQLException, TableChangedException {
        notePartial(!load.rollsBack());
        Completion before = load.completesAtomically() ? Completion.NOT_BEGUN : completion;
        if (before == Completion.NOT_BEGUN
                || (before == Completion.PERHAPS_BEGUN && load.needsCompleting(connection))) {
            completion = Completion.PERHAPS_BEGUN;
            journal.around(Step.COMPLETE, () -> load.complete(connection));
        }
        completion = Completion.DONE;
    }

    boolean isPartial() {
        return partial;
    }

    void notePartial(boolean shows) {
        if (shows) {
            partial = true;
        }
    }
}
