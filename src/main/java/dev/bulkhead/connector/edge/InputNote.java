package dev.bulkhead.connector.edge;

import dev.bulkhead.edge.InputKind;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;

/** The journal's note that an input has become a table. It commits with the table's copy, which only makes the target. */
record InputNote(TablePath table, InputKind kind, TablePath target) {

    static final String KIND = "edgeinput";

    static InputNote of(Note note) {
        return Receipt.FORMAT.read(
                note.body(),
                json -> new InputNote(
                        json.path(),
                        InputKind.valueOf(json.get("kind").text()),
                        json.get("target").path()));
    }

    Edit edit() {
        return Edit.replacing(new Note(Note.Key.of(KIND, table, 0), Receipt.FORMAT.write(json -> {
            Json.writePath(table, json);
            json.writeStringField("kind", kind.name());
            Json.writeObject("target", target, Json::writePath, json);
        })));
    }
}
