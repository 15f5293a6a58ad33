package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.JournalDialect;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** One job's rows in a journal table. */
record JournalRows(String table, String job) {
    private static final int FORMAT_VERSION = 1;

    List<Note> read(Connection connection, Note.Span span, boolean bodies) throws SQLException {
        List<Note> notes = new ArrayList<>();
        String query = "SELECT subject, seq" + (bodies ? ", body" : "") + " FROM " + table + where(span)
                + " ORDER BY subject, seq";
        Sql.query(
                connection,
                query,
                row -> notes.add(new Note(
                        new Note.Key(span.kind(), row.getString(1), row.getLong(2)), bodies ? row.getString(3) : "")));
        return notes;
    }

    /** Whether the table holds the job. Refuses a format that this version does not know. */
    boolean exist(Connection connection) throws SQLException {
        List<String> newest =
                Sql.strings(connection, "SELECT MAX(format_version) FROM " + table + " WHERE job = " + word(job));
        if (!newest.isEmpty() && Integer.parseInt(newest.get(0)) > FORMAT_VERSION) {
            throw new Refusal(
                    Scope.FATAL,
                    "the job's records in " + table + " have format " + newest.get(0)
                            + ", and this Bulkhead knows only " + FORMAT_VERSION,
                    "Use the newer Bulkhead that wrote them, or give this job another name");
        }
        return !newest.isEmpty();
    }

    void apply(Connection connection, Edit edit, String writer) throws SQLException {
        require(connection, edit.required());
        try {
            remove(connection, edit.removed());
            add(connection, edit.added(), writer);
        } catch (BatchUpdateException refused) {
            // Its own message may quote a whole note.
            throw Objects.requireNonNullElse(
                    refused.getNextException(), refused.getCause() instanceof SQLException cause ? cause : refused);
        }
    }

    private void remove(Connection connection, List<Note.Span> spans) throws SQLException {
        if (!spans.isEmpty()) {
            try (Statement delete = Sql.plain(connection)) {
                for (Note.Span span : spans) {
                    delete.addBatch("DELETE FROM " + table + where(span));
                }
                delete.executeBatch();
            }
        }
    }

    private void add(Connection connection, List<Note> notes, String writer) throws SQLException {
        if (notes.isEmpty()) {
            return;
        }
        try (PreparedStatement insert =
                connection.prepareStatement(insert("job, kind, subject, seq, format_version, writer, body")
                        + " VALUES (?, ?, ?, ?, " + FORMAT_VERSION + ", ?, ?)")) {
            for (Note note : notes) {
                insert.setString(1, job);
                insert.setString(2, note.key().kind());
                insert.setString(3, note.key().subject());
                insert.setLong(4, note.key().number());
                insert.setString(5, writer);
                insert.setString(6, note.body());
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private void require(Connection connection, List<Note.Key> keys) throws SQLException {
        for (List<Note.Key> ofKind :
                keys.stream().collect(Collectors.groupingBy(Note.Key::kind)).values()) {
            Note.Key first = ofKind.get(0);
            Note.Span span = new Note.Span(
                    first.kind(), Optional.of(first.subject()).filter(any -> ofKind.size() == 1), OptionalLong.empty());
            Map<String, Long> highest = new HashMap<>();
            read(connection, span, false)
                    .forEach(note ->
                            highest.merge(note.key().subject(), note.key().number(), Math::max));
            if (ofKind.stream().anyMatch(key -> highest.getOrDefault(key.subject(), -1L) < key.number())) {
                throw Journal.lostCommits();
            }
        }
    }

    /** Adds a note only if the guard has this writer, and locks the guard with the clause. See {@link #wrote}. */
    JournalDialect.Routine insertIf(Note.Key guard, String writer, String lock, IntFunction<String> parameter) {
        return new JournalDialect.Routine(
                "bulkhead_note",
                List.of("bigint", "text", "text", "text"),
                insert("seq, body, kind, subject, job, format_version, writer") + " SELECT " + parameter.apply(1) + ", "
                        + parameter.apply(2) + ", " + parameter.apply(3) + ", " + parameter.apply(4) + ", job, "
                        + FORMAT_VERSION + ", writer" + guarded(guard, writer, lock));
    }

    /** The same, but the note takes the place of an earlier one of its kind and subject, if that is there. */
    JournalDialect.Routine succeedIf(Note.Key guard, String writer, String lock, IntFunction<String> parameter) {
        return new JournalDialect.Routine(
                "bulkhead_next_note",
                List.of("bigint", "text", "text", "text", "bigint"),
                "UPDATE " + table + " SET seq = " + parameter.apply(1) + ", body = " + parameter.apply(2)
                        + ", format_version = " + FORMAT_VERSION + ", writer = " + word(writer)
                        + " WHERE job = " + word(job) + " AND kind = " + parameter.apply(3) + " AND subject = "
                        + parameter.apply(4) + " AND seq = " + parameter.apply(5)
                        + " AND EXISTS (SELECT 1" + guarded(guard, writer, lock) + ")");
    }

    private String guarded(Note.Key guard, String writer, String lock) {
        return " FROM " + table + where(guard.span()) + " AND writer = " + word(writer) + " " + lock;
    }

    /** Runs one of those two statements, the second with the earlier note's number, and says whether it wrote the note. */
    static boolean wrote(Connection connection, String sql, Note note, OptionalLong earlier) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, 0, note, earlier);
            return statement.executeUpdate() > 0;
        }
    }

