package dev.bulkhead.connector.postgres;

import dev.bulkhead.bench.data.Sample;
import dev.bulkhead.connector.postgres.log.Blueprint;
import dev.bulkhead.connector.postgres.log.Field;
import dev.bulkhead.connector.postgres.log.Keying;
import dev.bulkhead.connector.postgres.log.LogLayout;
import dev.bulkhead.connector.postgres.log.RowImage;
import dev.bulkhead.connector.postgres.log.RowSpelling;
import dev.bulkhead.connector.postgres.log.Shape;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.TableChangedException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Turning the rows of pgoutput's messages into those of a batch. */
@State(Scope.Thread)
public class PgOutputBenchmark {
    private final List<byte[]> tuples =
            Sample.rows().stream().map(PgOutputBenchmark::tuple).toList();
    private final LogLayout logged = new LogLayout(new int[] {0, 1, 2, 3}, new boolean[] {true, false, false, false});
    private final RowImage image = new RowImage(Sample.LAYOUT.columns().size(), Optional.empty());
    private final RowSpelling spelling = new RowSpelling(shape(), Sample.LAYOUT);
    private final Batch batch = new Batch();

    @Benchmark
    public int decode() throws TableChangedException {
        batch.clear();
        RowEncoder out = new RowEncoder(batch);
        for (byte[] tuple : tuples) {
            image.read(ByteBuffer.wrap(tuple), logged, false);
            spelling.write(image, out);
        }
        return batch.length();
    }

    @TearDown
    public void check() {
        Sample.requireIn(batch);
    }

    private static Shape shape() {
        List<Field> fields = new ArrayList<>();
        for (Column column : Sample.LAYOUT.columns()) {
            fields.add(new Field(
                    fields.size() + 1, "", 0, -1, false, column, new Field.Values(0, Set.of(), List.of(), List.of())));
        }
        Keying keying = new Keying(List.of("id"), true, "");
        return Shape.of(
                Selection.whole(new TablePath("public", "sample")),
                new Blueprint(1, 'r', fields, fields.size(), true, keying, Optional.empty(), List.of(), Map.of()));
    }

    private static byte[] tuple(List<Optional<byte[]>> row) {
        ByteBuffer tuple = ByteBuffer.allocate(256).putShort((short) row.size());
        for (Optional<byte[]> value : row) {
            value.ifPresentOrElse(
                    bytes -> tuple.put((byte) 't').putInt(bytes.length).put(bytes), () -> tuple.put((byte) 'n'));
        }
        return Arrays.copyOf(tuple.array(), tuple.position());
    }
}
