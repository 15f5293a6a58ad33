package dev.bulkhead.connector.edge;

import dev.bulkhead.json.Json;
import dev.bulkhead.json.NoteFormat;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;

/**
 * The journal's note that a target has a spool's batches up to the mark. It commits with their rows.
 *
 * @param slot tells apart the notes of one table, so that a commit writes only those that have moved
 * @param millis when it was made
 */
record Receipt(TablePath table, long slot, Spool spool, Mark mark, long millis) {

    /** Of all that this package keeps in the sink's journal. */
    static final NoteFormat FORMAT = new NoteFormat(1, "how far the job's agents have come");

    static final String KIND = "edgereceipt";

    static Receipt of(Note note) {
        return FORMAT.read(
                note.body(),
                json -> new Receipt(
                        json.path(),
                        note.key().number(),
                        new Spool(json.get("agent").text(), json.get("spool").text()),
                        new Mark(json.get("sequence").number(), json.get("crc").number()),
                        json.get("time").number()));
    }

    Edit edit() {
        return Edit.replacing(new Note(Note.Key.of(KIND, table, slot), FORMAT.write(json -> {
            Json.writePath(table, json);
            json.writeStringField("agent", spool.agent());
            json.writeStringField("spool", spool.id());
            json.writeNumberField("sequence", mark.sequence());
            json.writeNumberField("crc", mark.checksum());
            json.writeNumberField("time", millis);
        })));
    }
}
