package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.data.ColumnTypes;
import dev.bulkhead.connector.iceberg.data.Piece;
import dev.bulkhead.connector.iceberg.data.Values;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.TableReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;

/** Reads all of a table's rows as text, a file at a time. */
final class TargetReader implements TableReader {
    private final TablePath path;
    private final Table table;
    private final Queue<Piece> unread = new ArrayDeque<>();
    private Schema columns;
    private CloseableIterable<StructLike> file = CloseableIterable.empty();
    private CloseableIterator<StructLike> rows = CloseableIterator.empty();
    private volatile boolean cancelled;

    TargetReader(TablePath path, Table table) {
        this.path = path;
        this.table = table;
        this.columns = table.schema();
    }

    @Override
    public TableSchema schema() {
        return TableSchema.of(
                path,
                "iceberg",
                table.schema().columns().stream()
                        .map(field -> Column.plain(
                                field.name(),
                                DataType.of(ColumnTypes.kind(field.type())),
                                field.type().toString()))
                        .toList());
    }

    @Override
    public List<Chunk> split(long chunkBytes) {
        return List.of(Chunk.WHOLE);
    }

    @Override
    public Optional<String> highest(String column, Chunk chunk) {
        throw new UnsupportedOperationException("only verify reads Iceberg");
    }

    @Override
    public void singleOutBadRows() {}

    @Override
    public void start(Chunk chunk, RowLayout layout) throws IOException {
        close();
        columns = new Schema(layout.columnNames().stream()
                .map(table.schema().asStruct()::field)
                .toList());
        unread.addAll(Piece.of(table, List.of()));
    }

    @Override
    public boolean fill(Batch batch) throws IOException {
        RowEncoder out = new RowEncoder(batch);
        while (!batch.isFull()) {
            if (cancelled) {
                throw new Refusal(Scope.TRANSIENT, "the read was cancelled", "Run verify again");
            } else if (rows.hasNext()) {
                spell(rows.next(), out);
            } else if (unread.isEmpty()) {
                return false;
            } else {
                file.close();
                file = unread.remove().open(columns);
                rows = file.iterator();
            }
        }
        return true;
    }

    private void spell(StructLike row, RowEncoder out) {
        for (int at = 0; at < row.size(); at++) {
            Object value = row.get(at, Object.class);
            if (value == null) {
                out.nullValue();
            } else {
                out.text(Values.spell(columns.columns().get(at).type(), value));
            }
        }
        out.endRow();
    }

    @Override
    public void cancel() {
        cancelled = true;
    }

    @Override
    public void close() {
        unread.clear();
        rows = CloseableIterator.empty();
        try {
            file.close();
        } catch (IOException ignored) {
            // It was only read.
        }
    }
}
