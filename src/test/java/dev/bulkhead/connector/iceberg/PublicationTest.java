package dev.bulkhead.connector.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.iceberg.data.Duplicates;
import dev.bulkhead.connector.iceberg.data.Fanout;
import dev.bulkhead.connector.iceberg.data.Helpers;
import dev.bulkhead.connector.iceberg.data.Row;
import dev.bulkhead.connector.iceberg.store.StoreIO;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.staging.Commit;
import dev.bulkhead.staging.Publisher;
import dev.bulkhead.staging.StagedTable;
import dev.bulkhead.staging.Upload;
import dev.bulkhead.storage.StoreOptions;
import dev.bulkhead.testing.S3Server;
import dev.bulkhead.testing.TcpProxy;
import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.ThreadPools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The publisher alone, called as committers of several processes may call it. */
class PublicationTest {
    private static final TablePath PATH = new TablePath("public", "t");
    private static final Warnings SILENT = new Warnings() {
        @Override
        public void warn(String message) {}

        @Override
        public void warn(TablePath table, String message) {}
    };

    @TempDir
    Path folder;

    private Lake lake;
    private Options options;
    private IcebergPublisher publisher;
    private StagedTable table = table();
    private int commits;

    private static StagedTable table(String... key) {
        Column id = Column.plain("id", DataType.of(Kind.INTEGER), "int");
        return new StagedTable(PATH, PATH, List.of(id.required(), id.named("n")), List.of(key), false, Map.of());
    }

    private void open(Lake.Sort sort, UnaryOperator<Options> choices) {
        lake = new Lake(sort, folder);
        options = choices.apply(lake.options());
        publisher = new IcebergPublisher("job", options, folder, SILENT);
    }

    @AfterEach
    void close() {
        publisher.close();
        lake.close();
    }

    /** Each step is an operation and a row, such as {@code INSERT 1 2}. */
    private Commit upload(boolean copy, Commit.Mode mode, String... steps) throws IOException {
        Batch batch = new Batch();
        List<Changes.Op> ops = new ArrayList<>();
        for (String step : steps) {
            String[] words = step.split(" ", 2);
            ops.add(Changes.Op.valueOf(words[0]));
            batch.offer((words[1].replace(' ', '\t') + "\n").getBytes(UTF_8));
        }
        Upload.Rows rows = new Upload.Rows() {
            private boolean read;

            @Override
            public Optional<Upload.Piece> next() {
                Optional<Upload.Piece> piece = read ? Optional.empty() : Optional.of(new Upload.Piece(batch, ops, ""));
                read = true;
                return piece;
            }

            @Override
            public void rewind() {
                read = false;
            }
        };
        String id = "job12345-" + (1000 + ++commits);
        String receipt = publisher.write(new Upload(id, table, copy, mode, true, 0, rows));
        return new Commit("job12345", commits, table, mode, List.of(new Commit.Written(id, receipt)));
    }

    private Commit copy(String... steps) throws Exception {
        Commit commit = upload(true, Commit.Mode.REPLACE, steps);
        publisher.commit(commit, () -> {});
        return commit;
    }

    private Commit change(String... steps) throws Exception {
        Commit commit = upload(false, Commit.Mode.APPEND, steps);
        publisher.commit(commit, () -> {});
        return commit;
    }

    @Test
    void aRepetitionChangesNothingAfterExpiryAndAnotherWritersCommit() throws Exception {
        open(Lake.Sort.LOCAL, plain -> plain.with(IcebergOptions.RETENTION, Duration.ZERO));
        Commit first = copy("INSERT 1 1");
        Commit second = change("INSERT 2 2", "INSERT 2 2");
        lake.table("t").newFastAppend().commit();
        publisher.maintain(table, () -> {});
        assertThat(lake.table("t").snapshots()).hasSize(1);

        publisher.commit(second, () -> {});
        publisher.commit(first, () -> {});

        assertThat(lake.rows("t")).containsExactly("1|1", "2|2", "2|2");
        assertThat(lake.files()).noneMatch(name -> name.contains("_uploads"));
    }

