package dev.bulkhead.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every state store does. A new kind of store gets a subclass. */
abstract class StateStoreContract {
    static final TablePath ODD = new TablePath("a.b", "größe \"😀\"\n\0'; --");
    static final TablePath PLAIN = new TablePath("public", "plain");
    static final Instant START = Instant.parse("2026-03-01T10:15:30.123Z");

    @TempDir
    Path folder;

    StateFolder held;
    StateStore store;

    /** The same store each time it is asked for, and a new one for each test. */
    abstract StoreSpec spec();

    /** Makes the closed store look as if a later version had written it. */
    abstract void raiseFormat() throws IOException;

    @BeforeEach
    void open() throws IOException {
        held = StateFolder.lock(folder);
        store = held.store(spec());
    }

    @AfterEach
    void close() throws IOException {
        held.close();
    }

    @Test
    void randomWritesLeaveWhatAMapWouldHoldAlsoAfterReopening() throws IOException {
        Random random = new Random(7);
        NavigableMap<String, String> expected = new TreeMap<>();
        for (int round = 0; round < 60; round++) {
            store.write(changes -> {
                for (int step = random.nextInt(40); step > 0; step--) {
                    change(random, changes, expected);
                }
            });
            if (round % 10 == 0) {
                reopen();
            }
            String prefix = text(random, 2).substring(1);
            assertThat(entries(store, prefix)).containsExactlyEntriesOf(expected.subMap(prefix, prefix + "\u007f"));
        }
        assertThat(expected).hasSizeGreaterThan(20);
    }

    @Test
    void aLargeWriteThatFailsLeavesNothing() throws IOException {
        store.write(changes -> changes.put("kept", "1"));

        assertThatThrownBy(() -> store.write(changes -> {
                    changes.remove("kept");
                    for (int n = 0; n < 3000; n++) {
                        changes.put("lost" + n, "x".repeat(2000));
                    }
                    throw new IOException("the feed broke");
                }))
                .hasMessage("the feed broke");

        store.write(changes -> changes.put("later", "2"));
        assertThat(committed()).isEqualTo(Map.of("kept", "1", "later", "2"));
    }

    @Test
    void pagesAreBoundedInEntriesAndInBytes() throws IOException {
        store.write(changes -> {
            for (int n = 0; n < 2500; n++) {
                changes.put("small/" + n, "x");
            }
            for (int n = 0; n < 5; n++) {
                changes.put("large/" + n, "x".repeat(StateStore.PAGE_BYTES / 2));
            }
        });

        assertThat(store.page("small/", "")).hasSize(StateStore.PAGE_ENTRIES);
        assertThat(store.page("large/", "")).hasSize(2);
        assertThat(entries(store, "")).hasSize(2505);
    }

    @Test
    void aReaderSeesOnlyWhatIsCommittedAndWhetherTheWriterLives() throws IOException {
        store.write(changes -> changes.put("a", "1"));
        store.write(changes -> {
            changes.put("a", "2");
            changes.put("b", "x".repeat(3 << 20));
            assertThat(committed()).isEqualTo(Map.of("a", "1"));
        });

        try (StateStore reader = spec().reader()) {
            assertThat(reader.hasWriter()).isTrue();
            held.close();
            await().until(() -> !reader.hasWriter());
            assertThat(entries(reader, "a")).isEqualTo(Map.of("a", "2"));
        }
    }

    @Test
    void aStoreThatWasNeverWrittenIsEmpty() throws IOException {
        assertThat(committed()).isEmpty();
    }

    @Test
    void aClosedStoreStaysClosed() throws IOException {
        held.close();

        assertThatThrownBy(() -> store.write(changes -> changes.put("a", "1"))).hasMessageContaining("closed");
    }

