package dev.bulkhead.engine.chunk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.testing.KafkaServer;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestCluster;
import dev.bulkhead.testing.TestCluster.Member;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import dev.bulkhead.testing.TestTopics;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** All workers copy one large table. */
class SharedChunksTest {
    private static final int ROWS = 6000;
    private static final String FILL =
            "INSERT INTO big SELECT n, md5(n::text) FROM generate_series(1, " + ROWS + ") n; ANALYZE big";
    private static final String CONTENT =
            "SELECT count(*) || ' ' || md5(string_agg(id || v, ',' ORDER BY id, v)) FROM big";

    private final TestDatabase source = PostgresServer.shared().database();
    private final TestDatabase sink = PostgresServer.shared().database();
    private final TestJob job = chunked(TestJob.between(source, sink));
    private final Set<Integer> copiers = ConcurrentHashMap.newKeySet();

    private static TestJob chunked(TestJob job) {
        return job.set("parallelism", "2").set("source.chunk_size", "32kB");
    }

    @Test
    void aTableWithoutAKeyArrivesAsItWasWhenTheRunBegan() {
        source.execute("CREATE TABLE big (id int, v text); " + FILL);
        String before = source.value(CONTENT);
        try (TestCluster cluster = new TestCluster(job)) {
            FailPoints churn = point -> {
                if (point.equals(new FailPoints.Point(Step.OPEN_RUN, true))) {
                    source.execute("UPDATE big SET v = 'later' WHERE id % 3 = 0");
                }
            };
            for (Member worker : together(cluster, job, 3, churn)) {
                assertThat(worker.end().status()).as("%s", cluster).isEqualTo(JobStatus.FINISHED);
                assertThat(worker.end().rowsWritten()).isEqualTo(ROWS);
            }
            assertThat(sink.value(CONTENT)).isEqualTo(before);
        }
    }

    @Test
    void aHelpersBadRowsAreSetAsideByTheOwnerAndTheMarkHolds() {
        source.execute("CREATE TABLE big (id int PRIMARY KEY, v text); " + FILL);
        sink.execute("CREATE TABLE big (id int PRIMARY KEY CHECK (id NOT IN (7, 3000, 4000)), v text)");
        job.set("dead_letters.enabled", "true")
                .set("source.tables", "[{name: big, incremental: {column: id}}]")
                .set("transforms", "[{type: sql, query: 'SELECT id, UPPER(v) AS v FROM big'}]");
        try (TestCluster cluster = new TestCluster(job)) {
            for (Member worker : untilAChunkComesBack(cluster)) {
                assertThat(worker.end().tables())
                        .as("%s", cluster)
                        .singleElement()
                        .satisfies(table -> {
                            assertThat(table.state()).isEqualTo(TableState.DONE);
                            assertThat(table.rowsWritten()).isEqualTo(ROWS - 3);
                            assertThat(table.deadLetters()).isEqualTo(3);
                        });
            }
            assertThat(sink.value("SELECT count(*) FROM big WHERE v = upper(md5(id::text))"))
                    .isEqualTo(Integer.toString(ROWS - 3));

            source.execute("INSERT INTO big VALUES (9000, 'new')");
            assertThat(cluster.start(1).get(0).end().rowsWritten()).isEqualTo(1);
        }
    }

    @Test
    void aChunkThatFailsOnAHelperFailsItsTableAndNoOther() {
        source.execute("CREATE TABLE big (id int PRIMARY KEY, v text); CREATE TABLE small (id int); " + FILL);
        source.execute("UPDATE big SET v = v || '!' WHERE id = 4500");
        sink.execute("CREATE TABLE big (id int, v varchar(32)); INSERT INTO big VALUES (0, 'old')");
        try (TestCluster cluster = new TestCluster(job.set("sink.data_save_mode", "DROP_DATA"))) {
            for (Member worker : untilAChunkComesBack(cluster)) {
                assertThat(worker.end().isFinished()).as("%s", cluster).isTrue();
                assertThat(worker.end().tables())
                        .extracting(TableStatus::state)
                        .containsExactly(TableState.QUARANTINED, TableState.DONE);
            }
            assertThat(
                            sink.rows(
                                    "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename !~ 'journal' ORDER BY 1"))
                    .containsExactly("big", "small");
            assertThat(sink.rows("SELECT v FROM big")).containsExactly("old");
        }
    }

