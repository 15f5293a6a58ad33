package dev.bulkhead.engine.resume;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * What one commit, or all of a table's, brought.
 *
 * @param letters the rows that were set aside instead
 * @param at when the latest of them was made
 */
public record Tally(long rows, long letters, Duration elapsed, Instant at) {
    public static final Tally NONE = new Tally(0, 0, Duration.ZERO, Instant.EPOCH);

    /** Chunks overlap in time, so the longer time stands. */
    Tally plus(Tally other) {
        return new Tally(
                rows + other.rows,
                letters + other.letters,
                Collections.max(List.of(elapsed, other.elapsed)),
                Collections.max(List.of(at, other.at)));
    }

    void write(JsonGenerator json) throws IOException {
        json.writeNumberField("rows", rows);
        json.writeNumberField("letters", letters);
        json.writeNumberField("elapsed_ms", elapsed.toMillis());
        json.writeNumberField("at_ms", at.toEpochMilli());
    }

    static Tally read(Json.Tree json) {
        return new Tally(
                json.get("rows").number(),
                json.get("letters").number(),
                Duration.ofMillis(json.get("elapsed_ms").number()),
                Instant.ofEpochMilli(json.get("at_ms").number()));
    }
}
