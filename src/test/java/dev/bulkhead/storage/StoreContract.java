package dev.bulkhead.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.option.Options;
import dev.bulkhead.storage.Store.Move;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store promises. */
abstract class StoreContract {

    /** More than one part on S3. */
    static final int LARGE = 9 << 20;

    @TempDir
    Path folder;

    Store store;

    /** With a root that does not exist yet. */
    abstract Store newStore();

    @BeforeEach
    void open() {
        store = newStore();
    }

    @AfterEach
    void close() {
        store.close();
    }

    static byte[] noise(int size, int seed) {
        byte[] bytes = new byte[size];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    StoredFile put(String name, String text) throws IOException {
        return put(name, text.getBytes(UTF_8));
    }

    StoredFile put(String name, byte[] bytes) throws IOException {
        try (Draft draft = store.create(name)) {
            draft.write(bytes);
            return draft.publishVersion();
        }
    }

    static byte[] bytes(Store from, String name) throws IOException {
        try (InputStream in = from.read(from.stat(name).orElseThrow())) {
            return in.readAllBytes();
        }
    }

    List<String> names() throws IOException {
        return store.list("").stream().map(StoredFile::name).toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 65_536, 65_537, LARGE})
    void aDraftAppearsOnlyOncePublishedAndThenWhole(int size) throws IOException {
        byte[] content = noise(size, size);
        Random random = new Random(size);
        try (Draft draft = store.create("a/b/c.bin")) {
            for (int done = 0, count; done < size; done += count) {
                count = Math.min(size - done, 1 + random.nextInt(1 << random.nextInt(20)));
                if (count == 1) {
                    draft.write(content[done]);
                } else {
                    draft.write(content, done, count);
                }
            }
            assertThat(names()).isEmpty();
            assertThat(store.stat("a/b/c.bin")).isEmpty();
            StoredFile file = draft.publishVersion();
            assertThat(store.list("a")).containsExactly(file);
            assertThat(store.stat("a/b/c.bin")).contains(file);
            assertThat(file.size()).isEqualTo(size);
            assertThatThrownBy(draft::publish).hasMessageContaining("closed");
        }
        assertThat(Arrays.mismatch(bytes(store, "a/b/c.bin"), content)).isNegative();
    }

    @Test
    void listsOddNamesInOrderAndTellsFoldersApart() throws IOException {
        assertThat(store.children("t")).isEmpty();
        store.ping();
        List<String> names = List.of("t.csv", "t/.hidden", "t/a b+c%20&=?#.csv", "t/in/x", "t/line\nbreak", "t2/y");
        for (String name : names) {
            put(name, name);
        }
        assertThat(names()).isEqualTo(names);
        for (String name : names) {
            assertThat(bytes(store, name)).asString(UTF_8).isEqualTo(name);
        }
        assertThat(store.list("t")).hasSize(4);
        assertThat(store.children("").orElseThrow().folders()).containsExactly("t", "t2");
        assertThat(store.children("t").orElseThrow().folders()).containsExactly("t/in");
        assertThat(store.children("t").orElseThrow().files()).hasSize(3);
        assertThat(store.stat("t")).isEmpty();
        assertThat(store.stat("t.csv/below")).isEmpty();
        assertThat(store.list("t.csv")).isEmpty();
    }

    @Test
    void readsAnyRange() throws IOException {
        byte[] content = noise(1 << 20, 1);
        Random random = new Random(2);
        try (SeekableByteChannel channel = store.open(put("f", content))) {
            for (int turn = 0; turn < 20; turn++) {
                int from = random.nextInt(content.length);
                int count = Math.min(content.length - from, random.nextInt(200_000));
                ByteBuffer target = turn % 2 == 0 ? ByteBuffer.allocate(count) : ByteBuffer.allocateDirect(count);
                channel.position(from);
                while (target.hasRemaining()) {
                    assertThat(channel.read(target)).isPositive();
                }
                assertThat(target.flip().mismatch(ByteBuffer.wrap(content, from, count)))
                        .isNegative();
            }
            assertThat(channel.position(content.length).read(ByteBuffer.allocate(1)))
                    .isNegative();
        }
    }

