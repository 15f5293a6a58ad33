package dev.bulkhead.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.engine.errand.JobDrop;
import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.testing.KafkaServer;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import dev.bulkhead.testing.TestLetters;
import dev.bulkhead.testing.TestTopics;
import dev.bulkhead.testing.TestTopics.Message;
import dev.bulkhead.testing.Unchecked;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What consumers that take old rows back get from real logs. */
class OldRowsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** Starts from the row (1, 1), under the condition {@code n < 10}. */
    private static final String JOURNEY = """
            UPDATE %1$s SET n = 2; UPDATE %1$s SET id = 2, n = 3; UPDATE %1$s SET n = 11; UPDATE %1$s SET n = 12;
            UPDATE %1$s SET n = 4; DELETE FROM %1$s;""";

    private final KafkaServer kafka = KafkaServer.shared();

    @Test
    void postgresGivesThemUnderAFullIdentityAndTransformsHideInThemWhatTheyHideInNewRows() throws Exception {
        TestDatabase source = PostgresServer.shared().database();
        source.execute("""
                CREATE TABLE chosen (id int PRIMARY KEY, n int, twice int GENERATED ALWAYS AS (2 * n) STORED);
                CREATE TABLE hidden (id int PRIMARY KEY, n int, card text, mail text, pin text);
                CREATE TABLE large (id int PRIMARY KEY, note text); CREATE TABLE usual (id int PRIMARY KEY, n int);
                ALTER TABLE chosen REPLICA IDENTITY FULL; ALTER TABLE hidden REPLICA IDENTITY FULL;
                ALTER TABLE large REPLICA IDENTITY FULL;
                INSERT INTO chosen VALUES (1, 1); INSERT INTO usual VALUES (1, 1); INSERT INTO large VALUES (1, 'a');
                INSERT INTO hidden VALUES (1, 1, 'secret', 'secret', 'secret')""");
        TestTopics topics = new TestTopics(kafka);
        topics.create(topics.topic("large"), 1, Map.of("max.message.bytes", "8000"));
        TestJob job = topics.sinkOf(TestJob.between(source, source))
                .set("sink.embed_schemas", "false")
                .set("source.tables", "[{name: chosen, where: n < 10}, {name: usual, where: n < 10}, hidden, large]")
                .set("transforms", """
                        [{type: drop, tables: public.hidden, columns: [pin]}, \
                        {type: mask, tables: public.hidden, columns: [card]}, \
                        {type: hash, tables: public.hidden, columns: [mail]}, \
                        {type: sql, tables: public.hidden, query: SELECT * FROM hidden WHERE n < 10}]""");
        TestLetters letters = TestLetters.of(job);
        try (Running running = new Running(job, topics, OldRowsTest::event)) {
            List.of("chosen", "hidden", "large", "usual").forEach(table -> running.lines(table, 1));
            String lsn = source.rows("SELECT pg_current_wal_lsn()").get(0);
            source.execute(JOURNEY.formatted("chosen") + JOURNEY.formatted("hidden") + """
                    UPDATE usual SET n = 2; UPDATE usual SET n = 11;
                    UPDATE large SET note = repeat('b', 5000); UPDATE large SET note = repeat('c', 5000);
                    UPDATE large SET note = repeat('d', 9000); UPDATE large SET note = 'e'; DELETE FROM large""");

            assertThat(running.lines("chosen", 11))
                    .containsExactly(
                            "r - 1|1|2",
                            "u 1|1|2 1|2|4",
                            "d 1|2|4 -",
                            "tombstone",
                            "c - 2|3|6",
                            "d 2|3|6 -",
                            "tombstone",
                            "tombstone",
                            "c - 2|4|8",
                            "d 2|4|8 -",
                            "tombstone");
            // The first six letters of the hash.
            String row = "******|%d|2bb80d|%d";
            assertThat(running.lines("hidden", 11))
                    .filteredOn(line -> !line.equals("tombstone"))
                    .containsExactly(
                            "r - " + row.formatted(1, 1),
                            "u " + row.formatted(1, 1) + " " + row.formatted(1, 2),
                            "d " + row.formatted(1, 2) + " -",
                            "c - " + row.formatted(2, 3),
                            "d " + row.formatted(2, 3) + " -",
                            "c - " + row.formatted(2, 4),
                            "d " + row.formatted(2, 4) + " -");
            assertThat(running.lines("usual", 4)).containsExactly("r - 1|1", "u - 1|2", "d 1 -", "tombstone");
            assertThat(running.lines("large", 6))
                    .containsExactly("r - 1|a", "u 1|a 1|bbbbbb", "u - 1|cccccc", "u - 1|e", "d 1|e -", "tombstone");
            assertThat(letters.ids()).isEmpty();
            assertThat(job.warnings()).anyMatch(warning -> warning.contains("without their old rows"));
            Json.Tree origin = running.messages("hidden").get(1).payload().get("source");
            assertThat(source.rows("SELECT '%s'::pg_lsn BETWEEN '%s' AND pg_current_wal_lsn()"
                            .formatted(origin.get("position").text(), lsn)))
                    .singleElement()
                    .asString()
                    .startsWith("t");
        }
    }

    @Test
    void theBinlogGivesThemAndASecondJobPassesThemOn() throws Exception {
        TestDatabase source = MariaDbServer.shared().database();
        source.execute("CREATE TABLE t (id int PRIMARY KEY, n int, note char(1)); INSERT INTO t VALUES (1, 1, 'a')");
        TestTopics first = new TestTopics(kafka);
        TestTopics second = new TestTopics(kafka);
        TestJob writer = first.sinkOf(TestJob.between(source, source))
                .set("sink.format", "canal_json")
                .set("source.tables", "[{name: t, where: n < 10}]");
        TestJob relay = second.sinkOf(TestJob.between(source, source))
                .typed("source", "kafka")
                .text("source.brokers", kafka.brokers())
                .set("source.format", "canal_json")
                .set("source.topics", "[" + first.topic("t") + "]")
                .set("source.start", "earliest");
        try (Running canal = new Running(writer, first, OldRowsTest::flat)) {
            canal.lines("t", 2);
            try (Running debezium = new Running(relay, second, OldRowsTest::event)) {
                debezium.lines("t", 1);
                source.execute("SET timestamp = 1700000000;" + JOURNEY.formatted("t") + "SET timestamp = DEFAULT");

                assertThat(canal.lines("t", 8))
                        .containsExactly(
                                "CREATE - -",
                                "INSERT - 1|1|a",
                                "UPDATE 1 1|2|a",
                                "DELETE - 1|2|a",
                                "INSERT - 2|3|a",
                                "DELETE - 2|3|a",
                                "INSERT - 2|4|a",
                                "DELETE - 2|4|a");
                long committed = Long.parseLong(
                        canal.messages("t").get(2).payload().get("es").text());
                assertThat(committed).isBetween(1_699_999_000_000L, 1_700_001_000_000L);
                assertThat(debezium.lines("t", 10))
                        .filteredOn(line -> !line.equals("tombstone"))
                        .endsWith("u 1|1|a 1|2|a", "d 1|2|a -", "c - 2|3|a", "d 2|3|a -", "c - 2|4|a", "d 2|4|a -");
            }
        }
    }

    private static String event(Message message) {
        return message.value() == null
                ? message.op()
                : message.op() + " " + side(message, "before", row -> row) + " " + side(message, "after", row -> row);
    }

    private static String flat(Message message) {
        Function<Json.Tree, Json.Tree> first = rows -> rows.items().get(0);
        return message.payload().get("type").text() + " " + side(message, "old", first) + " "
                + side(message, "data", first);
    }

    /** The beginnings of the values, in the order of their names. */
    private static String side(Message message, String name, Function<Json.Tree, Json.Tree> row) {
        return message.payload()
                .find(name)
                .map(found -> new TreeMap<>(row.apply(found).fields())
                        .values().stream()
                                .map(value -> "%.6s".formatted(value.text()))
                                .collect(Collectors.joining("|")))
                .orElse("-");
    }

    private record Running(
            TestJob job, TestTopics topics, Function<Message, String> line, CompletableFuture<JobReport> run)
            implements AutoCloseable, Warnings {

        Running(TestJob job, TestTopics topics, Function<Message, String> line) {
            this(
                    job,
                    topics,
                    line,
                    job.set("mode", "streaming")
                            .set("parallelism", "2")
                            .set("sink.partitions", "1")
                            .set("sink.flush.interval", "10ms")
                            .set("checkpoint.interval", "200ms")
                            .start());
        }

        List<Message> messages(String table) {
            return topics.messages(topics.topic(table));
        }

        /** Waits for at least so many. */
        List<String> lines(String table, int count) {
            return await().atMost(PATIENCE)
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(50))
                    .failFast(() -> assertThat(run).isNotDone())
                    .until(() -> messages(table).stream().map(line).toList(), lines -> lines.size() >= count);
        }

        @Override
        public void warn(String message) {}

        @Override
        public void warn(TablePath table, String message) {}

        @Override
        public void close() {
            job.cancel();
            assertThat(Unchecked.get(() -> run.get(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                            .error())
                    .isNull();
            Unchecked.get(() -> JobDrop.atSource(job.job(), this));
        }
    }
}
