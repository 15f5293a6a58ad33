package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.Digest;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Step;
import java.sql.Connection;
import java.sql.SQLException;

/** Work that a run does a single time, however often it is resumed. */
record Once(SqlJournal journal, Note note) {
    static Once in(SqlJournal journal, String run, String purpose) {
        return new Once(
                journal,
                new Note(
                        new Note.Key("sinkonce", Digest.of(purpose), 0),
                        Json.ascii(json -> json.writeStringField("run", run))));
    }

    boolean isDone(Connection connection) throws SQLException {
        return journal.has(connection, note);
    }

    /** Commits the work together with the note that it is done. */
    void run(Connection connection, ConnectionPool.Work work) throws SQLException {
        if (!isDone(connection)) {
            work.run(connection);
            journal.commit(connection, Step.RUN_ONCE, Edit.replacing(note));
        }
    }
}