    @Test
    @Tag("soak")
    void theOwnerTakesBackAChunkThatIsStuckOnAHelper() {
        source.execute("CREATE TABLE big (id int PRIMARY KEY, v text); "
                + FILL.replace("md5(n::text)", "repeat(md5(n::text), 20)"));
        sink.execute("""
                CREATE TABLE big (id int PRIMARY KEY, v text);
                CREATE SEQUENCE visits;
                CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
                    AS 'BEGIN PERFORM pg_sleep(CASE nextval(''public.visits'') WHEN 1 THEN 600 ELSE 0 END); RETURN NEW; END';
                CREATE TRIGGER dawdle BEFORE INSERT ON big FOR EACH ROW WHEN (NEW.id = 6000) EXECUTE FUNCTION dawdle()""");
        job.set("source.chunk_size", "1MB").set("parallelism", "1").set("checkpoint.timeout", "10m");
        FailPoints untilTheHelperIsStuck = point -> {
            if (point.step() == Step.CHUNK) {
                await().atMost(Duration.ofSeconds(60))
                        .until(() ->
                                sink.value("SELECT is_called::int FROM visits").equals("1"));
            }
        };
        try (TestCluster cluster = new TestCluster(job.set("cluster.min_workers", "2"))) {
            for (Member worker : Stream.generate(
                            () -> cluster.join(own -> own.failingAt(untilTheHelperIsStuck), Request.Mode.RUN))
                    .limit(2)
                    .toList()) {
                assertThat(worker.end().status()).as("%s", cluster).isEqualTo(JobStatus.FINISHED);
            }
            assertThat(sink.value(CONTENT)).isEqualTo(source.value(CONTENT));
        }
    }

    @Test
    void theChunksOfAllWorkersCountInTheNextTerm() {
        source.execute("CREATE TABLE big (id int PRIMARY KEY, v text); " + FILL);
        job.set("source.chunk_size", "16kB").set("read_limit.rows_per_second", "600");
        try (TestCluster cluster = new TestCluster(job)) {
            AtomicInteger committed = new AtomicInteger();
            AtomicInteger divided = new AtomicInteger();
            List<Member> workers = together(cluster, job, 3, point -> {
                committed.addAndGet(point.equals(new FailPoints.Point(Step.CHUNK, true)) ? 1 : 0);
                divided.addAndGet(point.equals(new FailPoints.Point(Step.DIVIDE, true)) ? 1 : 0);
            });
            cluster.until(() -> assertThat(committed).hasValueGreaterThanOrEqualTo(6));
            workers.get(0).leave();
            for (Member worker : workers.subList(1, 3)) {
                assertThat(worker.end().status()).as("%s", cluster).isEqualTo(JobStatus.FINISHED);
                assertThat(worker.end().rowsWritten()).isEqualTo(ROWS);
            }
            assertThat(divided).as("%s", cluster).hasValue(1);
            assertThat(sink.value(CONTENT)).isEqualTo(source.value(CONTENT));
        }
    }

    @Test
    void aChunkWhoseHelperFailsJustAfterItsCommitIsNotCopiedAgain() {
        source.execute("CREATE TABLE big (id int PRIMARY KEY, v text); " + FILL);
        AtomicBoolean failed = new AtomicBoolean();
        try (TestCluster cluster = new TestCluster(job.set("cluster.min_workers", "2"))) {
            List<Member> workers = Stream.generate(AtomicBoolean::new)
                    .limit(2)
                    .map(owns -> cluster.join(
                            own -> own.failingAt(point -> {
                                if (point.step() == Step.DIVIDE) {
                                    owns.set(true);
                                } else if (point.step() == Step.CHUNK && owns.get()) {
                                    cluster.until(() -> assertThat(failed).isTrue());
                                } else if (point.step() == Step.CHUNK && point.after() && !failed.getAndSet(true)) {
                                    throw new Refusal(Scope.SHARED, "the link is gone", "Wait");
                                }
                            }),
                            Request.Mode.RUN))
                    .toList();
            // One that pauses for its next try may come back to a job that has ended, and adopts its report.
            for (Member worker : workers) {
                assertThat(worker.end().status()).as("%s", cluster).isEqualTo(JobStatus.FINISHED);
                assertThat(worker.end().rowsWritten()).isEqualTo(ROWS);
            }
            assertThat(sink.value(CONTENT)).isEqualTo(source.value(CONTENT));
        }
    }

