package dev.bulkhead.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.testing.TestDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A source that a test drives step by step, as the engine would. */
public final class OpenSource implements AutoCloseable, Warnings {
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final Map<String, SourceTable> tables = new HashMap<>();
    private final Source source;

    public OpenSource(TestDatabase database, int readers, String... names) throws Exception {
        source = new MySqlConnector()
                .source(Address.of(database.url(), database.user(), "", Map.of()), Options.DEFAULTS, this);
        List<SourceTable> described = source.describe(
                Stream.of(names)
                        .map(name -> Selection.whole(new TablePath(database.name(), name)))
                        .toList(),
                readers);
        for (int at = 0; at < names.length; at++) {
            tables.put(names[at], described.get(at));
        }
    }

    public Source source() {
        return source;
    }

    public List<String> warnings() {
        return warnings;
    }

    public TableReader open(String table) throws Exception {
        return tables.get(table).open();
    }

    public List<String> rows(String table) throws Exception {
        return rows(table, Chunk.WHOLE);
    }

    public List<String> rows(String table, Chunk chunk) throws Exception {
        try (TableReader reader = open(table)) {
            return rows(reader, chunk);
        }
    }

    public static void start(TableReader reader, Chunk chunk) throws Exception {
        reader.start(chunk, new RowLayout(RowFormat.TEXT, reader.schema().columns()));
    }

    /** The rows in the text format, with a bar for each tab. */
    public static List<String> rows(TableReader reader, Chunk chunk) throws Exception {
        start(reader, chunk);
        List<String> rows = new ArrayList<>();
        boolean more = true;
        while (more) {
            Batch batch = new Batch();
            more = reader.fill(batch);
            new String(batch.bytes(), 0, batch.length(), UTF_8)
                    .lines()
                    .forEach(row -> rows.add(row.replace('\t', '|')));
        }
        return rows;
    }

    @Override
    public void warn(String message) {
        warnings.add(message);
    }

    @Override
    public void warn(TablePath table, String message) {
        warnings.add(table.table() + ": " + message);
    }

    @Override
    public void close() {
        source.close();
    }
}
