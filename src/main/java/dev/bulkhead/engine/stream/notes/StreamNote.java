package dev.bulkhead.engine.stream.notes;

import dev.bulkhead.engine.resume.Recopies;
import dev.bulkhead.json.Json;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;

/**
 * The journal's note of a streaming job's position. Its number grows each time.
 *
 * @param run the same until the job starts afresh
 * @param connector whose positions these are
 * @param position every change before it is in a target or a backlog, or its table needs a fresh copy
 * @param read no backlog has a change from beyond it
 */
public record StreamNote(long number, String run, String connector, String position, String read) {
    public static Note.Key key(long number) {
        return new Note.Key(Recopies.STREAM, "job", number);
    }

    /** Puts it in the place of the one before. */
    public Edit edit() {
        Note note = new Note(key(number), Json.ascii(json -> {
            json.writeStringField("run", run);
            json.writeStringField("connector", connector);
            json.writeStringField("position", position);
            json.writeStringField("read", read);
        }));
        return number == 1 ? Edit.adding(note) : Edit.succeeding(key(number - 1), note);
    }

    public static StreamNote read(long number, Json.Tree json) {
        return new StreamNote(
                number,
                json.get("run").text(),
                json.get("connector").text(),
                json.get("position").text(),
                json.get("read").text());
    }
}
