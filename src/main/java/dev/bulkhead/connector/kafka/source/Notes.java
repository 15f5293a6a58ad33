package dev.bulkhead.connector.kafka.source;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.json.Json;
import dev.bulkhead.json.NoteFormat;
import dev.bulkhead.plugin.Note;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;

/** Writes and reads this package's notes in the sink's journal. */
final class Notes {
    private static final NoteFormat FORMAT = new NoteFormat(1, "the job's offsets");

    private Notes() {}

    static Note of(Note.Key key, Json.Fields fields) {
        return new Note(key, FORMAT.write(fields));
    }

    static void writeOffsets(Map<TopicPartition, Long> offsets, JsonGenerator json) throws IOException {
        for (Map.Entry<TopicPartition, Long> offset : offsets.entrySet()) {
            json.writeNumberField(offset.getKey().toString(), offset.getValue());
        }
    }

    static Map<TopicPartition, Long> offsets(Json.Tree json) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        json.fields().forEach((name, offset) -> {
            int dash = name.lastIndexOf('-');
            offsets.put(
                    new TopicPartition(
                            name.substring(0, Math.max(0, dash)), Integer.parseInt(name.substring(dash + 1))),
                    offset.number());
        });
        return Map.copyOf(offsets);
    }

    static <T> T read(Note note, Function<Json.Tree, T> reader) {
        return FORMAT.read(note.body(), reader);
    }
}
