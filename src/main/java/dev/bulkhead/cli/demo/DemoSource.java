package dev.bulkhead.cli.demo;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.TableReader;
import java.util.List;
import java.util.Optional;

/** A source whose readers know their place in the ledger. A sale that they see and it has yet to note is applied again. */
record DemoSource(Source shop, DemoLedger ledger) implements Source {
    @Override
    public Server server() {
        return shop.server();
    }

    @Override
    public void ping() throws Exception {
        shop.ping();
    }

    @Override
    public List<Listed> list() throws Exception {
        return shop.list();
    }

    @Override
    public List<String> leftBehind(List<TablePath> tables) throws Exception {
        return shop.leftBehind(tables);
    }

    @Override
    public List<SourceTable> describe(List<Selection> selections, int readers) throws Exception {
        Position seam = ledger.end();
        return shop.describe(selections, readers).stream()
                .<SourceTable>map(table -> new Table(table, seam))
                .toList();
    }

    @Override
    public void close() {
        shop.close();
    }

    private record Table(SourceTable table, Position seam) implements SourceTable {
        @Override
        public long estimatedRows() {
            return table.estimatedRows();
        }

        @Override
        public TableReader open() throws Exception {
            return new Reader(table.open(), seam);
        }
    }

    private record Reader(TableReader rows, @Override Position seam) implements TableReader {
        @Override
        public Structure structure() throws Exception {
            return new Structure(schema(), "1");
        }

        @Override
        public TableSchema schema() throws Exception {
            return rows.schema();
        }

        @Override
        public List<Chunk> split(long chunkBytes) throws Exception {
            return rows.split(chunkBytes);
        }

        @Override
        public Optional<String> highest(String column, Chunk chunk) throws Exception {
            return rows.highest(column, chunk);
        }

        @Override
        public void singleOutBadRows() throws Exception {
            rows.singleOutBadRows();
        }

        @Override
        public void start(Chunk chunk, RowLayout layout) throws Exception {
            rows.start(chunk, layout);
        }

        @Override
        public boolean fill(Batch batch) throws Exception {
            return rows.fill(batch);
        }

        @Override
        public void cancel() {
            rows.cancel();
        }

        @Override
        public void close() {
            rows.close();
        }
    }
}
