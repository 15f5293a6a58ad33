package dev.bulkhead.engine.resume;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.engine.incremental.Mark;
import dev.bulkhead.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The chunks of a table whose copy is under way.
 *
 * @param shape a digest of the table's structure when it was divided
 * @param ranges in the source's terms, numbered from 0
 * @param aim of an incremental table
 */
public record Division(Stamp stamp, String shape, List<String> ranges, Optional<Aim> aim) {

    /** The mark that was found when the copy began. {@code full} says whether it reads the older rows too. */
    record Aim(Mark mark, boolean full) {}

    void write(JsonGenerator json) throws IOException {
        stamp.write(json);
        json.writeStringField("shape", shape);
        Json.writeTexts("ranges", ranges, json);
        if (aim.isPresent()) {
            json.writeObjectFieldStart("mark");
            aim.get().mark().write(json);
            json.writeBooleanField("full", aim.get().full());
            json.writeEndObject();
        }
    }

    static Division read(Json.Tree json) {
        return new Division(
                Stamp.read(json),
                json.get("shape").text(),
                json.get("ranges").texts(),
                json.find("mark")
                        .map(mark -> new Aim(Mark.read(mark), mark.get("full").isTrue())));
    }
}