    @Test
    @Timeout(60)
    void aCommitAndItsUpkeepGoOnWhileOtherTablesHangOnEveryPooledThread() throws Exception {
        open(
                Lake.Sort.LOCAL,
                plain -> plain.with(IcebergOptions.RETENTION, Duration.ZERO).with(IcebergOptions.COMPACT_FILES, 2));
        CompletableFuture<Void> answer = new CompletableFuture<>();
        Thread caller = Thread.currentThread();
        try {
            for (int hung = 0; hung < 8 + ThreadPools.WORKER_THREAD_POOL_SIZE; hung++) {
                Runnable hang = () -> {
                    if (!Thread.currentThread().equals(caller)) {
                        answer.join();
                    }
                };
                ThreadPools.getWorkerPool().execute(hang);
                Helpers.POOL.execute(hang);
            }
            copy("INSERT 1 1", "INSERT 2 2");
            change("INSERT 3 3");
            change("DELETE 1 1");
            publisher.maintain(table, () -> {});
        } finally {
            answer.complete(null);
        }
        assertThat(lake.rows("t")).containsExactly("2|2", "3|3");
        assertThat(lake.table("t").snapshots()).hasSize(1);
    }

    @Test
    void aSmallCommitToABucketTakesFewRequests() throws Exception {
        List<String> requests = new CopyOnWriteArrayList<>();
        try (TcpProxy proxy = new TcpProxy(S3Server.shared().port(), () -> (bytes, count) -> {
            new String(bytes, 0, count, UTF_8)
                    .lines()
                    .limit(1)
                    .filter(line -> line.endsWith(" HTTP/1.1"))
                    .forEach(requests::add);
            return TcpProxy.Fate.PASS;
        })) {
            open(
                    Lake.Sort.S3,
                    plain -> plain.with(StoreOptions.ENDPOINT, URI.create("http://127.0.0.1:" + proxy.port())));
            copy("INSERT 1 1");
            publisher.maintain(table, () -> {});
            assertThat(requests).hasSizeLessThanOrEqualTo(32);
            requests.clear();

            change("INSERT 2 2");
            publisher.maintain(table, () -> {});
            assertThat(requests).hasSizeLessThanOrEqualTo(20);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCommitterThatIsOvertakenAtAnyMomentAddsNothingAndLeavesNothing(Lake.Sort sort) throws Exception {
        open(sort, plain -> plain.with(IcebergOptions.COMPACT_FILES, 1000));
        copy();
        int rounds = 0;
        for (int moment = 1; ; moment *= 3) {
            Commit commit = upload(false, Commit.Mode.APPEND, "INSERT 1 1");
            AtomicInteger signs = new AtomicInteger(moment);
            publisher.commit(commit, () -> {
                if (signs.decrementAndGet() == 0) {
                    Unchecked.get(() -> {
                        publisher.commit(commit, () -> {});
                        return commit;
                    });
                }
            });
            rounds++;
            if (signs.get() > 0) {
                break;
            }
        }
        publisher.maintain(table, () -> {});

        assertThat(rounds).isGreaterThan(2);
        assertThat(lake.rows("t")).hasSize(rounds);
        if (sort != Lake.Sort.REST) {
            assertThat(lake.files())
                    .filteredOn(name -> name.endsWith(".parquet"))
                    .hasSize(rounds);
        }
    }

    @Test
    void aLostAnswerIsSettledByAskingTheTable() throws Exception {
        open(Lake.Sort.REST, plain -> plain);
        lake.server().loseAnAnswer();

        copy("INSERT 1 1");

        assertThat(lake.server().hasLostIt()).isTrue();
        assertThat(lake.rows("t")).containsExactly("1|1");
        assertThat(lake.table("t").snapshots()).hasSize(1);
        assertThat(lake.files()).as("uploads").isEmpty();
    }

    @Test
    void aDamagedOrOutdatedUploadIsLostForGood() throws Exception {
        open(Lake.Sort.LOCAL, plain -> plain);
        copy("INSERT 1 1");
        Commit damaged = upload(false, Commit.Mode.APPEND, "INSERT 2 2");
        Path head = lake.path()
                .resolve("public/t/_uploads/" + damaged.uploads().get(0).id() + ".changes");
        Files.write(head, Arrays.copyOf(Files.readAllBytes(head), 20));
        Commit outdated = upload(true, Commit.Mode.REPLACE, "INSERT 3 3");
        lake.table("t").updateSpec().addField("n").commit();

        for (Commit commit : List.of(damaged, outdated, outdated)) {
            assertThatThrownBy(() -> publisher.commit(commit, () -> {})).isInstanceOf(Publisher.Lost.class);
        }
        publisher.discard(PATH, outdated.uploads().get(0).id());

        assertThat(lake.rows("t")).containsExactly("1|1");
        assertThat(lake.files())
                .noneMatch(name -> name.contains(outdated.uploads().get(0).id()));
    }

    @Test
    void aCommitThatTheTableRefusesMakesWayForAFreshCopy() throws Exception {
        open(Lake.Sort.LOCAL, plain -> plain);
        copy("INSERT 1 1");
        Commit refused = upload(false, Commit.Mode.APPEND, "INSERT 2 2");
        lake.table("t")
                .updateSchema()
                .allowIncompatibleChanges()
                .requireColumn("n")
                .commit();

        assertThatThrownBy(() -> publisher.commit(refused, () -> {}))
                .isInstanceOf(Publisher.Lost.class)
                .hasMessageContaining("column n is required");
    }

    @Test
    void upkeepMergesFilesAndSparesThoseThatMayStillBeCommitted() throws Exception {
        table = table("id");
        open(Lake.Sort.LOCAL, plain -> plain.with(IcebergOptions.COMPACT_FILES, 3));
        copy("INSERT 1 1", "INSERT 2 1", "INSERT 3 1", "INSERT 4 1");
        change("UPDATE 1 2");
        Path orphan = unfinishedFile();
        change("INSERT 5 2");
        Commit pending = upload(true, Commit.Mode.APPEND, "INSERT 5 3", "INSERT 6 3");
        Path foreign = Files.writeString(orphan.resolveSibling("00000-0-spark.parquet"), "");

        publisher.maintain(table, () -> {});
        Path live = unfinishedFile();
        Orphans.remove(lake.table("t"), new StoreIO(options));

        assertThat(lake.pieces("t"))
                .singleElement()
                .matches(piece -> piece.deletes().isEmpty());
        assertThat(List.of(orphan, foreign, live)).filteredOn(Files::exists).containsExactly(foreign, live);
        publisher.commit(pending, () -> {});
        assertThat(lake.rows("t")).containsExactly("1|2", "2|1", "3|1", "4|1", "5|3", "6|3");
        long first = lake.table("t").history().get(0).snapshotId();
        assertThat(Lake.rows(IcebergGenerics.read(lake.table("t")).useSnapshot(first)))
                .hasSize(4);
    }

    private void commitAs(String job, boolean copy, Commit.Mode mode, String... steps) throws Exception {
        try (IcebergPublisher other = new IcebergPublisher(job, options, folder, SILENT)) {
            other.commit(upload(copy, mode, steps), () -> {});
        }
    }

    @Test
    void aFreshCopyReplacesTheJobsRowsWhoeverHasCompactedThemAndOnlyUpsertsAmongOthers() throws Exception {
        table = table("id");
        open(Lake.Sort.LOCAL, plain -> plain);
        commitAs("earlier", true, Commit.Mode.APPEND, "INSERT 1 0");
        commitAs("job", true, Commit.Mode.APPEND, "INSERT 1 1", "INSERT 2 1", "INSERT 3 1", "INSERT 4 1");
        change("UPDATE 1 2", "DELETE 2 1", "INSERT 5 1");
        Revision outside = revision();
        assertThat(new Compaction(outside).make(2)).isTrue();
        outside.publish();

        commitAs("job", true, Commit.Mode.REPLACE_OWN, "INSERT 1 3");
        assertThat(lake.rows("t")).containsExactly("1|3");

        commitAs("other", true, Commit.Mode.APPEND, "INSERT 9 9");
        commitAs("job", true, Commit.Mode.REPLACE_OWN, "INSERT 1 4", "INSERT 2 4");
        assertThat(lake.rows("t")).containsExactly("1|4", "2|4", "9|9");
    }

    @Test
    void neitherAFreshCopyWithoutAKeyNorATruncationRemovesAnotherProgramsRows() throws Exception {
        open(Lake.Sort.LOCAL, plain -> plain);
        copy("INSERT 1 1");
        Revision outside = revision();
        Contents contents = new Contents(outside);
        try (Fanout fanout = new Fanout(contents, folder, 1000)) {
            fanout.add(row(9, 9));
            fanout.finish();
        }
        contents.finish();
        outside.publish();

        assertThatThrownBy(() -> commitAs("job", true, Commit.Mode.REPLACE_OWN, "INSERT 2 2"))
                .hasMessageContaining("this job has not written all of them");
        assertThatThrownBy(() -> change("TRUNCATE \\N \\N")).hasMessageContaining("truncation would remove all rows");
        assertThat(lake.rows("t")).containsExactly("1|1", "9|9");

        copy("INSERT 3 3");
        change("TRUNCATE \\N \\N", "INSERT 4 4");
        assertThat(lake.rows("t")).containsExactly("4|4");
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCAL", "REST"})
    void theLastRowOfACopyWithEachKeyStaysAcrossPartitionsAndUploads(Lake.Sort sort) throws Exception {
        table = table("id");
        open(sort, plain -> plain.with(IcebergOptions.PARTITION_BY, Map.of("t", "n")));
        Commit first = upload(
                true,
                Commit.Mode.APPEND,
                "INSERT 1 1",
                "INSERT 1 2",
                "INSERT 2 2",
                "INSERT 2 1",
                "INSERT 3 1",
                "INSERT 4 7");
        Commit last = upload(true, Commit.Mode.APPEND, "INSERT 3 5", "INSERT 4 5");

        publisher.commit(
                new Commit(
                        last.job(),
                        last.number(),
                        table,
                        last.mode(),
                        List.of(first.uploads().get(0), last.uploads().get(0))),
                () -> {});

        assertThat(lake.rows("t")).containsExactly("1|2", "2|1", "3|5", "4|5");
    }

    @Test
    void duplicatesThatOutgrowMemoryAreAllFound() throws Exception {
        open(Lake.Sort.LOCAL, plain -> plain);
        List<Row> keys = new Random(7)
                .ints(6000, -1000, 9000)
                .mapToObj(id -> row(Math.max(id, 0), 0))
                .toList();
        Map<Row, Long> latest = new HashMap<>();
        List<Long> expected = new ArrayList<>();
        for (int row = 0; row < keys.size(); row++) {
            Optional.ofNullable(latest.put(keys.get(row), (long) row)).ifPresent(expected::add);
        }
        Duplicates.Keys scan = rows -> {
            for (Row key : keys) {
                rows.add(key);
            }
        };
        List<Long> found = new ArrayList<>();

        long count = new Duplicates(scan, found::add, 4000).find(folder.resolve("piles"), () -> {});

        assertThat(found.stream().sorted())
                .containsExactlyElementsOf(expected.stream().sorted().toList());
        assertThat(count).isEqualTo(expected.size());
        assertThat(folder.resolve("piles")).isEmptyDirectory();
    }

    @Test
    void aChangeFindsItsRowInALaterRowGroup() throws Exception {
        table = table("id");
        open(
                Lake.Sort.LOCAL,
                plain -> plain.with(
                        IcebergOptions.TABLE_PROPERTIES, Map.of("write.parquet.row-group-size-bytes", "1000")));
        copy(IntStream.range(0, 2000).mapToObj(id -> "INSERT " + id + " 0").toArray(String[]::new));

        change("UPDATE 1900 1");

        assertThat(lake.pieces("t"))
                .anyMatch(piece -> piece.file().splitOffsets().size() > 2);
        assertThat(lake.rows("t")).hasSize(2000).contains("1900|1").doesNotContain("1900|0");
    }

    @Test
    void aValueThatOnlyTheCommitRefusesMakesWayForAFreshCopyAndPilesUpNoSnapshots() throws Exception {
        open(Lake.Sort.LOCAL, plain -> plain.with(IcebergOptions.RETENTION, Duration.ZERO));
        copy("INSERT 1 1");

        assertThatThrownBy(() -> change("INSERT \\N \\N"))
                .isInstanceOf(Publisher.Lost.class)
                .hasMessageContaining("it is NULL");
        assertThat(lake.table("t").snapshots()).hasSize(1);
    }

    private Revision revision() {
        return new Revision(((HasTableOperations) lake.table("t")).operations(), new StoreIO(options));
    }

    private Path unfinishedFile() throws IOException {
        return Files.writeString(Lake.LocalIO.path(revision().newFile().location()), "");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void randomChangesThatOutgrowMemoryLeaveWhatTheyShouldInOneSnapshot(boolean keyed) throws Exception {
        table = keyed ? table("id") : table();
        open(Lake.Sort.LOCAL, plain -> plain.with(IcebergOptions.PARTITION_BY, Map.of("t", "bucket(2, n)")));
        copy();
        Random random = new Random(4);
        List<String> model = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            Revision revision = revision();
            Contents contents = new Contents(revision);
            Fold fold = new Fold(contents, keyed ? List.of("id") : List.of("id", "n"), keyed, folder, 6000);
            for (int step = 0; step < 40; step++) {
                Row row = row(random.nextInt(keyed ? 25 : 6), random.nextInt(4));
                String text = row.get(0) + "|" + row.get(1);
                model.removeIf(other -> keyed && other.startsWith(row.get(0) + "|"));
                if (round == 1 && step == 20) {
                    fold.truncate();
                    model.clear();
                } else if (random.nextInt(3) == 0) {
                    fold.delete(row);
                    model.remove(text);
                } else {
                    fold.put(row);
                    model.add(text);
                }
            }
            fold.flush();
            contents.finish();
            revision.publish();

            assertThat(lake.rows("t")).containsExactlyInAnyOrderElementsOf(model);
            assertThat(lake.table("t").snapshots()).hasSize(round + 2);
            assertThat(lake.pieces("t")).allMatch(piece -> piece.deletes().size() <= 1);
        }
    }

    @Test
    void partitionsThatOutgrowMemoryStillGetOneFileEach() throws Exception {
        open(Lake.Sort.LOCAL, plain -> plain.with(IcebergOptions.PARTITION_BY, Map.of("t", "n")));
        copy();
        Revision revision = revision();
        Contents contents = new Contents(revision);
        try (Fanout fanout = new Fanout(contents, folder.resolve("piles"), 20_000)) {
            for (int id = 0; id < 2000; id++) {
                fanout.add(row(id, id % 20));
            }
            fanout.finish();
        }
        contents.finish();
        revision.publish();

        assertThat(lake.pieces("t")).hasSize(20).allMatch(piece -> piece.file().recordCount() == 100);
        assertThat(Lake.rows(IcebergGenerics.read(lake.table("t")).where(Expressions.equal("n", 7))))
                .hasSize(100);
        assertThat(folder.resolve("piles")).isEmptyDirectory();
    }

    private static Row row(int id, int n) {
        Row row = new Row(2);
        row.set(0, id);
        row.set(1, n);
        return row;
    }
}