    @Test
    void anInterruptedThreadWritesAndStaysInterrupted() throws IOException {
        for (int n = 0; n < 4; n++) {
            Thread.currentThread().interrupt();
            store.write(changes -> changes.put("a", "x".repeat(1 << 20)));
            store.write(changes -> changes.put("a", "small"));
            assertThat(entries(store, "")).isEqualTo(Map.of("a", "small"));
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        store.write(changes -> changes.put("a", "1"));
        held.close();
        raiseFormat();
        open();

        assertThatThrownBy(() -> store.write(changes -> changes.put("a", "2")))
                .hasMessageContainingAll("has format 2", "newer Bulkhead");
        assertThatThrownBy(this::committed).hasMessageContaining("has format 2");
    }

    @Test
    void theHistoryHoldsTheLatestRunsWithTheirTables() throws IOException {
        TableFailure failure = new TableFailure(
                ODD, Phase.RUNTIME_WRITE, "postgres", "x.Error", "nö", Instant.EPOCH, "23514", "Mend it", true);
        List<TableStatus> tables = List.of(TableStatus.failed(failure), copied(PLAIN, 12));
        for (int run = 1; run <= 12; run++) {
            new RunRecorder(store, 3, START).record(report(JobStatus.FAILED, tables));
        }
        History history = new History(store);

        assertThat(history.runs()).map(PastRun::number).containsExactly(10L, 11L, 12L);
        assertThat(history.runs().get(0).totals()).isEqualTo(new PastRun.Totals(2, 1, 1, 12, 3));
        assertThat(history.report("shop", history.runs().get(2))).isEqualTo(report(JobStatus.FAILED, tables));
        assertThat(committed()).hasSize(3 * 3);
    }

    @Test
    void aRunWithoutAnEndHasDiedOnceItsProcessIsGoneOrAnotherHasBegun() throws IOException {
        new RunRecorder(store, 9, START).begin(report(JobStatus.RUNNING, List.of()));
        new RunRecorder(store, 9, START).begin(report(JobStatus.RUNNING, List.of()));

        try (StateStore reader = spec().reader()) {
            assertThat(new History(reader).runs()).map(PastRun::died).containsExactly(true, false);
            held.close();
            await().until(() -> !reader.hasWriter());
            assertThat(new History(reader).runs())
                    .map(PastRun::status)
                    .containsExactly(JobStatus.FAILED, JobStatus.FAILED);
        }
    }

    @Test
    void anEntryThatMakesNoSenseIsDamage() throws IOException {
        store.write(changes -> changes.put(History.keyOf(1), "{\"run\": []}"));

        assertThatThrownBy(() -> new History(store).runs()).hasMessageContainingAll("damaged", History.keyOf(1));
    }

    void reopen() throws IOException {
        close();
        open();
    }

    Map<String, String> committed() throws IOException {
        try (StateStore reader = spec().reader()) {
            return entries(reader, "");
        }
    }

    static Map<String, String> entries(StateStore from, String prefix) throws IOException {
        Map<String, String> entries = new LinkedHashMap<>();
        from.scan(
                prefix,
                entry -> assertThat(entries.put(entry.key(), entry.value())).isNull());
        return entries;
    }

    static TableStatus copied(TablePath table, long rows) {
        return new TableStatus(table, TableState.DONE, rows, 3, Duration.ofMillis(250), null);
    }

    static JobReport report(JobStatus status, List<TableStatus> tables) {
        return new JobReport("shop", RunKind.RESUMED, status, null, false, tables, Duration.ofMillis(1500));
    }

    private static void change(Random random, StateStore.Changes changes, NavigableMap<String, String> expected)
            throws IOException {
        String key = text(random, 3);
        String value = text(random, 50).substring(1);
        int choice = random.nextInt(40);
        if (choice == 0) {
            changes.removeAll(key);
            expected.keySet().removeIf(other -> other.startsWith(key));
        } else if (choice < 10) {
            changes.remove(key);
            expected.remove(key);
        } else if (choice < 15) {
            assertThat(changes.add(key, value)).isEqualTo(expected.putIfAbsent(key, value) == null);
        } else {
            changes.put(key, value);
            expected.put(key, value);
        }
    }

    /** Of the characters that SQL, its arrays and its collations treat specially. */
    private static String text(Random random, int most) {
        String letters = "aB _%\\'\",{~";
        StringBuilder text = new StringBuilder();
        random.ints(1 + random.nextInt(most), 0, letters.length()).forEach(at -> text.append(letters.charAt(at)));
        return text.toString();
    }
}
