package dev.bulkhead.json;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** A table's failure, as every JSON document shows it. */
public final class FailureJson {

    private FailureJson() {}

    public static void writeFields(TableFailure failure, JsonGenerator json) throws IOException {
        json.writeStringField("table_path", failure.table().toString());
        json.writeStringField("phase", failure.phase().label());
        json.writeStringField("plugin_name", failure.pluginName());
        json.writeStringField("exception_class", failure.exceptionClass());
        json.writeStringField("message_summary", failure.message());
        json.writeStringField(
                "first_failure_time",
                failure.firstFailureTime().truncatedTo(ChronoUnit.SECONDS).toString());
        json.writeStringField("sql_state", failure.sqlState());
        json.writeStringField("hint", failure.hint());
        json.writeStringField("target", failure.partial() ? "partial" : "untouched");
    }

    /** The same with its evidence, for a document that is read again. */
    public static void writeWhole(TableFailure failure, JsonGenerator json) throws IOException {
        writeFields(failure, json);
        if (!failure.evidence().equals(Evidence.NONE)) {
            Json.writeObject("evidence", failure.evidence(), EvidenceJson::writeFields, json);
        }
    }

    public static TableFailure read(TablePath table, Json.Tree json) {
        return new TableFailure(
                table,
                Phase.valueOf(json.get("phase").text().toUpperCase(Locale.ROOT)),
                json.get("plugin_name").text(),
                json.get("exception_class").text(),
                json.get("message_summary").text(),
                Instant.parse(json.get("first_failure_time").text()),
                json.find("sql_state").map(Json.Tree::text).orElse(null),
                json.get("hint").text(),
                json.get("target").text().equals("partial"),
                json.find("evidence").map(EvidenceJson::read).orElse(Evidence.NONE));
    }
}
