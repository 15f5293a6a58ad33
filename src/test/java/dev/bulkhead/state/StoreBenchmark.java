package dev.bulkhead.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The figures of {@code docs/state.md}. It takes minutes, so it runs only by name: {@code -Dtest=StoreBenchmark}. */
class StoreBenchmark {
    private static final int CHECKPOINTS = 100_000;

    @TempDir
    Path folder;

    @Test
    void sizeAndTimeToOpenDoNotGrowWithTheCheckpoints() throws IOException {
        Path file = folder.resolve(H2Store.FILE);
        Checkpointing job = new Checkpointing(1000);
        try (StateStore store = H2Store.writer(folder, RandomAccessFile::new)) {
            RunRecorder recorder = new RunRecorder(store, 30, StateStoreContract.START);
            recorder.record(job.next());
            long live = Files.size(file);
            System.out.println("Written anew: " + live + " bytes");
            long start = System.nanoTime();
            long largest = 0;
            for (int checkpoint = 1, shown = 1000; checkpoint <= CHECKPOINTS; checkpoint++) {
                recorder.record(job.next());
                largest = Math.max(largest, Files.size(file));
                if (checkpoint == shown) {
                    long micros = (System.nanoTime() - start) / 1000 / checkpoint;
                    System.out.println(checkpoint + " checkpoints, " + micros + " us each: " + Files.size(file)
                            + " bytes, at most " + largest + "; opened and read in " + microsToRead() + " us");
                    shown *= 10;
                }
            }
            assertThat(new History(store).runs().get(0).checkpoints()).isEqualTo(CHECKPOINTS + 1);
            assertThat(largest).isLessThan(2 * live + H2Store.SLACK);
        }
    }

    /** The best of some tries. */
    private long microsToRead() throws IOException {
        long best = Long.MAX_VALUE;
        for (int tries = 0; tries < 20; tries++) {
            long start = System.nanoTime();
            try (StateStore reader = H2Store.reader(folder)) {
                assertThat(reader.page("table/", "")).hasSize(1000);
            }
            best = Math.min(best, System.nanoTime() - start);
        }
        return best / 1000;
    }
}