    /** Runs the second for each of the edit's successions, in one round trip. Returns the places of those that wrote nothing. */
    static List<Integer> succeed(Connection connection, String sql, Edit edit) throws SQLException {
        List<Note> notes = edit.added();
        try (PreparedStatement script =
                connection.prepareStatement(String.join(";", Collections.nCopies(notes.size(), sql)))) {
            int bound = 0;
            for (int at = 0; at < notes.size(); at++) {
                bound = bind(
                        script,
                        bound,
                        notes.get(at),
                        OptionalLong.of(edit.required().get(at).number()));
            }
            script.execute();
            List<Integer> unwritten = new ArrayList<>();
            for (int at = 0; at < notes.size(); at++) {
                if (script.getUpdateCount() < 1) {
                    unwritten.add(at);
                }
                script.getMoreResults();
            }
            return unwritten;
        }
    }

    /** Sets the parameters after so many others, and returns how many are set then. */
    private static int bind(PreparedStatement statement, int after, Note note, OptionalLong earlier)
            throws SQLException {
        int at = after;
        statement.setLong(++at, note.key().number());
        statement.setString(++at, note.body());
        statement.setString(++at, note.key().kind());
        statement.setString(++at, note.key().subject());
        if (earlier.isPresent()) {
            statement.setLong(++at, earlier.getAsLong());
        }
        return at;
    }

    /** Removes the note, and says whether it was there. */
    boolean remove(Connection connection, Note.Key key) throws SQLException {
        try (Statement delete = Sql.plain(connection)) {
            return delete.executeUpdate("DELETE FROM " + table + where(key.span())) > 0;
        }
    }

    private String insert(String columns) {
        return "INSERT INTO " + table + " (" + columns + ")";
    }

    /** Who wrote the note. {@code lock} follows the query. */
    Optional<String> writerOf(Connection connection, Note.Key key, String lock) throws SQLException {
        return Sql.strings(connection, "SELECT writer FROM " + table + where(key.span()) + " " + lock).stream()
                .findFirst();
    }

    /** Gives the note another writer, and says whether it still had the expected one. */
    boolean pass(Connection connection, Note.Key key, String from, String to) throws SQLException {
        try (PreparedStatement update = connection.prepareStatement(
                "UPDATE " + table + " SET writer = ?" + where(key.span()) + " AND writer = ?")) {
            update.setString(1, to);
            update.setString(2, from);
            return update.executeUpdate() > 0;
        }
    }

    void erase(Connection connection) throws SQLException {
        Sql.execute(connection, "DELETE FROM " + table + " WHERE job = " + word(job));
    }

    private String where(Note.Span span) {
        return " WHERE job = " + word(job) + " AND kind = " + word(span.kind())
                + span.subject()
                        .map(subject -> " AND subject = " + word(subject))
                        .orElse("")
                + (span.number().isPresent() ? " AND seq = " + span.number().getAsLong() : "");
    }

    /** Keys are made of characters that no database's literals treat specially. */
    private static String word(String text) {
        if (!text.chars().allMatch(letter -> Character.isLetterOrDigit(letter) || "_-.".indexOf(letter) >= 0)) {
            throw new IllegalArgumentException("not a part of a note's key: " + text);
        }
        return "'" + text + "'";
    }
}
