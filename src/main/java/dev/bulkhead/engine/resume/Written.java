package dev.bulkhead.engine.resume;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.json.Json;
import java.io.IOException;

/** Rows that a run has put into a target, in plain sight. {@code complete} says whether they are the whole table. */
record Written(Stamp stamp, Tally tally, boolean complete) {
    void write(JsonGenerator json) throws IOException {
        stamp.write(json);
        tally.write(json);
        json.writeBooleanField("complete", complete);
    }

    static Written read(Json.Tree json) {
        return new Written(
                Stamp.read(json), Tally.read(json), json.get("complete").isTrue());
    }
}
