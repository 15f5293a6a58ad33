package dev.bulkhead.json;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.io.IOException;
import java.util.function.Function;

/**
 * Writes and reads the bodies of a source's notes in the sink's journal, with their format version.
 *
 * @param subject what they record, for messages
 */
public record NoteFormat(int version, String subject) {

    public String write(Json.Fields fields) {
        return Json.ascii(json -> {
            json.writeNumberField("format", version);
            fields.writeTo(json);
        });
    }

    /** Refuses a body that is damaged, or has a later version. */
    public <T> T read(String body, Function<Json.Tree, T> reader) {
        try {
            Json.Tree json = Json.read(body);
            if (json.get("format").number() > version) {
                throw new Refusal(
                        Scope.FATAL,
                        "a later version of Bulkhead has recorded " + subject,
                        "Run the job with that version");
            }
            return reader.apply(json);
        } catch (IOException | IllegalArgumentException damaged) {
            throw new Refusal(
                    Scope.FATAL,
                    "the journal's record of " + subject + " cannot be read",
                    "Remove the job's records with bulkhead drop, and run it anew",
                    damaged);
        }
    }
}
