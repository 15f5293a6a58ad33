package dev.bulkhead.connector.postgres.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.json.Json;
import dev.bulkhead.json.SchemaJson;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.Succession;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Keeps one table in memory as a job keeps its target, and notes each structure that it goes through. */
final class Replica {
    private static final String NULL = "\\N";

    private final LogTap tap;
    private final Selection selection;
    private final List<String> story = new ArrayList<>();
    private List<Map<String, String>> rows;
    private Map<String, String> moved;
    Structure structure;

    /** The tap has to be reading. */
    Replica(LogTap tap, Selection selection) throws Exception {
        this.tap = tap;
        this.selection = selection;
        copy();
    }

    LoggedTable table() throws Exception {
        return tap.log.recall(selection, structure);
    }

    String shape() throws Exception {
        return ((ChangeLog.Coverage.Logged) tap.log.publish(List.of(selection)).get(selection.path())).shape();
    }

    /** Catches up, makes sure that it equals the source, and tells how it got there. */
    List<String> follow() throws Exception {
        story.clear();
        tap.catchUp();
        try {
            for (LogTap.Event event = tap.events.poll(); event != null; event = tap.events.poll()) {
                take(event);
            }
            go(table().present(shape()).orElseThrow());
        } catch (TableChangedException doubt) {
            story.add("copy: " + doubt.getMessage());
            copy();
        }
        Replica fresh = new Replica(tap, selection);
        assertThat(rows).as("after %s", story).containsExactlyInAnyOrderElementsOf(fresh.rows);
        assertThat(structure).isEqualTo(fresh.structure);
        return List.copyOf(story);
    }

    private void copy() throws Exception {
        tap.catchUp();
        tap.events.clear();
        try (Source source = tap.log.snapshot()) {
            source.list();
            try (TableReader reader =
                    source.describe(List.of(selection), 1).get(0).open()) {
                structure = stored(reader.structure());
                rows = new ArrayList<>(
                        LogTap.rows(reader).stream().map(this::row).toList());
            }
        }
    }

    private void take(LogTap.Event event) throws Exception {
        if (event.doubt() != null) {
            throw new TableChangedException(event.doubt());
        }
        if (!apply(event)) {
            go(table().after(event.transaction(), event.layout(), event.bytes(), 0, event.bytes().length)
                    .succession());
            assertThat(apply(event)).isTrue();
        }
        if (!isAllowed()) {
            go(table().loosened().orElseThrow());
        }
    }

    private boolean apply(LogTap.Event event) throws Exception {
        LoggedTable table = table();
        List<Column> columns = structure.schema().columns();
        try (ChangeDecoder decoder = table.decoder(new RowLayout(RowFormat.TEXT, columns))) {
            if (!decoder.add(event.transaction(), event.layout(), event.bytes(), 0, event.bytes().length)) {
                return false;
            }
            Changes changes = decoder.drain();
            RowCursor cursor = changes.cursor();
            for (Changes.Op op : changes.ops()) {
                cursor.next();
                if (op == Changes.Op.TRUNCATE) {
                    rows.clear();
                } else {
                    apply(op, row(LogTap.spell(cursor, columns.size())), table.identity(), decoder);
                }
            }
            return true;
        }
    }

    private void apply(Changes.Op op, Map<String, String> row, List<String> key, ChangeDecoder decoder)
            throws Exception {
        if (op == Changes.Op.BEFORE) {
            moved = row;
            return;
        }
        Map<String, String> old = moved == null ? row : moved;
        moved = null;
        List<String> identity = key.isEmpty() ? structure.schema().columnNames() : key;
        if (op != Changes.Op.INSERT || !key.isEmpty()) {
            rows.stream()
                    .filter(other ->
                            identity.stream().allMatch(name -> other.get(name).equals(old.get(name))))
                    .findFirst()
                    .ifPresent(rows::remove);
        }
        if (op == Changes.Op.REREAD) {
            Batch found = new Batch();
            decoder.fetch(List.of(key.stream().map(row::get).toList()), found);
            LogTap.spell(found, row.size()).forEach(line -> rows.add(row(line)));
        } else if (op != Changes.Op.DELETE) {
            rows.add(row);
        }
    }

    private Map<String, String> row(String line) {
        Map<String, String> row = new HashMap<>();
        String[] values = line.split("\\|", -1);
        structure.schema().columnNames().forEach(name -> row.put(name, values[row.size()]));
        return row;
    }

    private void go(Succession succession) throws Exception {
        Map<String, String> formerly = new HashMap<>();
        succession.renamed().forEach((from, to) -> formerly.put(to, from));
        Structure next = stored(succession.next());
        rows.replaceAll(row -> {
            Map<String, String> reshaped = new HashMap<>();
            for (String name : next.schema().columnNames()) {
                reshaped.put(
                        name,
                        succession.added().containsKey(name)
                                ? succession.added().get(name).orElse(NULL)
                                : row.get(formerly.getOrDefault(name, name)));
            }
            return reshaped;
        });
        if (!next.schema().equals(structure.schema()) || !succession.added().isEmpty() || !formerly.isEmpty()) {
            story.add(tell(succession));
        }
        structure = next;
        assertThat(isAllowed()).as("NOT NULL holds after %s", story).isTrue();
    }

    private boolean isAllowed() {
        return structure.schema().columns().stream()
                .filter(column -> column.nullability() == Column.Nullability.NOT_NULL)
                .allMatch(column -> rows.stream().noneMatch(row -> NULL.equals(row.get(column.name()))));
    }

    /** As in {@code id!, n=7 key [id] {a=b} [sad]}: NOT NULL, a fill, the key, renames and labels. */
    private static String tell(Succession succession) {
        TableSchema table = succession.next().schema();
        return table.columns().stream()
                        .map(column -> column.name()
                                + (column.nullability() == Column.Nullability.NOT_NULL ? "!" : "")
                                + (succession.added().containsKey(column.name())
                                        ? "="
                                                + succession
                                                        .added()
                                                        .get(column.name())
                                                        .orElse("NULL")
                                        : ""))
                        .collect(joining(", "))
                + (table.key().equals(List.of("id")) ? "" : " key " + table.key())
                + (succession.renamed().isEmpty() ? "" : " " + new TreeMap<>(succession.renamed()))
                + table.prerequisites().stream()
                        .map(type -> " " + type.labels())
                        .collect(joining());
    }

    /** As it comes back from a journal. */
    private static Structure stored(Structure structure) throws Exception {
        return new Structure(
                SchemaJson.table(Json.read(Json.ascii(json -> SchemaJson.write(structure.schema(), json)))),
                structure.lineage());
    }
}
