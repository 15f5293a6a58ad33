package dev.bulkhead.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2StoreTest extends StateStoreContract {
    @Override
    StoreSpec spec() {
        return new StoreSpec("shop", folder, Optional.empty(), 30, UnaryOperator.identity());
    }

    @Override
    void raiseFormat() throws IOException {
        byte[] bytes = Files.readAllBytes(file());
        Seal seal = Seal.of(bytes).orElseThrow();
        new Seal(seal.format() + 1, seal.length(), seal.checksum()).writeTo(bytes);
        Files.write(file(), bytes);
    }

    @Test
    void everyKindOfDamageIsNamedAndTheFileIsLeftAsItIs() throws IOException {
        for (int n = 0; n < 5; n++) {
            String key = "key" + n;
            store.write(changes -> changes.put(key, "value"));
        }
        byte[] whole = Files.readAllBytes(file());
        Random random = new Random(3);
        byte[] garbage = new byte[whole.length];
        random.nextBytes(garbage);
        List<byte[]> damaged = new ArrayList<>(List.of(garbage, new byte[whole.length]));
        for (int length = 0; length < whole.length; length += 2048) {
            damaged.add(Arrays.copyOf(whole, length));
        }
        for (int n = 0; n < 60; n++) {
            byte[] flipped = whole.clone();
            int at = n < 20 ? random.nextInt(Seal.SIZE) : random.nextInt(8192, whole.length);
            flipped[at] = (byte) (flipped[at] ^ (1 << random.nextInt(8)));
            damaged.add(flipped);
        }

        for (byte[] content : damaged) {
            close();
            Files.write(file(), content);
            open();
            assertThatThrownBy(() -> store.write(changes -> changes.put("a", "1")))
                    .hasMessageContainingAll(file() + " is damaged", "move it away");
            assertThatThrownBy(this::committed).hasMessageContaining("is damaged");
            assertThat(Files.readAllBytes(file())).isEqualTo(content);
        }
    }

    @Test
    void aFullDiskIsNamedAndCostsNoEarlierWrite() throws IOException {
        TestDisk disk = new TestDisk();
        try (StateStore small = H2Store.writer(folder, disk)) {
            small.write(changes -> changes.put("a", "1"));
            disk.limit(Files.size(file()) + 6000);

            assertThatThrownBy(() -> small.write(changes -> changes.put("b", "x".repeat(9000))))
                    .hasMessageContainingAll(file().toString(), "No space left on device", "state.dir");
            assertThat(committed()).isEqualTo(Map.of("a", "1"));

            small.write(changes -> changes.put("c", "3"));
            assertThat(committed()).isEqualTo(Map.of("a", "1", "c", "3"));
        }
    }

    /** Each picture is what a kill would leave: the file in the middle of a write, or of its rewriting. */
    @Test
    void aKillAtAnyMomentLeavesTheLastWriteOrTheNext(@TempDir Path after) throws IOException {
        AtomicInteger written = new AtomicInteger();
        AtomicInteger drafts = new AtomicInteger();
        TestDisk disk = new TestDisk();
        try (StateStore doomed = H2Store.writer(folder, disk)) {
            doomed.write(changes -> fill(changes, 0));
            disk.betweenBytes(target -> {
                drafts.addAndGet(target.getName().equals(H2Store.DRAFT) ? 1 : 0);
                Files.copy(file(), after.resolve(H2Store.FILE), StandardCopyOption.REPLACE_EXISTING);
                try (StateStore next = H2Store.writer(after, RandomAccessFile::new)) {
                    next.write(changes -> changes.put("next", "run"));
                    assertThat(Set.copyOf(entries(next, "key").values()))
                            .singleElement()
                            .isIn(value(written.get()), value(written.get() + 1));
                }
            });
            while (drafts.get() == 0 && written.get() < 100) {
                doomed.write(changes -> fill(changes, written.get() + 1));
                written.incrementAndGet();
            }
        }
        assertThat(drafts).hasPositiveValue();
    }

    @Test
    void readersInNoOnesWaySeeWholeWritesWhileTheFileIsRewritten() throws IOException {
        store.write(changes -> fill(changes, 0));
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> Unchecked.get(() -> {
            for (int round = 1; round <= 100; round++) {
                int now = round;
                store.write(changes -> fill(changes, now));
            }
            return store;
        }));

        do {
            assertThat(Set.copyOf(committed().values())).hasSize(1);
        } while (!writer.isDone());
        writer.join();
    }

    @Test
    void theFileFollowsTheLiveStateAndACheckpointWritesOnlyWhatChanged() throws IOException {
        TestDisk disk = new TestDisk();
        Checkpointing job = new Checkpointing(1000);
        long largest = 0;
        try (StateStore aging = H2Store.writer(folder, disk)) {
            RunRecorder recorder = new RunRecorder(aging, 30, START);
            recorder.record(job.next());
            long live = Files.size(file());
            for (int checkpoint = 0; checkpoint < 1000; checkpoint++) {
                recorder.record(job.next());
                largest = Math.max(largest, Files.size(file()));
            }

            assertThat(largest).isLessThan(2 * live + H2Store.SLACK).isLessThan(disk.written() / 5);
            assertThat(disk.written() / 1000).isLessThan(live / 4);
        }
    }

    @Test
    void theFileShrinksWhenItsContentGoesAndKeepsItsPermissions() throws IOException {
        store.write(changes -> changes.put("large", "x".repeat(4 << 20)));
        Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rw-------");
        Files.setPosixFilePermissions(file(), ownerOnly);
        store.write(changes -> changes.removeAll(""));

        assertThat(Files.size(file())).isLessThan(20_000);
        assertThat(Files.getPosixFilePermissions(file())).isEqualTo(ownerOnly);
    }

    private Path file() {
        return folder.resolve(H2Store.FILE);
    }

    private static void fill(StateStore.Changes changes, int round) throws IOException {
        for (int n = 0; n < 10; n++) {
            changes.put("key" + n, value(round));
        }
    }

    private static String value(int round) {
        return round + "x".repeat(10_000);
    }
}