    @Test
    void aStreamingJobsChunksMeetTheLog() {
        source.execute("CREATE TABLE big (id int, v text); ALTER TABLE big REPLICA IDENTITY FULL; " + FILL);
        try (TestCluster cluster = new TestCluster(job.set("mode", "streaming"))) {
            together(cluster, job, 3, point -> {
                if (point.equals(new FailPoints.Point(Step.DIVIDE, false))) {
                    source.execute(
                            "INSERT INTO big VALUES (9000, 'new'); DELETE FROM big WHERE id > 5990 AND id < 9000");
                }
            });
            cluster.until(() -> assertThat(sink.value("SELECT (to_regclass('big') IS NOT NULL)::int"))
                    .isEqualTo("1"));
            cluster.until(() -> assertThat(sink.value(CONTENT)).isEqualTo(source.value(CONTENT)));
        }
    }

    @Test
    void workersThatSeeOnePlaceInTheBinlogShareChunksToo() {
        TestJob fromMaria = chunked(TestJob.between(filledMariaDb(), sink));
        try (TestCluster cluster = new TestCluster(fromMaria)) {
            for (Member worker : together(cluster, fromMaria, 2, FailPoints.NONE)) {
                assertThat(worker.end().status()).as("%s", cluster).isEqualTo(JobStatus.FINISHED);
            }
            assertThat(sink.value("SELECT count(*) FROM big WHERE v = lpad(id::text, 32, '0')"))
                    .isEqualTo(Integer.toString(ROWS));
        }
    }

    @Test
    @Tag("soak")
    void theBinlogMendsWhatAHelperHasReadLater() {
        TestDatabase maria = filledMariaDb();
        TestJob fromMaria = chunked(TestJob.between(maria, sink)).set("mode", "streaming");
        try (TestCluster cluster = new TestCluster(fromMaria)) {
            together(cluster, fromMaria, 2, point -> {
                if (point.equals(new FailPoints.Point(Step.DIVIDE, false))) {
                    maria.execute("UPDATE big SET id = id + 9000 WHERE id <= 10");
                }
            });
            cluster.until(() -> assertThat(sink.value("SELECT (to_regclass('big') IS NOT NULL)::int"))
                    .isEqualTo("1"));
            cluster.until(() -> assertThat(sink.value("SELECT count(*) || ' ' || min(id) || ' ' || max(id) FROM big"))
                    .isEqualTo(ROWS + " 11 9010"));
        }
    }

    @Test
    void chunksReplaceTheRowsOfAMySqlTableAndOnlyItsOwnerWarnsOfIt() {
        String tables = "CREATE TABLE big (id int PRIMARY KEY, v text); ";
        source.execute(tables + FILL);
        TestDatabase maria = MariaDbServer.shared().database();
        maria.execute(tables + "INSERT INTO big VALUES (0, 'old')");
        List<String> children = List.of("a", "b", "c", "d", "e");
        for (String child : children) {
            source.execute("CREATE TABLE " + child + " (id int REFERENCES big)");
            maria.execute("CREATE TABLE " + child + " (id int)");
        }
        List<String> all = Stream.concat(Stream.of("big"), children.stream()).toList();
        all.forEach(table -> maria.execute(
                "CREATE TRIGGER on_%1$s BEFORE INSERT ON %1$s FOR EACH ROW SET @seen = 1".formatted(table)));
        TestJob toMaria = chunked(TestJob.between(source, maria)).set("sink.data_save_mode", "DROP_DATA");
        try (TestCluster cluster = new TestCluster(toMaria)) {
            List<Member> workers = together(cluster, toMaria, 2, FailPoints.NONE);
            for (Member worker : workers) {
                assertThat(worker.end().status()).as("%s", cluster).isEqualTo(JobStatus.FINISHED);
            }
            assertThat(maria.rows("SELECT id, v FROM big ORDER BY id"))
                    .isEqualTo(source.rows("SELECT id, v FROM big ORDER BY id"));
            assertThat(workers.stream()
                            .flatMap(worker -> worker.job().warnings().stream().distinct())
                            .filter(said -> said.contains("has triggers")))
                    .hasSameSizeAs(all);
        }
    }

    @Test
    void chunksGoIntoATopicOnceAndOnlyTheOwnerTellsOfTheTablesStart() {
        source.execute("CREATE TABLE big (id int PRIMARY KEY, v text); " + FILL);
        TestTopics topics = new TestTopics(KafkaServer.shared());
        try (TestCluster cluster = new TestCluster(topics.sinkOf(job))) {
            job.text("name", topics.name()).text("events.topic", topics.topic("events"));
            for (Member worker : together(cluster, job, 2, FailPoints.NONE)) {
                assertThat(worker.end().status()).as("%s", cluster).isEqualTo(JobStatus.FINISHED);
            }
        }
        assertThat(topics.rows("big").stream().sorted())
                .isEqualTo(source.rows("SELECT * FROM big").stream().sorted().toList());
        assertThat(topics.messages(topics.topic("events")))
                .extracting(message -> message.payload().get("event").text())
                .containsOnlyOnce("table_started");
    }

