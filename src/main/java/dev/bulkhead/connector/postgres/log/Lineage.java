package dev.bulkhead.connector.postgres.log;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.connector.postgres.log.publication.Storage;
import dev.bulkhead.json.Json;
import dev.bulkhead.json.SchemaJson;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.plugin.Structure;
import java.io.IOException;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The stored form of a {@link Blueprint}. Its key and prerequisites are those of the structure's schema. */
final class Lineage {
    private static final int FORMAT = 1;

    private Lineage() {}

    static String write(Blueprint table) {
        return Json.ascii(json -> {
            json.writeNumberField("format", FORMAT);
            json.writeNumberField("oid", table.oid());
            json.writeStringField("kind", String.valueOf(table.kind()));
            Json.writeObjects("fields", table.fields(), Lineage::write, json);
            json.writeNumberField("highest", table.highest());
            json.writeBooleanField("ordered", table.ordered());
            Json.writeTexts("identity", table.keying().columns(), json);
            json.writeBooleanField("announced", table.keying().announced());
            json.writeStringField("guard", table.keying().guard());
            Json.writeObjects(
                    "storage",
                    new TreeMap<>(table.storage()).entrySet(),
                    (leaf, entry) -> {
                        entry.writeNumberField("oid", leaf.getKey());
                        entry.writeNumberField("file", leaf.getValue().file());
                        entry.writeNumberField("toast", leaf.getValue().toast());
                    },
                    json);
        });
    }

    private static void write(Field field, JsonGenerator json) throws IOException {
        SchemaJson.write(field.column(), json);
        json.writeNumberField("number", field.number());
        json.writeStringField("version", field.version());
        json.writeNumberField("oid", field.type());
        json.writeNumberField("modifier", field.modifier());
        json.writeBooleanField("omitted", field.omitted());
        Field.Values values = field.values();
        json.writeNumberField("family", values.family());
        Json.writeTexts(
                "traits",
                values.traits().stream().map(Field.Trait::name).sorted().toList(),
                json);
        Json.writeTexts("labels", values.labels(), json);
        Json.writeTexts("stamps", values.stamps(), json);
    }

    static Blueprint read(Structure structure) {
        try {
            Json.Tree json = Json.read(structure.lineage());
            if (json.get("format").number() != FORMAT) {
                throw unreadable();
            }
            return new Blueprint(
                    json.get("oid").number(),
                    json.get("kind").text().equals("p") ? 'p' : 'r',
                    json.get("fields").map(Lineage::field),
                    (int) json.get("highest").number(),
                    json.get("ordered").isTrue(),
                    new Keying(
                            json.get("identity").texts(),
                            json.get("announced").isTrue(),
                            json.get("guard").text()),
                    structure.schema().primaryKey(),
                    structure.schema().prerequisites(),
                    json.get("storage").items().stream()
                            .collect(Collectors.toMap(
                                    leaf -> leaf.get("oid").number(),
                                    leaf -> new Storage(
                                            leaf.get("file").number(),
                                            leaf.get("toast").number()))));
        } catch (IOException | IllegalArgumentException | IllegalStateException damaged) {
            throw unreadable();
        }
    }

    /** Whether it was written for this connector, by a release that this one understands. */
    static boolean canRead(Structure... structures) {
        try {
            List.of(structures).forEach(Lineage::read);
            return true;
        } catch (Refusal unreadable) {
            return false;
        }
    }

    private static Field field(Json.Tree json) {
        return new Field(
                (int) json.get("number").number(),
                json.get("version").text(),
                json.get("oid").number(),
                (int) json.get("modifier").number(),
                json.get("omitted").isTrue(),
                SchemaJson.column(json),
                new Field.Values(
                        json.get("family").number(),
                        json.get("traits").texts().stream()
                                .map(Field.Trait::valueOf)
                                .collect(Collectors.toSet()),
                        json.get("labels").texts(),
                        json.get("stamps").texts()));
    }

    private static Refusal unreadable() {
        return Refusal.ofTable(
                "its structure in the sink's journal is damaged, or was written by a later release",
                "Run that release, or copy the table afresh with bulkhead resync");
    }
}
