package dev.bulkhead.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Succession;
import dev.bulkhead.plugin.TableChangedException;
import java.util.List;
import java.util.Optional;

/** Decodes the ledger's sales. Each is a whole row, which takes the place of any with its key. */
record DemoTable(@Override TableSchema schema, DemoLedger ledger) implements LoggedTable {
    @Override
    public List<String> identity() {
        return schema.key();
    }

    @Override
    public Optional<Succession> present(String shape) {
        return Optional.empty();
    }

    @Override
    public Turn after(String transaction, byte[] layout, byte[] bytes, int from, int to) throws TableChangedException {
        throw new TableChangedException("the demo does not follow changes of structure");
    }

    @Override
    public ChangeDecoder decoder(RowLayout layout) {
        return new Decoder(
                this,
                layout.columnNames().stream().map(schema.columnNames()::indexOf).toList());
    }

    private static final class Decoder implements ChangeDecoder {
        private final List<Integer> columns;
        private Changes changes;

        private final DemoTable table;

        Decoder(DemoTable table, List<Integer> columns) {
            this.table = table;
            this.columns = columns;
            this.changes = new Changes(columns.size());
        }

        @Override
        public boolean add(String transaction, byte[] layout, byte[] bytes, int from, int to) {
            write(new String(bytes, from, to - from, UTF_8), changes.add(Changes.Op.UPDATE));
            return true;
        }

        private void write(String sale, RowEncoder row) {
            String[] values = sale.split("\t", -1);
            columns.forEach(column -> row.text(values[column]));
            row.endRow();
        }

        @Override
        public Changes drain() {
            Changes drained = changes;
            changes = new Changes(columns.size());
            return drained;
        }

        @Override
        public void fetch(List<List<String>> identities, Batch rows) {
            for (List<String> key : identities) {
                table.ledger()
                        .latest(table.schema().path(), key.get(0))
                        .ifPresent(sale -> write(sale, new RowEncoder(rows)));
            }
        }

        @Override
        public void cancel() {}

        @Override
        public void close() {}
    }
}
