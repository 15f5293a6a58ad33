package dev.bulkhead.engine.stream.notes;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.engine.backlog.Backlog;
import dev.bulkhead.engine.backlog.Deposit;
import dev.bulkhead.json.FailureJson;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.plugin.Note;
import java.io.IOException;
import java.util.Optional;

/**
 * The journal's note of why a table does not have all changes up to the job's position. It commits with that position, so a
 * table never looks idle for want of its state folder.
 *
 * @param generation above its bookmark's if the table needs a fresh copy
 * @param parked how far its backlog reaches
 * @param sinceMillis when the oldest of its parked changes was committed
 * @param mirrors whether its next copy replaces the target's rows even if it is the first
 */
public record Holdup(
        long generation,
        Backlog.Extent parked,
        long sinceMillis,
        boolean paused,
        boolean mirrors,
        Optional<TableFailure> failure) {
    static final String KIND = "holdup";

    /** What a table without such a note is taken to have. */
    public static Holdup none(Optional<Bookmark> bookmark) {
        return of(bookmark.map(last -> last.origin().generation()).orElse(1L));
    }

    public static Holdup of(long generation) {
        return new Holdup(generation, Backlog.Extent.NONE, 0, false, false, Optional.empty());
    }

    /** As it concerns a bookmark that still counts. What was parked for an earlier copy does not. */
    public Holdup following(long current) {
        return generation == current ? this : new Holdup(current, Backlog.Extent.NONE, 0, paused, false, failure);
    }

    /** With what an order has made of the table since. */
    Holdup after(Holdup ordered) {
        Holdup kept = following(Math.max(generation, ordered.generation));
        return new Holdup(
                kept.generation, kept.parked, kept.sinceMillis, ordered.paused, ordered.mirrors, kept.failure);
    }

    public Holdup with(Backlog.Extent secured) {
        return new Holdup(generation, secured, sinceMillis, paused, mirrors, failure);
    }

    public static Note.Key key(String subject) {
        return new Note.Key(KIND, subject, 0);
    }

    public Note note(String subject) {
        return new Note(key(subject), Json.ascii(this::write));
    }

    void write(JsonGenerator json) throws IOException {
        json.writeNumberField("generation", generation);
        json.writeNumberField("end", parked.end());
        json.writeNumberField("check", parked.check());
        parked.deposit().write(json);
        json.writeNumberField("since_ms", sinceMillis);
        json.writeBooleanField("paused", paused);
        json.writeBooleanField("mirrors", mirrors);
        if (failure.isPresent()) {
            json.writeObjectFieldStart("failure");
            Json.writePath(failure.get().table(), json);
            FailureJson.writeWhole(failure.get(), json);
            json.writeEndObject();
        }
    }

    static Holdup read(Json.Tree json) {
        return new Holdup(
                json.get("generation").number(),
                new Backlog.Extent(
                        json.get("end").number(), (int) json.get("check").number(), Deposit.read(json)),
                json.get("since_ms").number(),
                json.get("paused").isTrue(),
                json.get("mirrors").isTrue(),
                json.find("failure").map(failure -> FailureJson.read(failure.path(), failure)));
    }
}
