package dev.bulkhead.connector.mysql;

import dev.bulkhead.bench.data.Sample;
import dev.bulkhead.connector.mysql.catalog.RowTranscoder;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowEncoder;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Optional;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Turning the rows of MySQL's text protocol into those of a batch. */
@State(Scope.Thread)
public class MySqlRowsBenchmark {
    private final List<byte[]> packets =
            Sample.rows().stream().map(MySqlRowsBenchmark::packet).toList();
    private final RowTranscoder transcoder = new RowTranscoder(Sample.LAYOUT, List.of("id"));
    private final Batch batch = new Batch();

    @Benchmark
    public int transcode() {
        batch.clear();
        RowEncoder out = new RowEncoder(batch);
        for (byte[] packet : packets) {
            transcoder.transcode(packet, out);
        }
        return batch.length();
    }

    @TearDown
    public void check() {
        Sample.requireIn(batch);
    }

    private static byte[] packet(List<Optional<byte[]>> row) {
        ByteArrayOutputStream packet = new ByteArrayOutputStream();
        for (Optional<byte[]> value : row) {
            packet.write(value.map(bytes -> bytes.length).orElse(0xfb));
            value.ifPresent(packet::writeBytes);
        }
        return packet.toByteArray();
    }
}
