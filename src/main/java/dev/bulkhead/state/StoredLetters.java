package dev.bulkhead.state;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.TablePath;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicLong;

/** The job's dead letters in its store. Each method that changes them is one durable write, and may be repeated. */
public final class StoredLetters {
    private static final String PREFIX = "letter/";

    /** Hands letters over one by one, so that they need not fit in memory together. */
    public interface Feed {
        void into(StateStore.Visitor<DeadLetter> letters) throws IOException;
    }

    private final StateStore store;

    public StoredLetters(StateStore store) {
        this.store = store;
    }

    /** A letter replaces one of its table that has the same id. */
    public void put(Collection<DeadLetter> letters) throws IOException {
        store.write(changes -> {
            for (DeadLetter letter : letters) {
                put(letter, changes);
            }
        });
    }

    public void remove(TablePath table, Collection<String> ids) throws IOException {
        store.write(changes -> {
            for (String id : ids) {
                changes.remove(prefix(table) + id);
            }
        });
    }

    /** Makes the feed's letters the table's only ones. If the feed fails, the old ones stay. */
    public void replace(TablePath table, Feed feed) throws IOException {
        store.write(changes -> {
            changes.removeAll(prefix(table));
            feed.into(letter -> put(letter, changes));
        });
    }

    /** Visits all letters, table by table, and within a table by their ids. The visitor may change the letters. */
    public void read(StateStore.Visitor<DeadLetter> visitor) throws IOException {
        read(PREFIX, visitor);
    }

    public void read(TablePath table, StateStore.Visitor<DeadLetter> visitor) throws IOException {
        read(prefix(table), visitor);
    }

    public long count() throws IOException {
        AtomicLong count = new AtomicLong();
        store.scan(PREFIX, entry -> count.incrementAndGet());
        return count.get();
    }

    private void read(String prefix, StateStore.Visitor<DeadLetter> visitor) throws IOException {
        store.scan(prefix, entry -> visitor.visit(entry.decode(StoredLetters::decode)));
    }

    private static void put(DeadLetter letter, StateStore.Changes changes) throws IOException {
        changes.put(prefix(letter.table()) + letter.id(), Json.ascii(json -> encode(letter, json)));
    }

    private static String prefix(TablePath table) {
        return PREFIX + Digest.of(table.toString()) + "/";
    }

    private static void encode(DeadLetter letter, JsonGenerator json) throws IOException {
        json.writeStringField("id", letter.id());
        Json.writePath(letter.table(), json);
        json.writeStringField("stage", letter.stage());
        json.writeStringField("plugin_type", letter.pluginType());
        json.writeStringField("plugin_name", letter.pluginName());
        json.writeStringField("message", letter.message());
        json.writeStringField("exception_class", letter.exceptionClass());
        json.writeStringField("time", letter.time().toString());
        if (letter.data() != null) {
            json.writeArrayFieldStart("data");
            for (DeadLetter.Field field : letter.data()) {
                json.writeStartObject();
                json.writeStringField("column", field.column());
                json.writeStringField("value", field.value());
                json.writeEndObject();
            }
            json.writeEndArray();
        }
    }

    private static DeadLetter decode(Json.Tree json) {
        return new DeadLetter(
                json.get("id").text(),
                json.path(),
                json.get("stage").text(),
                json.get("plugin_type").text(),
                json.get("plugin_name").text(),
                json.get("message").text(),
                json.get("exception_class").text(),
                json.find("data")
                        .map(data -> data.items().stream()
                                .map(StoredLetters::decodeField)
                                .toList())
                        .orElse(null),
                Instant.parse(json.get("time").text()));
    }

    private static DeadLetter.Field decodeField(Json.Tree json) {
        return new DeadLetter.Field(
                json.get("column").text(),
                json.find("value").map(Json.Tree::text).orElse(null));
    }
}
