package dev.bulkhead.connector.file.source;

import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Format;
import dev.bulkhead.connector.file.source.folder.Names;
import dev.bulkhead.connector.file.source.folder.Settings;
import dev.bulkhead.connector.file.source.text.Rows;
import dev.bulkhead.connector.file.source.value.Kinds;
import dev.bulkhead.connector.file.source.value.Trait;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Joins what a table's files hold, what it had before and what the job file declares into one structure. */
final class Schemas {

    /** One column's values in all files so far. {@code stated} is there as long as they all give it the same type. */
    private record Joined(String name, int kinds, Optional<Column> stated, boolean onlyStated) {

        Joined and(Joined other) {
            return other.kinds == Kinds.ANY
                    ? this
                    : new Joined(
                            name,
                            kinds & other.kinds,
                            kinds == Kinds.ANY
                                    ? other.stated
                                    : stated.filter(own ->
                                            other.stated.map(Column::type).equals(Optional.of(own.type()))),
                            (kinds == Kinds.ANY || onlyStated) && other.onlyStated);
        }
    }

    private final TablePath table;
    private final Settings settings;
    private final Optional<TableSchema> earlier;
    private final Consumer<String> warn;
    private final Map<String, Joined> columns = new LinkedHashMap<>();

    /** @param earlier the structure that the target has. It loses no column, and no type gets narrower */
    Schemas(TablePath table, Settings settings, Optional<TableSchema> earlier, Consumer<String> warn) {
        this.table = table;
        this.settings = settings;
        this.earlier = earlier;
        this.warn = warn;
        earlier.ifPresent(schema -> schema.columnNames()
                .forEach(name -> columns.put(Names.fold(name), new Joined(name, Kinds.ANY, Optional.empty(), false))));
    }

    /** The folded names of the columns whose values have to be more than text. */
    Set<String> typed() {
        Map<String, DataType> types = new HashMap<>();
        earlier.ifPresent(schema ->
                schema.columns().forEach(column -> types.put(Names.fold(column.name()), column.type())));
        settings.columns()
                .forEach(column -> column.type().ifPresent(type -> types.put(Names.fold(column.name()), type)));
        types.values().removeIf(type -> type.kind().isText());
        return types.keySet();
    }

    void add(DataFile file, List<Trait> traits) {
        Map<String, Joined> own = new LinkedHashMap<>();
        traits.stream()
                .filter(trait -> !trait.idle())
                .forEach(trait -> own.put(
                        Names.fold(trait.name()),
                        new Joined(
                                trait.name(),
                                trait.kinds(),
                                trait.stated(),
                                trait.stated().isPresent())));
        if (!own.isEmpty()
                && !columns.isEmpty()
                && !own.keySet().equals(columns.keySet())
                && file.format() != Format.JSONL) {
            if (Collections.disjoint(own.keySet(), columns.keySet())) {
                throw Refusal.ofTable(
                        file.label() + " has none of the columns of the table's other files",
                        "Move it to a table of its own, give it a header, or leave it out with source.file_pattern");
            }
            warn.accept("Its files do not all have the same columns. Those that a file lacks are NULL in its rows.");
        }
        own.forEach((name, column) -> columns.merge(name, column, Joined::and));
    }

    TableSchema schema() {
        Map<String, Column> found = new LinkedHashMap<>();
        columns.forEach((name, joined) -> found.put(name, column(joined)));
        for (Settings.Declared declared : settings.columns()) {
            Column column = found.get(Names.fold(declared.name()));
            if (column == null) {
                warn.accept("Column " + declared.name() + " is declared, but its files do not have it, so it is NULL.");
                column = plain(declared.name(), Kinds.best(Kinds.ANY));
            }
            String name = before(column.name()).map(Column::name).orElse(declared.name());
            found.put(
                    Names.fold(name),
                    declared.type().map(type -> plain(name, type)).orElse(column.named(name)));
        }
        if (found.isEmpty() || found.size() > Rows.MOST_COLUMNS) {
            throw Refusal.ofTable(
                    "its files have " + found.size() + " columns, and a table has from 1 to " + Rows.MOST_COLUMNS,
                    "Give them a header, or leave the table out with source.exclude");
        }
        List<String> key =
                settings.key().stream().map(name -> require(name, found).name()).toList();
        key.forEach(name -> found.put(Names.fold(name), require(name, found).required()));
        return TableSchema.of(table, "file", List.of())
                .reshaped(
                        List.copyOf(found.values()),
                        Optional.of(Index.plain(table.table() + "_pkey", key, true))
                                .filter(any -> !key.isEmpty()),
                        List.of());
    }

    private static Column require(String name, Map<String, Column> columns) {
        return Optional.ofNullable(columns.get(Names.fold(name)))
                .orElseThrow(() -> Refusal.ofTable(
                        "its key has the column " + name + ", but its files have "
                                + columns.values().stream().map(Column::name).collect(Collectors.joining(", ")),
                        "Correct source.key, or give each table its own in source.files"));
    }

    private Optional<Column> before(String name) {
        return earlier.flatMap(schema -> schema.column(name));
    }

    /** One bad value must not turn a target's column into text, so there a type only grows within its family. */
    private Column column(Joined joined) {
        Optional<Column> before = before(joined.name()).map(Column::nullable);
        if (before.isEmpty()) {
            return joined.stated()
                    .map(column -> Column.plain(joined.name(), column.type(), column.nativeType()))
                    .orElseGet(() -> plain(joined.name(), Kinds.best(joined.kinds())));
        }
        DataType type = before.get().type();
        if (joined.kinds() == Kinds.ANY
                || joined.stated().map(Column::type).equals(Optional.of(type))
                || (!joined.onlyStated() && (joined.kinds() & Kinds.of(type.kind())) != 0)) {
            return before.get();
        }
        DataType wider =
                Kinds.best((Kinds.holding(type) | (type.kind() == Kind.DATE ? Kinds.TIMESTAMP : 0)) & joined.kinds());
        return wider.equals(type) || (wider.kind().isText() && !type.kind().isText() && !joined.onlyStated())
                ? before.get()
                : plain(joined.name(), wider);
    }

    private static Column plain(String name, DataType type) {
        return Column.plain(name, type, type.kind() == Kind.VARCHAR && type.size() == 0 ? "text" : type.label());
    }
}
