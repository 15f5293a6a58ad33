package dev.bulkhead.json;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.RowValues;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A dead letter as users see it, and as it is stored. */
public final class LetterJson {

    private static final int FORMAT = 1;

    private LetterJson() {}

    /** The fields that users see. Values are text, so that no reader rounds a number. */
    public static void writeFields(DeadLetter letter, Optional<RowValues> row, JsonGenerator json) throws IOException {
        writeHead(letter, json);
        json.writeFieldName("original_data");
        if (row.isEmpty()) {
            json.writeNull();
        } else {
            json.writeStartObject();
            writeValues(letter, row.get(), json);
            json.writeEndObject();
        }
        Json.writeTexts(
                "inexact_columns",
                row.map(values -> inexactColumns(letter, values)).orElse(List.of()),
                json);
    }

    /** The fields of {@code original_data}. */
    public static void writeValues(DeadLetter letter, RowValues row, JsonGenerator json) throws IOException {
        for (int at = 0; at < letter.columns().size(); at++) {
            json.writeStringField(letter.columns().get(at), row.values().get(at));
        }
    }

    public static List<String> inexactColumns(DeadLetter letter, RowValues row) {
        return row.inexact().stream().sorted().map(letter.columns()::get).toList();
    }

    public static String store(DeadLetter letter) {
        return Json.ascii(json -> {
            json.writeNumberField("format", FORMAT);
            Json.writePath(letter.table(), json);
            writeReason(letter, json);
            Json.writeTexts("columns", letter.columns(), json);
            Json.writeTexts("key", letter.key(), json);
            json.writeStringField("identity", letter.identity());
            json.writeStringField("replaces", letter.replaces().orElse(null));
            json.writeBooleanField("rivalled", letter.rivalled());
            json.writeBooleanField("deletion", letter.deletion());
        });
    }

    public static DeadLetter readLetter(long number, String stored) throws IOException {
        Json.Tree json = Json.read(stored);
        if (json.get("format").number() > FORMAT) {
            throw new IOException(
                    "A dead letter has format " + json.get("format").text() + ", and this Bulkhead knows only " + FORMAT
                            + ". Use the newer Bulkhead that wrote it");
        }
        return new DeadLetter(
                json.path(),
                number,
                Instant.parse(json.get("time").text()),
                new DeadLetter.Reason(
                        Phase.valueOf(json.get("stage").text().toUpperCase(Locale.ROOT)),
                        json.get("plugin_name").text(),
                        json.get("exception_class").text(),
                        json.get("message").text(),
                        json.find("sql_state").map(Json.Tree::text).orElse(null)),
                readNames(json.get("columns")),
                readNames(json.get("key")),
                json.get("identity").text(),
                json.find("replaces").map(Json.Tree::text),
                json.get("rivalled").isTrue(),
                json.find("deletion").filter(Json.Tree::isTrue).isPresent());
    }

    public static String store(RowValues row) {
        return Json.ascii(json -> {
            json.writeArrayFieldStart("values");
            for (int at = 0; at < row.values().size(); at++) {
                json.writeStartObject();
                json.writeStringField(
                        row.inexact().contains(at) ? "like" : "is", row.values().get(at));
                json.writeEndObject();
            }
            json.writeEndArray();
        });
    }

    public static RowValues readRow(String stored) throws IOException {
        List<@Nullable String> values = new ArrayList<>();
        Set<Integer> inexact = new TreeSet<>();
        for (Json.Tree value : Json.read(stored).get("values").items()) {
            if (value.find("like").isPresent()) {
                inexact.add(values.size());
            }
            values.add(value.find("is")
                    .or(() -> value.find("like"))
                    .map(Json.Tree::text)
                    .orElse(null));
        }
        return new RowValues(values, inexact);
    }

    private static void writeReason(DeadLetter letter, JsonGenerator json) throws IOException {
        DeadLetter.Reason reason = letter.reason();
        json.writeStringField("stage", reason.stage().label());
        json.writeStringField("plugin_name", reason.pluginName());
        json.writeStringField("message", reason.message());
        json.writeStringField("exception_class", reason.exceptionClass());
        json.writeStringField("sql_state", reason.sqlState());
        json.writeStringField("time", letter.time().toString());
    }

    /** A table's letters all have the same names, and may all be in memory at once. */
    private static List<String> readNames(Json.Tree array) {
        return array.texts().stream().map(String::intern).toList();
    }

    /** What users see of a letter, less its row. */
    public static void writeHead(DeadLetter letter, JsonGenerator json) throws IOException {
        json.writeStringField("id", letter.id());
        json.writeStringField("table_path", letter.table().toString());
        json.writeStringField("plugin_type", letter.reason().pluginType());
        writeReason(letter, json);
        json.writeStringField("operation", letter.deletion() ? "delete" : "write");
    }
}
