package dev.bulkhead.engine.stream.notes;

import dev.bulkhead.engine.resume.Notes;
import dev.bulkhead.json.Json;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The journal's note of what a user's order has made of some tables. A staging sink publishes their {@link Holdup}s only with the
 * next position, which may take long. This note is published at once, and goes with that position.
 *
 * @param holdups by the tables' subjects. What they say of backlogs does not count
 */
public record OrderNote(Map<String, Holdup> holdups) {

    static final String KIND = "order";

    /** The earliest first. */
    static List<OrderNote> all(Journal journal) throws Exception {
        List<OrderNote> orders = new ArrayList<>();
        for (Note note : journal.read(Note.Span.all(KIND))) {
            Map<String, Holdup> holdups = new HashMap<>();
            Notes.parse(note, Json.Tree::fields).forEach((subject, json) -> holdups.put(subject, Holdup.read(json)));
            orders.add(new OrderNote(holdups));
        }
        return orders;
    }

    /** It goes with the note of a position, which has this key. */
    public Note note(Note.Key position) {
        return new Note(new Note.Key(KIND, position.subject(), position.number()), Json.ascii(json -> {
            for (Map.Entry<String, Holdup> table : holdups.entrySet()) {
                Json.writeObject(table.getKey(), table.getValue(), Holdup::write, json);
            }
        }));
    }
}
