package dev.bulkhead.model;

import dev.bulkhead.bench.data.Sample;
import java.util.List;
import java.util.Optional;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Writing and walking rows in the text format. */
@State(Scope.Thread)
public class TextRowsBenchmark {
    private final List<List<Optional<byte[]>>> rows = Sample.rows();
    private final Batch batch = new Batch();

    public TextRowsBenchmark() {
        Sample.fill(rows, batch);
    }

    @Benchmark
    public int encode() {
        return Sample.fill(rows, batch);
    }

    @Benchmark
    public int walk() {
        RowCursor cursor = new RowCursor(batch, Sample.LAYOUT.columns().size());
        int nulls = 0;
        while (cursor.next()) {
            nulls += cursor.isNull(2) ? 1 : 0;
        }
        return nulls;
    }

    @TearDown
    public void check() {
        Sample.requireIn(batch);
    }
}