    @Test
    void neverReadsAnotherVersion() throws IOException {
        StoredFile first = put("f", noise(300_000, 1));
        try (InputStream in = store.read(first)) {
            assertThat(in.readNBytes(10)).hasSize(10);
            put("f", noise(300_000, 2));
            assertThatThrownBy(in::readAllBytes).isInstanceOf(FileChangedException.class);
        }
        StoredFile empty = put("e", "");
        store.delete("e");
        store.delete("f");
        store.delete("f");
        assertThatThrownBy(() -> store.read(first).read()).isInstanceOf(FileChangedException.class);
        assertThatThrownBy(() -> store.read(empty).read()).isInstanceOf(FileChangedException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {10, LARGE})
    void oneOfSeveralWinsAName(int size) throws Exception {
        List<Draft> drafts = List.of(store.create("lock"), store.create("lock"), store.create("lock"));
        atOnce(3, racer -> () -> {
            drafts.get(racer).write(noise(size, racer));
            return racer;
        });
        List<Boolean> won = atOnce(3, racer -> () -> drafts.get(racer).publishIfAbsent());
        assertThat(won).containsOnlyOnce(true);
        assertThat(Arrays.mismatch(bytes(store, "lock"), noise(size, won.indexOf(true))))
                .isNegative();
        assertThat(store.removeDrafts("", Instant.now().plusSeconds(60))).isZero();
    }

    @Test
    void deletesOnlyTheVersionThatWasRead() throws IOException {
        StoredFile old = put("f", "one");
        StoredFile current = put("f", "two");
        assertThat(store.deleteIfUnchanged(old)).isFalse();
        assertThat(store.move(old, store, "g")).isEqualTo(Move.CHANGED);
        assertThat(store.list("")).containsExactly(current);
        assertThat(store.deleteIfUnchanged(current)).isTrue();
        assertThat(store.deleteIfUnchanged(current)).isFalse();
        assertThat(names()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 2 << 20})
    void movesWithinAndBetweenStores(int size) throws IOException {
        assertThat(store.move(put("in/a b+.csv", noise(size, 1)), store, "out/f"))
                .isEqualTo(Move.DONE);
        assertThat(names()).containsExactly("out/f");
        try (Store other = Store.open(folder.resolve("other").toString(), Options.DEFAULTS)) {
            assertThat(store.move(store.stat("out/f").orElseThrow(), other, "x/y"))
                    .isEqualTo(Move.DONE);
            assertThat(other.move(other.stat("x/y").orElseThrow(), store, "back"))
                    .isEqualTo(Move.DONE);
            assertThat(other.list("")).isEmpty();
        }
        assertThat(names()).containsExactly("back");
        assertThat(Arrays.mismatch(bytes(store, "back"), noise(size, 1))).isNegative();
    }

    @Test
    void aMoveReplacesNothingButFinishesOneThatWasInterrupted() throws IOException {
        StoredFile file = put("f", "one");
        put("other", "two");
        put("copied", "one");
        assertThat(store.move(file, store, "other")).isEqualTo(Move.TAKEN);
        assertThat(store.move(file, store, "f")).isEqualTo(Move.TAKEN);
        assertThat(bytes(store, "other")).asString(UTF_8).isEqualTo("two");
        assertThat(store.move(file, store, "copied")).isEqualTo(Move.DONE);
        assertThat(names()).containsExactly("copied", "other");
    }

    @Test
    void twoWhoMoveOneFileLoseNothing() throws Exception {
        for (int turn = 0; turn < 10; turn++) {
            StoredFile file = put("f", "turn " + turn);
            String name = "moved/" + turn;
            assertThat(atOnce(2, racer -> () -> store.move(file, store, name))).contains(Move.DONE);
            assertThat(bytes(store, name)).asString(UTF_8).isEqualTo("turn " + turn);
            assertThat(store.stat("f")).isEmpty();
        }
    }

    @Test
    void removesOnlyDraftsThatAreIdle() throws IOException {
        put("t/kept", "kept");
        try (Draft abandoned = store.create("t/deep/abandoned");
                Draft elsewhere = store.create("t2/live")) {
            abandoned.write(new byte[LARGE]);
            elsewhere.write(new byte[LARGE]);
            assertThat(store.removeDrafts("t", Instant.now().minusSeconds(60))).isZero();
            assertThat(store.removeDrafts("t", Instant.now().plusSeconds(60))).isOne();
            assertThatThrownBy(abandoned::publish).isInstanceOf(IOException.class);
            elsewhere.publish();
        }
        store.removeEmptyFolders("");
        assertThat(names()).containsExactly("t/kept", "t2/live");
        assertThat(store.children("t/deep")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"../x", "a/../../x", "/x", "a//b", "a/", ".", "a/./b", "a\0b"})
    void noNameLeadsOut(String name) throws IOException {
        StoredFile file = put("f", "f");
        assertThatThrownBy(() -> store.create(name)).hasMessageContaining("is refused");
        assertThatThrownBy(() -> store.stat(name)).hasMessageContaining("is refused");
        assertThatThrownBy(() -> store.list(name)).hasMessageContaining("is refused");
        assertThatThrownBy(() -> store.delete(name)).hasMessageContaining("is refused");
        assertThatThrownBy(() -> store.move(file, store, name)).hasMessageContaining("is refused");
    }

    private static <T> List<T> atOnce(int count, IntFunction<Callable<T>> work) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> result :
                    threads.invokeAll(IntStream.range(0, count).mapToObj(work).toList())) {
                results.add(result.get());
            }
            return results;
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void findingThatAFolderCanBeWrittenLeavesNothing() throws IOException {
        store.requireWritable("new/folder");

        assertThat(store.children("")).isEmpty();
        assertThat(store.removeDrafts("", Instant.MAX)).isZero();
    }
}
