package dev.bulkhead.cli.upkeep;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.engine.verify.Difference;
import dev.bulkhead.engine.verify.Findings;
import dev.bulkhead.engine.verify.TableVerdict;
import dev.bulkhead.engine.verify.Verdict;
import dev.bulkhead.json.FailureJson;
import dev.bulkhead.json.Json;
import java.io.IOException;
import java.util.List;

/** A verdict for programs. */
final class VerdictJson {

    private VerdictJson() {}

    static String line(Verdict verdict) {
        return Json.line(json -> {
            json.writeStringField("job", verdict.job());
            json.writeStringField("status", verdict.status().name());
            json.writeStringField("error", verdict.error());
            json.writeArrayFieldStart("tables");
            for (TableVerdict table : verdict.tables()) {
                json.writeStartObject();
                writeTable(table, json);
                json.writeEndObject();
            }
            json.writeEndArray();
        });
    }

    private static void writeTable(TableVerdict table, JsonGenerator json) throws IOException {
        json.writeStringField("table_path", table.tables().get(0).toString());
        writeTexts("merged_with", table.tables().subList(1, table.tables().size()), json);
        json.writeStringField("status", table.result().name());
        json.writeNumberField("rows", table.found().rows());
        writeDifferences(table.found(), json);
        json.writeNumberField("unclaimed", table.found().unclaimed());
        json.writeNumberField("changing", table.found().changing());
        json.writeStringField("behind", table.behind().orElse(null));
        writeTexts("notes", table.found().notes(), json);
        if (table.repaired().isPresent()) {
            json.writeObjectFieldStart("before_repair");
            writeDifferences(table.repaired().get(), json);
            json.writeEndObject();
        }
        if (table.failure().isPresent()) {
            json.writeObjectFieldStart("failure");
            FailureJson.writeFields(table.failure().get(), json);
            json.writeEndObject();
        }
    }

    private static void writeDifferences(Findings findings, JsonGenerator json) throws IOException {
        for (Difference.Sort sort : Difference.Sort.values()) {
            json.writeNumberField(sort.label(), findings.count(sort));
        }
        json.writeArrayFieldStart("differences");
        for (Difference difference : findings.named()) {
            json.writeStartObject();
            json.writeStringField("kind", difference.sort().label());
            json.writeObjectFieldStart("key");
            for (Difference.Value value : difference.key()) {
                json.writeStringField(value.column(), value.text());
            }
            json.writeEndObject();
            writeTexts("columns", difference.columns(), json);
            json.writeNumberField("rows", difference.rows());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeTexts(String name, List<?> items, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart(name);
        for (Object item : items) {
            json.writeString(item.toString());
        }
        json.writeEndArray();
    }
}
