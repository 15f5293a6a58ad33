package dev.bulkhead.engine.resume;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.json.Json;
import java.io.IOException;
import java.util.List;

/**
 * The chunks of a table whose copy is under way.
 *
 * @param shape a digest of the table's structure when it was divided
 * @param ranges in the source's terms, numbered from 0
 */
public record Division(Stamp stamp, String shape, List<String> ranges) {
    void write(JsonGenerator json) throws IOException {
        stamp.write(json);
        json.writeStringField("shape", shape);
        Json.writeTexts("ranges", ranges, json);
    }

    static Division read(Json.Tree json) {
        return new Division(
                Stamp.read(json), json.get("shape").text(), json.get("ranges").texts());
    }
}
