package dev.bulkhead.engine.resume;

import dev.bulkhead.json.Json;
import dev.bulkhead.model.Digest;
import dev.bulkhead.plugin.End;
import dev.bulkhead.plugin.Note;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The journal's note of the latest run.
 *
 * @param source digests of the source's lineage
 * @param scope the patterns that limited it to some tables; empty if none did
 */
record RunNote(String id, Instant began, Set<String> source, List<String> scope, boolean finished) {
    static final Note.Key KEY = Note.Key.ofJob("run");

    static Set<String> sourceOf(End.Server server) {
        return server.lineage().stream().map(Digest::of).collect(Collectors.toSet());
    }

    RunNote withFinished(boolean ended) {
        return new RunNote(id, began, source, scope, ended);
    }

    Note note() {
        return new Note(KEY, Json.ascii(json -> {
            json.writeStringField("id", id);
            json.writeStringField("began", began.toString());
            Json.writeTexts("source", source, json);
            Json.writeTexts("scope", scope, json);
            json.writeBooleanField("finished", finished);
        }));
    }

    static RunNote read(Json.Tree json) {
        return new RunNote(
                json.get("id").text(),
                Instant.parse(json.get("began").text()),
                Set.copyOf(json.get("source").texts()),
                json.get("scope").texts(),
                json.get("finished").isTrue());
    }
}
