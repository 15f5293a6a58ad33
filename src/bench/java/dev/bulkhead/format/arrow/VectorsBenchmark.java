package dev.bulkhead.format.arrow;

import dev.bulkhead.bench.data.Sample;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.plugin.TypedRow;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A plugin that adds up a batch's ids, amounts and times, which it gets as Arrow vectors or as rows. */
@State(Scope.Thread)
public class VectorsBenchmark {
    /** As many as fill a batch of 2 MB, which is what a large table comes in. */
    public static final int ROWS = 25 * Sample.ROWS;

    private static final List<Column> COLUMNS = Sample.LAYOUT.columns();

    private final Batch batch = new Batch();
    private final BatchVectors vectors = new BatchVectors(COLUMNS);

    /** The sums, with the times in microseconds. */
    public record Totals(long ids, BigDecimal amounts, long times) {}

    public VectorsBenchmark() {
        Sample.fill(
                Collections.nCopies(ROWS / Sample.ROWS, Sample.rows()).stream()
                        .flatMap(List::stream)
                        .toList(),
                batch);
    }

    @Benchmark
    public Totals vectors() {
        VectorSchemaRoot view = vectors.view(batch);
        BigIntVector id = (BigIntVector) view.getVector(0);
        DecimalVector amount = (DecimalVector) view.getVector(2);
        TimeStampVector made = (TimeStampVector) view.getVector(3);
        long ids = 0;
        BigDecimal amounts = BigDecimal.ZERO;
        long times = 0;
        for (int row = 0; row < view.getRowCount(); row++) {
            ids += id.get(row);
            amounts = amount.isNull(row) ? amounts : amounts.add(amount.getObject(row));
            times += made.get(row);
        }
        return new Totals(ids, amounts, times);
    }

    @Benchmark
    public Totals rows() {
        RowCursor cursor = new RowCursor(batch, COLUMNS.size());
        long ids = 0;
        BigDecimal amounts = BigDecimal.ZERO;
        long times = 0;
        while (cursor.next()) {
            String[] texts = new String[COLUMNS.size()];
            Arrays.setAll(texts, column -> cursor.isNull(column) ? null : cursor.text(column));
            TypedRow row = new TypedRow(COLUMNS, Arrays.asList(texts));
            ids += (Long) row.value(0);
            amounts = row.value(2) instanceof BigDecimal amount ? amounts.add(amount) : amounts;
            LocalDateTime made = (LocalDateTime) row.value(3);
            times += made.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + made.get(ChronoField.MICRO_OF_SECOND);
        }
        return new Totals(ids, amounts, times);
    }

    @TearDown
    public void check() {
        try (vectors) {
            if (!vectors().equals(rows())) {
                throw new IllegalStateException("The vectors give " + vectors() + ", and the rows " + rows());
            }
        }
    }
}
