package dev.bulkhead.connector;

import dev.bulkhead.job.Job;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.RowFilter;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.testing.TestJob;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Some tables of a site, as one process sees them. */
final class OpenTables implements AutoCloseable {
    private final Source source;
    private final List<SourceTable> tables;

    OpenTables(Site site, String... names) throws Exception {
        this(
                site,
                schema -> Stream.of(names)
                        .map(name -> Selection.whole(new TablePath(schema, name)))
                        .toList());
    }

    OpenTables(Site site, Function<String, List<Selection>> inSchema) throws Exception {
        Job job = TestJob.between(site.database(), site.database()).job();
        source = job.source().end().connector().source(job.source().end().address(), Options.DEFAULTS, new Unheard());
        source.list();
        tables = source.describe(inSchema.apply(source.server().defaultSchema()), 1);
    }

    TableReader open(int table) throws Exception {
        return tables.get(table).open();
    }

    static List<String> values(TableReader reader, String column, RowFilter filter) throws Exception {
        return values(reader, column, reader.narrow(Chunk.WHOLE, filter));
    }

    /** The column's values in the chunk, with NULL as {@code NULL}. */
    static List<String> values(TableReader reader, String column, Chunk chunk) throws Exception {
        reader.start(
                chunk, new RowLayout(RowFormat.TEXT, List.of(reader.schema().require(column))));
        List<String> values = new ArrayList<>();
        boolean more = true;
        while (more) {
            Batch batch = new Batch();
            more = reader.fill(batch);
            RowCursor row = new RowCursor(batch, 1);
            while (row.next()) {
                values.add(row.isNull(0) ? "NULL" : row.text(0));
            }
        }
        return values;
    }

    @Override
    public void close() {
        source.close();
    }
}
