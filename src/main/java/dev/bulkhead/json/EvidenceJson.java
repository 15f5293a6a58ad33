package dev.bulkhead.json;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import java.io.IOException;
import java.util.List;

/** A failure's evidence, as the status and the journal keep it. */
final class EvidenceJson {
    private EvidenceJson() {}

    static void writeFields(Evidence evidence, JsonGenerator json) throws IOException {
        json.writeStringField("cause", evidence.cause().label());
        json.writeStringField("end", evidence.atSource() ? "source" : "sink");
        if (evidence.object().isPresent()) {
            Json.writeObject("object", evidence.object().get(), Json::writePath, json);
        }
        writeKnown("connector", evidence.connector(), json);
        writeKnown("user", evidence.user(), json);
        writeKnown("name", evidence.name(), json);
        writeKnown("statement", evidence.statement(), json);
        if (!evidence.columns().isEmpty()) {
            Json.writeObjects("columns", evidence.columns(), EvidenceJson::writeColumn, json);
        }
        if (!evidence.prerequisites().isEmpty()) {
            Json.writeObjects("prerequisites", evidence.prerequisites(), SchemaJson::write, json);
        }
    }

    private static void writeColumn(Evidence.Field column, JsonGenerator json) throws IOException {
        json.writeStringField("name", column.name());
        writeKnown("type", column.type(), json);
        json.writeBooleanField("lossless", column.lossless());
    }

    private static void writeKnown(String name, String text, JsonGenerator json) throws IOException {
        if (!text.isEmpty()) {
            json.writeStringField(name, text);
        }
    }

    static Evidence read(Json.Tree json) {
        return new Evidence(
                Cause.labelled(text(json, "cause")),
                text(json, "end").equals("source"),
                text(json, "connector"),
                json.find("object").map(Json.Tree::path),
                text(json, "user"),
                json.find("columns")
                        .map(columns -> columns.map(EvidenceJson::readColumn))
                        .orElse(List.of()),
                text(json, "name"),
                text(json, "statement"),
                json.find("prerequisites")
                        .map(all -> all.map(SchemaJson::prerequisite))
                        .orElse(List.of()));
    }

    private static Evidence.Field readColumn(Json.Tree json) {
        return new Evidence.Field(
                text(json, "name"), text(json, "type"), text(json, "lossless").equals("true"));
    }

    private static String text(Json.Tree json, String name) {
        return json.find(name).map(Json.Tree::text).orElse("");
    }
}
