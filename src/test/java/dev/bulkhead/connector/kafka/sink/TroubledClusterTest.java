package dev.bulkhead.connector.kafka.sink;

import static dev.bulkhead.connector.kafka.sink.Outflow.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.engine.errand.JobDrop;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.testing.KafkaServer;
import dev.bulkhead.testing.TcpProxy;
import dev.bulkhead.testing.TestLetters;
import dev.bulkhead.testing.TestTopics.Message;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What takes a cluster of the test's own. */
@Tag("soak")
class TroubledClusterTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    @Test
    void aCommitWhoseAnswerIsLostIsNotMadeTwice() {
        AtomicBoolean losing = new AtomicBoolean();
        AtomicReference<TcpProxy> proxy = new AtomicReference<>();
        try (KafkaServer server = KafkaServer.startBehind(port -> {
                    proxy.set(TcpProxy.losingAnswers(port, request -> losing.get() && endsTransaction(request)));
                    return proxy.get().port();
                });
                TcpProxy unused = proxy.get()) {
            Outflow flow = new Outflow(server, table("t", false, 20));
            flow.job.set("sink.timeout", "10s");
            Tripwire.lay(flow, id -> losing.set(true));

            assertThat(flow.job.run().error()).contains("it is not known whether a transaction has committed");
            flow.assertMirrors("t");

            losing.set(false);
            flow.job.succeed();
            flow.assertMirrors("t");
        }
    }

    /** A request starts with its length and its type. */
    private static boolean endsTransaction(byte[] request) {
        return request.length > 5 && request[4] == 0 && request[5] == ApiKeys.END_TXN.id;
    }

    @Test
    void aPartitionWithoutALeaderFailsOnlyItsTableAlsoAfterARestart() throws Exception {
        try (KafkaServer first = KafkaServer.start("")) {
            // The brokers' own topic of transactions is made while only the one that stays is there.
            new Outflow(first, table("t", true, 1)).job.succeed();
            try (KafkaServer second = first.join(2);
                    Outflow flow = new Outflow(first, table("lonely", false, 1) + table("mirrored", false, 1))) {
                List<Integer> both = List.of(2, 1);
                await().atMost(PATIENCE)
                        .until(() ->
                                first.admin().describeCluster().nodes().get().size() == 2);
                first.admin()
                        .createTopics(List.of(
                                new NewTopic(flow.topics.topic("lonely"), Map.of(0, List.of(2))),
                                new NewTopic(flow.topics.topic("mirrored"), Map.of(0, both)),
                                new NewTopic(flow.topics.journal(), Map.of(0, both, 1, both))
                                        .configs(Map.of("cleanup.policy", "compact"))))
                        .all()
                        .get();
                await().atMost(PATIENCE).until(() -> flow.topics.exists(flow.topics.journal()));
                flow.job.set("sink.timeout", "10s").set("sink.schema_topic.enabled", "false");
                flow.stream("lonely", "mirrored").awaitMirrors("lonely", "mirrored");

                second.kill();
                flow.source.execute("INSERT INTO lonely VALUES (2, 'a'); INSERT INTO mirrored VALUES (2, 'a')");

                assertThat(flow.awaitState("lonely", TableState.QUARANTINED)
                                .failure()
                                .message())
                        .contains(flow.topics.topic("lonely"), "no leader");
                flow.source.execute("INSERT INTO mirrored VALUES (3, 'b')");
                flow.eventually(() -> assertThat(flow.topics.messages(flow.topics.topic("mirrored")))
                        .hasSize(3));
                flow.stop();
                flow.source.execute("INSERT INTO mirrored VALUES (4, 'c')");
                flow.stream("mirrored")
                        .eventually(() -> assertThat(flow.topics.messages(flow.topics.topic("mirrored")))
                                .hasSize(4));

                second.resume();
                flow.awaitState("lonely", TableState.STREAMING);
                flow.awaitMirrors("lonely", "mirrored");
            }
        }
    }

    @Test
    void aJobGoesOnFromAJournalThatHasBeenCompacted() throws Exception {
        try (KafkaServer server = KafkaServer.start("log.cleaner.backoff.ms=100");
                Outflow flow = new Outflow(server, table("t", false, 1))) {
            String journal = flow.topics.journal();
            flow.topics.create(
                    journal,
                    2,
                    Map.of(
                            "cleanup.policy", "compact",
                            "segment.ms", "200",
                            "min.cleanable.dirty.ratio", "0",
                            "delete.retention.ms", "0"));
            flow.topics.create(flow.topics.topic("t"), 1, Map.of("max.message.bytes", "50000"));
            TestLetters letters = TestLetters.of(flow.job);
            flow.stream("t");
            flow.source.execute("INSERT INTO t VALUES (2, repeat('x', 100000))");
            flow.eventually(() -> assertThat(letters.ids()).containsExactly(2));
            flow.stop();
            try (Sink sink = flow.openSink()) {
                KafkaJournal held = (KafkaJournal) sink.journal(flow.topics.name(), List.of());
                held.claim(new Journal.Claim("passer-by", OptionalLong.empty(), FailPoints.NONE));
                try (Transaction aborted = held.begin()) {
                    aborted.send(new ProducerRecord<>(journal, 0, "junk".getBytes(UTF_8), "junk".getBytes(UTF_8)));
                    aborted.flush();
                }
            }

            AtomicInteger id = new AtomicInteger(2);
            flow.stream("t").eventually(() -> {
                flow.source.execute("INSERT INTO t VALUES (" + id.incrementAndGet() + ", 'a')");
                assertThat(flow.topics.messages(journal))
                        .as("the first claims, and the first notes of them")
                        .noneMatch(note -> note.key().equals("producer 1 0") && note.value() != null)
                        .filteredOn(note -> note.key().startsWith("note " + Journal.CLAIM))
                        .hasSize(1);
            });
            flow.stop();
            flow.configure(flow.topics.topic("t"), "max.message.bytes", "500000");

            assertThat(letters.replay()).containsExactly("WRITTEN");
            flow.source.execute("INSERT INTO t VALUES (0, 'b')");
            flow.stream("t").awaitMirrors("t");
            assertThat(flow.messages("t")).extracting(Message::op).doesNotContain("t");
        }
    }

    @Test
    void theDocumentedRightsAreEnoughAndEachThatIsMissingIsNamed() throws Exception {
        try (KafkaServer server = KafkaServer.start("allow.everyone.if.no.acl.found=false")) {
            Outflow flow = new Outflow(server, table("t", false, 3)).loggedIn();
            String name = flow.topics.name();
            ResourcePattern topics = new ResourcePattern(ResourceType.TOPIC, name, PatternType.PREFIXED);
            String ids = "bulkhead-" + name + "-";
            flow.job.set("events.topic", name + "-events");

            assertEnds(flow, flow.topics.journal());
            flow.allowOnly(flow.topics.journal(), CREATE, READ, WRITE, DELETE);
            flow.allowOnly(topics, DESCRIBE, WRITE);
            assertEnds(flow, ids);
            flow.allowOnly(new ResourcePattern(ResourceType.TRANSACTIONAL_ID, ids, PatternType.PREFIXED), WRITE);
            flow.allowOnly(flow.topics.journal(), READ, WRITE);
            assertEnds(flow, flow.topics.journal() + " cannot be created");
            flow.allowOnly(flow.topics.journal(), CREATE, READ, WRITE, DELETE);
            for (List<TableFailure> failures :
                    List.of(flow.job.check().failures(), flow.job.run().failures())) {
                assertThat(failures)
                        .singleElement()
                        .satisfies(failure ->
                                assertThat(failure.message()).contains(flow.topics.topic("t") + " cannot be created"));
            }
            flow.allowOnly(topics, DESCRIBE, WRITE, CREATE);

            assertThat(flow.job.check().failures()).isEmpty();
            flow.job.succeed();

            flow.assertMirrors("t");
            assertThat(flow.topics.messages(name + "-events")).isNotEmpty();
            JobDrop.atSink(flow.job.job(), new Outflow.Silence());
            await().atMost(PATIENCE).until(() -> !flow.topics.exists(flow.topics.journal()));
        }
    }

    private static void assertEnds(Outflow flow, String told) {
        assertThat(flow.job.check().error()).contains(told);
        assertThat(flow.job.run().error()).contains(told);
    }
}
