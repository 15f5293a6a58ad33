package dev.bulkhead.connector.mysql.source;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.bulkhead.connector.mysql.binlog.Reach;
import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.Identity;
import dev.bulkhead.json.Json;
import dev.bulkhead.json.SchemaJson;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A followed table's definition at one point of the binary log, whose rows have no names and only rough types.
 *
 * @param table has all columns, and no indexes but the primary key and the one that gives the identity
 * @param hidden see {@code StoredColumns.hiddenIn}
 * @param described the end of the log when the catalog was read. An ALTER from before there is part of the table already
 */
public record Lineage(CatalogTable table, int hidden, Optional<Reach> described) {
    private static final int VERSION = 1;

    /** Of a table as the catalog has it. {@code selected} is its schema, narrowed. */
    public static Lineage of(CatalogTable table, TableSchema selected, int hidden) {
        Optional<String> identity = Identity.indexOf(selected).map(Index::name);
        List<Index> keys = table.indexes().stream()
                .filter(index ->
                        index.name().equals(CatalogTable.PRIMARY) || identity.equals(Optional.of(index.name())))
                .toList();
        return new Lineage(table.with(table.storage(), table.columns(), keys), hidden, Optional.empty());
    }

    public Lineage describedAt(Optional<Reach> end) {
        return new Lineage(table, hidden, end);
    }

    /** The same for equal definitions, whatever their rows and counters. */
    public String shape() {
        return Digest.of(new Lineage(table, 0, Optional.empty()).text());
    }

    public String text() {
        return Json.ascii(json -> {
            json.writeNumberField("version", VERSION);
            json.writeStringField("type", table.storage().type());
            json.writeStringField("engine", table.storage().engine());
            json.writeStringField("collation", table.storage().collation());
            json.writeNumberField("hidden", hidden);
            json.writeStringField("described", described.map(Reach::text).orElse(null));
            Json.writeObjects("columns", table.columns(), Lineage::write, json);
            Json.writeObjects(
                    "keys",
                    table.indexes().stream()
                            .sorted(Comparator.comparing(Index::name))
                            .toList(),
                    SchemaJson::write,
                    json);
        });
    }

    private static void write(CatalogColumn column, JsonGenerator json) throws IOException {
        json.writeStringField("name", column.name());
        json.writeStringField("type", column.type());
        json.writeBooleanField("nullable", column.nullable());
        writeIfAny("collation", Objects.toString(column.collation(), ""), json);
        writeIfAny("default", Objects.toString(column.defaultSql(), ""), json);
        writeIfAny("extra", column.extra(), json);
        writeIfAny("formula", column.formula(), json);
    }

    private static void writeIfAny(String name, String text, JsonGenerator json) throws IOException {
        if (!text.isEmpty()) {
            json.writeStringField(name, text);
        }
    }

    public static Lineage parse(TablePath path, String text) throws IOException {
        Json.Tree json = Json.read(text);
        if (json.get("version").number() != VERSION) {
            throw new IOException("the table's structure was recorded by a later version of Bulkhead");
        }
        CatalogTable.Storage storage = new CatalogTable.Storage(
                json.get("type").text(),
                json.get("engine").text(),
                json.get("collation").text(),
                "",
                0,
                0,
                OptionalLong.empty(),
                false);
        return new Lineage(
                new CatalogTable(path, storage)
                        .with(
                                storage,
                                json.get("columns").map(Lineage::column),
                                json.get("keys").map(SchemaJson::index)),
                (int) json.get("hidden").number(),
                json.find("described").map(end -> Reach.parse(end.text())));
    }

    private static CatalogColumn column(Json.Tree json) {
        return new CatalogColumn(
                json.get("name").text(),
                json.get("type").text(),
                json.get("nullable").isTrue(),
                json.find("collation").map(Json.Tree::text).orElse(null),
                json.find("default").map(Json.Tree::text).orElse(null),
                json.find("extra").map(Json.Tree::text).orElse(""),
                json.find("formula").map(Json.Tree::text).orElse(""));
    }
}
