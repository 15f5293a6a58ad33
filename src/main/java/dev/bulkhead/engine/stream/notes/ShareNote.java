package dev.bulkhead.engine.stream.notes;

import dev.bulkhead.engine.resume.Notes;
import dev.bulkhead.json.Json;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;
import java.util.List;

/**
 * The journal's note of how far one worker's tables are safe, in a term that has several. The next claim removes it.
 *
 * @param partition the worker's lowest
 * @param position as in a {@link StreamNote}, like {@code read}
 * @param offset how far the worker has read that partition
 */
public record ShareNote(int partition, long number, String position, String read, long offset) {
    private static final String KIND = "share";
    public static final Note.Span ALL = Note.Span.all(KIND);

    public static Note.Key key(int partition, long number) {
        return new Note.Key(KIND, Integer.toString(partition), number);
    }

    public Note.Key key() {
        return key(partition, number);
    }

    /** Puts it in the place of the one before. */
    public Edit edit() {
        Note note = new Note(key(), Json.ascii(json -> {
            json.writeStringField("position", position);
            json.writeStringField("read", read);
            json.writeNumberField("offset", offset);
        }));
        return number == 1 ? Edit.adding(note) : Edit.succeeding(key(partition, number - 1), note);
    }

    public static List<ShareNote> among(List<Note> notes) {
        return notes.stream()
                .map(note -> Notes.parse(
                        note,
                        json -> new ShareNote(
                                Integer.parseInt(note.key().subject()),
                                note.key().number(),
                                json.get("position").text(),
                                json.get("read").text(),
                                json.get("offset").number())))
                .toList();
    }
}