    @Test
    @Tag("soak")
    void aChunkThatATopicsReadersHaveSeenInPartStaysWithItsHelper() {
        source.execute("CREATE TABLE big (id int PRIMARY KEY, v text); " + FILL);
        TestTopics topics = new TestTopics(KafkaServer.shared());
        // Only the last chunk has rows, and they take several transactions.
        job.set("source.tables", "[{name: big, where: 'id > 5900'}]")
                .set("read_limit.rows_per_second", "14")
                .set("sink.transaction_timeout", "4s")
                .set("parallelism", "1");
        AtomicBoolean shown = new AtomicBoolean();
        try (TestCluster cluster = new TestCluster(topics.sinkOf(job))) {
            job.text("name", topics.name()).set("cluster.min_workers", "2");
            List<Member> workers = Stream.generate(AtomicBoolean::new)
                    .limit(2)
                    .map(owns -> cluster.join(
                            own -> own.failingAt(point -> {
                                if (point.step() == Step.DIVIDE) {
                                    owns.set(true);
                                } else if (point.equals(new FailPoints.Point(Step.CHUNK, true))) {
                                    shown.compareAndSet(false, !owns.get());
                                    cluster.until(() -> assertThat(shown).isTrue());
                                }
                            }),
                            Request.Mode.RUN))
                    .toList();
            for (Member worker : workers) {
                assertThat(worker.end().status()).as("%s", cluster).isEqualTo(JobStatus.FINISHED);
            }
            assertThat(topics.messages(topics.topic("big")).size())
                    .as("%s", cluster)
                    .isEqualTo(100);
        }
    }

    @Test
    void theOwnerCountsTheZeroDatesOfAllWorkersChunks() {
        TestDatabase maria = filledMariaDb();
        maria.execute("SET sql_mode = ''; ALTER TABLE big ADD d date NOT NULL DEFAULT 0");
        TestJob fromMaria = chunked(TestJob.between(maria, sink));
        try (TestCluster cluster = new TestCluster(fromMaria)) {
            List<Member> workers = together(cluster, fromMaria, 2, FailPoints.NONE);
            workers.forEach(Member::end);

            assertThat(workers.stream().flatMap(worker -> worker.job().warnings().stream()))
                    .filteredOn(said -> said.contains("became NULL"))
                    .singleElement()
                    .asString()
                    .endsWith(" " + ROWS + " zero dates in column d became NULL.");
        }
    }

    private static TestDatabase filledMariaDb() {
        TestDatabase maria = MariaDbServer.shared().database();
        maria.execute("CREATE TABLE big (id int PRIMARY KEY, v varchar(40))");
        maria.execute(IntStream.rangeClosed(1, ROWS)
                .mapToObj(id -> "(" + id + ", '" + String.format(Locale.ROOT, "%032d", id) + "')")
                .collect(Collectors.joining(", ", "INSERT INTO big VALUES ", "")));
        maria.rows("ANALYZE TABLE big");
        return maria;
    }

    /** Of two workers, the table's owner commits no chunk before the other has given one up. */
    private List<Member> untilAChunkComesBack(TestCluster cluster) {
        job.set("cluster.min_workers", "2");
        List<Member> members = new CopyOnWriteArrayList<>();
        for (int number = 0; number < 2; number++) {
            AtomicBoolean owns = new AtomicBoolean();
            FailPoints held = point -> {
                if (point.step() == Step.DIVIDE) {
                    owns.set(true);
                } else if (point.step() == Step.CHUNK && owns.get()) {
                    cluster.until(() -> assertThat(members)
                            .flatMap(member -> member.job().warnings())
                            .anyMatch(said -> said.toString().contains("leaves a chunk")));
                }
            };
            members.add(cluster.join(own -> own.failingAt(held), Request.Mode.RUN));
        }
        return members;
    }

    /** No chunk commits before each worker has one ready. */
    private List<Member> together(TestCluster cluster, TestJob shared, int workers, FailPoints points) {
        shared.set("cluster.min_workers", Integer.toString(workers));
        List<Member> members = IntStream.range(0, workers)
                .mapToObj(number -> cluster.join(
                        own -> own.failingAt(point -> {
                            if (point.step() == Step.CHUNK) {
                                copiers.add(number);
                                cluster.until(() -> assertThat(copiers).hasSize(workers));
                            }
                            points.reach(point);
                        }),
                        Request.Mode.RUN))
                .toList();
        cluster.until(() -> assertThat(copiers).hasSize(workers));
        return members;
    }
}
