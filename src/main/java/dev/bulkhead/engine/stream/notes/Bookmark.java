package dev.bulkhead.engine.stream.notes;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.engine.resume.Recipe;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;
import java.io.IOException;
import java.util.Optional;

/**
 * The journal's note of what a table's target has. It commits with the rows, and its number grows each time.
 *
 * @param offset where the table's backlog goes on
 * @param rows copied and changed since its copy began
 */
public record Bookmark(long number, Origin origin, Reach reach, long offset, long rows) {
    static final String KIND = "bookmark";

    /**
     * The copy that the changes follow.
     *
     * @param generation grows whenever the changes that were kept for the table are given up
     * @param structure a digest of the table's latest structure. It is empty as long as a table that starts without its rows waits for
     *     its target
     * @param mark what the log said of the table before the copy
     * @param created whether the job has created the target
     */
    public record Origin(long generation, Recipe recipe, String structure, String mark, boolean created) {
        public Origin structured(String digest) {
            return new Origin(generation, recipe, digest, mark, created);
        }

        public boolean isBare() {
            return structure.isEmpty();
        }
    }

    /**
     * Which changes the target has. A text is empty where there is none.
     *
     * @param seam the position of its copy, until the log has passed that
     * @param whole the position after the last transaction that it has whole
     * @param transaction the next one, of which it has {@code count} changes
     */
    public record Reach(String seam, String whole, String transaction, long count) {}

    public Note.Key key(TablePath table) {
        return Note.Key.of(KIND, table, number);
    }

    /** Puts it in the place of the table's earlier one. */
    public Edit after(Optional<Bookmark> earlier, TablePath table) {
        Note.Key key = key(table);
        Note note = new Note(key, Json.ascii(this::write));
        return earlier.map(last -> Edit.succeeding(new Note.Key(KIND, key.subject(), last.number()), note))
                .orElseGet(() -> Edit.adding(note));
    }

    private void write(JsonGenerator json) throws IOException {
        json.writeNumberField("generation", origin.generation());
        origin.recipe().write(json);
        json.writeStringField("structure", origin.structure());
        json.writeStringField("mark", origin.mark());
        json.writeBooleanField("created", origin.created());
        json.writeStringField("seam", reach.seam());
        json.writeStringField("whole", reach.whole());
        json.writeStringField("transaction", reach.transaction());
        json.writeNumberField("count", reach.count());
        json.writeNumberField("offset", offset);
        json.writeNumberField("rows", rows);
    }

    static Bookmark read(long number, Json.Tree json) {
        return new Bookmark(
                number,
                new Origin(
                        json.get("generation").number(),
                        Recipe.read(json),
                        json.get("structure").text(),
                        json.get("mark").text(),
                        json.get("created").isTrue()),
                new Reach(
                        json.get("seam").text(),
                        json.get("whole").text(),
                        json.get("transaction").text(),
                        json.get("count").number()),
                json.get("offset").number(),
                json.get("rows").number());
    }
}
