package dev.bulkhead.engine.backlog;

import dev.bulkhead.bench.data.Sample;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Framing changes for a backlog and reading them back, each in a transaction of its own. */
@State(Scope.Thread)
public class FramesBenchmark {
    private final List<Parcel> parcels = IntStream.range(0, Sample.ROWS)
            .mapToObj(row -> new Parcel("0/" + (20_000_000 + row), row, 0, 1, new byte[60], new byte[110], null, null))
            .toList();

    @Benchmark
    public List<Parcel> roundTrip() throws IOException {
        return Frames.decode(Frames.encode(parcels, "place"), "place", text -> {
                    throw new IllegalStateException("These parcels have no position.");
                })
                .orElseThrow();
    }
}
