package dev.bulkhead.routing.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.state.History;
import dev.bulkhead.state.StateStore;
import dev.bulkhead.testing.ClosedPort;
import dev.bulkhead.testing.KafkaServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestCluster;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import dev.bulkhead.testing.TestLetters;
import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;

/** Dead letters and events on their way to Kafka. */
class ReportTopicsTest {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, n int, note text);";
    private static final String PICKY = TABLE + "ALTER TABLE t ADD CONSTRAINT picky CHECK (n >= 0);";

    private final KafkaServer kafka = KafkaServer.shared();
    private final TestDatabase source = PostgresServer.shared().database();
    private final TestDatabase sink = PostgresServer.shared().database();
    private final TestJob job = TestJob.between(source, sink).text("kafka.brokers", kafka.brokers());
    private final String topic = kafka.newName();

    @Test
    void eachLetterIsSentOnceAndTakenBackWhenItIsGone() {
        source.execute(TABLE + "INSERT INTO t VALUES (1, 1, 'fine'), (2, -2, 'größer'), (3, -3, NULL)");
        sink.execute(PICKY);
        TestLetters letters = TestLetters.of(job.set("dead_letters.topic", topic));

        job.succeed();
        List<ConsumerRecord<String, String>> sent = read(topic);
        source.execute("UPDATE t SET n = 2 WHERE id = 2");
        letters.replay();

        assertThat(sent)
                .extracting(record -> field(record, "original_data", "id"))
                .containsExactly("2", "3");
        ConsumerRecord<String, String> first = sent.get(0);
        assertThat(field(first, "original_data", "note")).isEqualTo("größer");
        assertThat(field(first, "message")).contains("picky");
        assertThat(first.key()).isEqualTo("test/" + field(first, "id"));
        assertThat(headers(first)).containsExactlyInAnyOrder("BulkheadJob=test", "BulkheadTable=public.t");
        assertThat(read(topic).stream().skip(2)).singleElement().satisfies(tombstone -> {
            assertThat(tombstone.key()).isEqualTo(first.key());
            assertThat(tombstone.value()).isNull();
        });
    }

    @Test
    void aLetterThatIsTooLargeGoesWithoutItsRow() throws Exception {
        kafka.admin()
                .createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(Map.of("max.message.bytes", "8000"))))
                .all()
                .get();
        source.execute(
                TABLE + "INSERT INTO t VALUES (1, -1, repeat('x', 9000)), (2, -2, repeat('x', 2000000)), (3, -3, '')");
        sink.execute(PICKY);
        TestLetters.of(job.set("dead_letters.topic", topic));

        job.succeed();

        assertThat(read(topic))
                .extracting(record -> field(record, "data_too_large"))
                .containsExactly("true", "true", "false");
    }

    @Test
    void aClusterThatIsDownFailsNoTableAndGetsTheLettersLater() {
        source.execute(TABLE + "INSERT INTO t VALUES (1, -1, '')");
        sink.execute(PICKY);
        TestLetters letters = TestLetters.of(job.set("dead_letters.topic", topic)
                .set("events.topic", "unreached")
                .text("kafka.brokers", ClosedPort.FOR_GOOD.address()));

        job.succeed();

        assertThat(job.warnings())
                .anyMatch(warning -> warning.contains("has not got all dead letters yet: no Kafka broker answers"))
                .anyMatch(warning -> warning.contains("has missed the job's last events"));
        job.text("kafka.brokers", kafka.brokers());
        letters.replay();
        assertThat(read(topic)).hasSize(1);
    }

    @Test
    void eventsArriveInOrderUpToTheJobsEnd() {
        source.execute(TABLE + "INSERT INTO t VALUES (1, -1, ''); CREATE TABLE u (id int PRIMARY KEY)");
        sink.execute(PICKY);

        job.set("events.topic", topic).failures();

        List<ConsumerRecord<String, String>> events = read(topic);
        assertThat(events)
                .filteredOn(event -> !field(event, "event").equals("warning"))
                .extracting(event -> event.key() + " " + field(event, "event"))
                .startsWith("test job_started")
                .containsSubsequence("test/public.t table_started", "test/public.t table_quarantined")
                .containsSubsequence("test/public.u table_started", "test/public.u table_done")
                .endsWith("test job_ended");
        assertThat(headers(events.get(events.size() - 1)))
                .containsExactlyInAnyOrder("BulkheadJob=test", "BulkheadEvent=job_ended");
    }

    @Test
    void aStreamingJobKeepsBothUntilItMayWriteTheirTopics() throws Exception {
        source.execute(TABLE + "INSERT INTO t VALUES (1, -1, '')");
        sink.execute(PICKY);
        AclBinding ban = new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, topic, PatternType.PREFIXED),
                new AccessControlEntry("User:" + KafkaServer.USER, "*", AclOperation.ALL, AclPermissionType.DENY));
        kafka.admin().createAcls(List.of(ban)).all().get();
        until(() -> assertThat(
                        kafka.admin().describeAcls(ban.toFilter()).values().get())
                .isNotEmpty());
        TestLetters.of(job.set("name", "reports_" + source.name())
                .set("mode", "streaming")
                .set("source.discovery_interval", "200ms")
                .set("checkpoint.interval", "100ms")
                .set("dead_letters.topic", topic + "letters")
                .set("events.topic", topic + "events")
                .text("kafka.brokers", kafka.saslBrokers())
                .set("kafka.properties", "{security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN}")
                .text("kafka.properties.sasl.jaas.config", KafkaServer.jaas(KafkaServer.PASSWORD)));

        CompletableFuture<JobReport> running = job.start();
        try {
            until(() -> assertThat(job.warnings())
                    .anyMatch(warning -> warning.contains("has not got all dead letters yet"))
                    .anyMatch(warning -> warning.contains("does not get the job's events")));
            kafka.admin().deleteAcls(List.of(ban.toFilter())).all().get();

            until(() -> assertThat(read(topic + "letters")).hasSize(1));
            source.execute("UPDATE t SET n = 1");
            until(() -> assertThat(read(topic + "letters")).last().matches(record -> record.value() == null));
        } finally {
            job.cancel();
        }

        assertThat(running.get().error()).isNull();
        assertThat(read(topic + "events"))
                .extracting(event -> field(event, "event"))
                .containsSubsequence("job_started", "table_started", "job_ended");
    }

    private static void until(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(60)).pollInSameThread().untilAsserted(assertion);
    }

    /** Nothing if the topic is missing. */
    private List<ConsumerRecord<String, String>> read(String name) {
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        Map<String, Object> settings = kafka.client();
        settings.put("fetch.max.wait.ms", "10");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            if (!consumer.partitionsFor(name).isEmpty()) {
                TopicPartition only = new TopicPartition(name, 0);
                consumer.assign(List.of(only));
                consumer.seek(only, 0);
                long end = consumer.endOffsets(List.of(only)).get(only);
                while (consumer.position(only) < end) {
                    consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                }
            }
        }
        return records;
    }

    private static String field(ConsumerRecord<String, String> record, String... path) {
        Json.Tree tree = Unchecked.get(() -> Json.read(record.value()));
        for (String name : path) {
            tree = tree.get(name);
        }
        return tree.text();
    }

    private static List<String> headers(ConsumerRecord<String, String> record) {
        List<String> headers = new ArrayList<>();
        record.headers().forEach(header -> headers.add(header.key() + "=" + new String(header.value(), UTF_8)));
        return headers;
    }

    @Test
    void aClusterTellsOfItsStartItsEndAndEachLetterOnce() throws IOException {
        for (int table = 0; table < 8; table++) {
            source.execute(
                    "CREATE TABLE t" + table + " (id int PRIMARY KEY); INSERT INTO t" + table + " VALUES (1), (2)");
            sink.execute("CREATE TABLE t" + table + " (id int PRIMARY KEY CHECK (id = 1))");
        }
        job.set("events.topic", topic)
                .set("dead_letters.enabled", "true")
                .set("dead_letters.topic", topic + "letters")
                .text("summary.url", sink.url())
                .text("summary.user", sink.user());
        try (TestCluster cluster = new TestCluster(job)) {
            cluster.start(3)
                    .forEach(worker -> assertThat(worker.end().deadLetters())
                            .as("%s", cluster)
                            .isEqualTo(8));
        }

        assertThat(read(topic)).extracting(event -> field(event, "event")).containsOnlyOnce("job_started", "job_ended");
        assertThat(read(topic + "letters")).hasSize(8);
        assertThat(sink.rows("SELECT tables_done FROM _bulkhead_summary")).containsExactly("8");
        try (StateStore store = job.job().store().reader()) {
            assertThat(new History(store).runs()).singleElement().satisfies(run -> {
                assertThat(run.status()).isEqualTo(JobStatus.FINISHED);
                assertThat(run.workers()).hasSize(3);
            });
        }
    }
}
