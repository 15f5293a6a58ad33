package dev.bulkhead.engine.verify;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.TableReader;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one end, to be read in the target's shape. This is all that a comparison knows of a source.
 *
 * @param fits one for each column, or none
 * @param phase to which its errors are put down
 */
record Feed(SourceTable table, RowLayout layout, List<Optional<UnaryOperator<String>>> fits, Phase phase) {

    interface RowHandler {
        /** {@code misfit} says why the target cannot hold the row, which then has that value as the source spells it. */
        void accept(RowCursor row, @Nullable String misfit);
    }

    /** A batch for each end, and one more for fitted values, has to fit into a worker's share of the heap. */
    private static final int BATCH_BYTES = 256 << 10;

    static Feed ofTarget(SourceTable table, RowFormat format, List<Column> columns) {
        return new Feed(table, new RowLayout(format, columns), List.of(), Phase.SINK_INIT);
    }

    void read(TableReader reader, Chunk chunk, RowHandler handler) throws Exception {
        boolean fitted = fits.stream().anyMatch(Optional::isPresent);
        Batch batch = new Batch();
        Batch line = new Batch();
        batch.aimFor(BATCH_BYTES);
        reader.start(chunk, layout);
        for (boolean more = true; more; batch.clear()) {
            more = reader.fill(batch);
            RowCursor row = new RowCursor(batch, layout.columns().size());
            while (row.next()) {
                if (fitted) {
                    fit(row, line, handler);
                } else {
                    handler.accept(row, null);
                }
            }
        }
    }

    private void fit(RowCursor row, Batch line, RowHandler handler) {
        String misfit = null;
        RowEncoder out = new RowEncoder(line);
        for (int column = 0; column < fits.size(); column++) {
            if (fits.get(column).isPresent() && !row.isNull(column)) {
                try {
                    out.text(fits.get(column).get().apply(row.text(column)));
                    continue;
                } catch (IllegalArgumentException refused) {
                    misfit = "in column " + layout.columns().get(column).name() + ", " + refused.getMessage();
                }
            }
            out.verbatim(row.bytes(), row.start(column), row.end(column));
        }
        out.endRow();
        RowCursor result = new RowCursor(line, fits.size());
        result.next();
        handler.accept(result, misfit);
        line.clear();
    }
}
