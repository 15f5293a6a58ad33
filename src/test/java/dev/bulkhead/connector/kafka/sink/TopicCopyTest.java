package dev.bulkhead.connector.kafka.sink;

import static dev.bulkhead.connector.kafka.sink.Outflow.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.engine.errand.JobDrop;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.testing.Crash;
import dev.bulkhead.testing.KafkaServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import dev.bulkhead.testing.TestLetters;
import dev.bulkhead.testing.TestTopics;
import dev.bulkhead.testing.TestTopics.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Batch jobs into topics: their names, settings and save modes. */
class TopicCopyTest {

    @Test
    void eachTableGetsANewTopicWhereItsKeyDecidesThePartition() throws Exception {
        Outflow flow = new Outflow(table("keyed", true, 50) + table("keyless", false, 50));
        flow.job
                .set("sink.partitions", "3")
                .set("sink.embed_schemas", "false")
                .set("sink.topic_properties", "{retention.ms: 86400000}");

        assertThat(flow.job.check().failures()).isEmpty();
        assertThat(List.of(flow.topics.topic("keyed"), flow.topics.journal())).noneMatch(flow.topics::exists);
        flow.job.succeed();

        flow.assertMirrors("keyed", "keyless");
        List<Message> keyed = flow.messages("keyed");
        assertThat(keyed).extracting(Message::key).contains("{\"id\":7}");
        assertThat(keyed)
                .allSatisfy(message -> assertThat(message.partition())
                        .isEqualTo(Utils.toPositive(Utils.murmur2(message.key().getBytes(UTF_8))) % 3));
        assertThat(flow.messages("keyless")).allMatch(message -> message.key() == null && message.partition() == 0);
        assertThat(flow.setting(flow.topics.topic("keyed"), "retention.ms")).isEqualTo("86400000");
        assertThat(flow.setting(flow.topics.journal(), "cleanup.policy")).isEqualTo("compact");
        assertThat(flow.topics.settled(flow.topics.name() + "-schema-changes")).hasSize(2);
    }

    @Test
    void oneTopicTakesAllTablesAndTheirRowsDoNotKeepEachOtherOut() {
        Outflow flow = new Outflow(table("a", true, 2) + table("b", false, 2) + table("c", false, 2));
        flow.job
                .text("sink.topic", flow.topics.topic("${database_name}"))
                .set("sink.schema_topic.enabled", "false")
                .set("sink.data_save_mode", "ERROR_WHEN_DATA_EXISTS")
                .succeed();

        assertThat(flow.messages(flow.source.name()))
                .extracting(
                        message -> message.payload().get("source").get("table").text())
                .containsExactlyInAnyOrder("a", "a", "b", "b", "c", "c");
        assertThat(flow.topics.exists(flow.topics.name() + "-schema-changes")).isFalse();
        assertThat(flow.job.failures()).containsOnlyKeys("a", "b", "c");
    }

    @Test
    void aSecondRunNeverDoublesATableWithoutAKeyUnasked() {
        Outflow flow = new Outflow(table("keyed", true, 1) + table("keyless", false, 1));
        flow.job.succeed();

        Map<String, TableFailure> failures = flow.job.failures();
        assertThat(failures).containsOnlyKeys("keyless");
        assertThat(failures.get("keyless").phase()).isEqualTo(Phase.SAVE_MODE);
        assertThat(failures.get("keyless").hint()).contains("DROP_DATA", "APPEND_DATA");
        flow.job.set("sink.data_save_mode", "APPEND_DATA").succeed();
        flow.job.set("sink.data_save_mode", "DROP_DATA").succeed();

        assertThat(flow.ops("keyed")).containsExactly("r", "r", "r", "t", "r");
        assertThat(flow.ops("keyless")).containsExactly("r", "r", "t", "r");
    }

    @Test
    void aTopicThatIsMissingOrUnfitFailsOnlyItsTableAndCheckForeseesIt() {
        Outflow flow = new Outflow(table("fine", true, 1) + table("missing", true, 1) + table("keyless", false, 1)
                + table("twin", true, 1) + "CREATE SCHEMA other;" + table("other.twin", true, 1));
        flow.topics.create(flow.topics.topic("fine"), 1, Map.of("cleanup.policy", "compact"));
        flow.topics.create(flow.topics.topic("keyless"), 1, Map.of("cleanup.policy", "compact"));
        flow.job
                .set("sink.schema_save_mode", "ERROR_WHEN_SCHEMA_NOT_EXIST")
                .set("sink.data_save_mode", "DROP_DATA")
                .set("sink.schema_topic.enabled", "false");

        for (List<TableFailure> failures :
                List.of(flow.job.check().failures(), flow.job.run().failures())) {
            assertThat(failures)
                    .extracting(failure -> failure.table() + ": " + failure.message())
                    .containsExactlyInAnyOrder(
                            "public.missing: the topic " + flow.topics.topic("missing") + " does not exist",
                            "public.keyless: it has no key, and the topic " + flow.topics.topic("keyless")
                                    + " is compacted",
                            "public.twin: it would meet other.twin in the topic " + flow.topics.topic("twin"),
                            "other.twin: it would meet public.twin in the topic " + flow.topics.topic("twin"));
        }
        assertThat(flow.ops("fine")).as("a compacted topic takes a truncation").containsExactly("t", "r");
    }

    @Test
    void aTopicThatIsRefusedFailsOnlyItsTableAndTheOthersNeedOnlyToBeWritten() throws Exception {
        Outflow flow =
                new Outflow(table("bare", false, 3) + table("hidden", true, 3) + table("locked", true, 3)).loggedIn();
        flow.topics.create(flow.topics.topic("locked"), 1, Map.of());
        flow.allowOnly(flow.topics.topic("bare"), AclOperation.CREATE, AclOperation.WRITE);
        flow.allowOnly(flow.topics.topic("hidden"));
        flow.allowOnly(flow.topics.topic("locked"), AclOperation.READ);

        flow.allowOnly(flow.topics.journal(), AclOperation.CREATE, AclOperation.READ, AclOperation.WRITE);

        List<TableFailure> foreseen = flow.job.check().failures();
        Map<String, TableFailure> failures = flow.job.failures();

        assertThat(foreseen).extracting(failure -> failure.table().table()).containsExactly("hidden", "locked");
        assertThat(failures).containsOnlyKeys("hidden", "locked");
        assertThat(failures.values())
                .allSatisfy(failure -> assertThat(failure.message())
                        .contains(flow.topics.topic(failure.table().table())));
        flow.assertMirrors("bare");

        JobDrop.atSink(flow.job.job(), new Outflow.Silence());
        Map<String, String> left = new HashMap<>();
        flow.topics
                .settled(flow.topics.journal())
                .forEach(note -> left.compute(note.key(), (key, old) -> note.value()));
        assertThat(left)
                .as("what drop leaves where it may not delete the topic")
                .isEmpty();
    }

    @Test
    void aUserWhoMayNotKeepTheJournalIsToldSoByCheckAndByARun() throws Exception {
        Outflow flow = new Outflow(table("t", true, 1)).loggedIn();
        flow.topics.create(flow.topics.journal(), 2, Map.of("cleanup.policy", "compact"));

        flow.allowOnly(flow.topics.journal(), AclOperation.READ);
        assertThat(flow.job.check().error()).contains(flow.topics.journal());
        assertThat(flow.job.run().error()).contains(flow.topics.journal());

        flow.allowOnly(flow.topics.journal(), AclOperation.ALL);
        String ids = "bulkhead-" + flow.topics.name() + "-";
        flow.allowOnly(new ResourcePattern(ResourceType.TRANSACTIONAL_ID, ids, PatternType.PREFIXED));
        assertThat(flow.job.check().error()).contains(ids);
        assertThat(flow.job.run().error()).contains(ids);
        assertThat(flow.topics.exists(flow.topics.topic("t"))).isFalse();
    }

    @Test
    void mergedTablesShareATopicUnderTheirOwnNamesAndNoneTruncatesIt() {
        Outflow flow = new Outflow(table("a", true, 1) + table("b", true, 1));

        flow.job
                .set("sink.table", "all")
                .set("sink.data_save_mode", "DROP_DATA")
                .succeed();

        assertThat(flow.messages("all"))
                .extracting(message -> message.op() + " "
                        + message.payload().get("source").get("table").text())
                .containsExactlyInAnyOrder("r a", "r b");
        assertThat(flow.job.warnings()).anyMatch(warning -> warning.contains("sends no truncation"));
    }

    @Test
    void anInterruptedCopyWithAKeyGoesOnByChunks() {
        Outflow flow = new Outflow(table("t", true, 600));
        flow.job.set("source.chunk_size", "16kB").set("parallelism", "1");
        Crash.after(Step.CHUNK, 1).end(flow.job);
        assertThat(flow.messages("t")).hasSizeBetween(1, 599);

        flow.job.elsewhere().set("parallelism", "3").succeed();

        flow.assertMirrors("t");
        assertThat(flow.ops("t")).containsOnly("r");
    }

    @Test
    void aJobFromTopicsToTopicsNeverWritesToOneThatItReads() {
        Outflow flow = new Outflow(table("t", true, 2));
        flow.job.succeed();
        TestTopics copies = new TestTopics(flow.server);
        TestJob relay = copies.sinkOf(TestJob.between(flow.source, flow.source))
                .typed("source", "kafka")
                .text("source.brokers", flow.server.brokers())
                .text("source.topic_pattern", flow.topics.name() + "[.].*");

        JobReport looping = relay.elsewhere()
                .text("name", copies.name() + "loop")
                .text("sink.topic", flow.topics.topic("again"))
                .run();
        assertThat(looping.failures())
                .singleElement()
                .satisfies(failure -> assertThat(failure.message()).contains("which this job reads"));
        assertThat(flow.topics.exists(flow.topics.topic("again"))).isFalse();

        relay.succeed();
        assertThat(copies.rows("t")).isEqualTo(flow.topics.rows("t")).hasSize(2);
    }

    @Test
    void checkForeseesATopicThatTheBrokersWouldNotCreate() {
        Outflow flow = new Outflow(table("t", true, 1));

        assertThat(flow.job
                        .set("sink.topic_properties", "{retention.days: 1}")
                        .check()
                        .failures())
                .singleElement()
                .satisfies(failure -> assertThat(failure.message()).contains("cannot be created", "retention.days"));
        assertThat(flow.job.set("sink.replication_factor", "3").check().error()).contains(flow.topics.journal());
    }

    @Test
    void dropRemovesTheJournalAndLeavesTheRows() throws Exception {
        Outflow flow = new Outflow(table("t", false, 2));
        flow.job.succeed();

        JobDrop.atSink(flow.job.job(), new Outflow.Silence());

        await().atMost(Duration.ofSeconds(60)).until(() -> !flow.topics.exists(flow.topics.journal()));
        assertThat(flow.job.elsewhere().failures().get("t").message()).contains("already holds rows");
        flow.assertMirrors("t");
    }

    @Test
    void aRowThatIsTooLargeBecomesALetterAndIsReplayedOnceTheTopicTakesIt() throws Exception {
        Outflow flow = new Outflow(
                table("t", true, 400) + table("other", true, 1)
                        + "UPDATE t SET note = repeat('x', 1200000) WHERE id = 200; UPDATE t SET note = repeat('y', 9000) WHERE id = 201");
        // Far below the client's batch size.
        flow.topics.create(flow.topics.topic("t"), 1, Map.of("max.message.bytes", "8000"));
        Map<String, TableFailure> failures = flow.job.failures();
        assertThat(failures).containsOnlyKeys("t");
        assertThat(failures.get("t").message()).contains("id = 200", "takes up to 8000");
        assertThat(flow.messages("t")).isEmpty();

        TestLetters letters = TestLetters.of(flow.job);
        flow.job.succeed();
        assertThat(flow.messages("t")).hasSize(398);
        assertThat(letters.list())
                .extracting(letter -> letter.values().get(1).length())
                .containsExactly(1200000, 9000);

        flow.configure(flow.topics.topic("t"), "max.message.bytes", "2000000");
        assertThat(letters.replay()).containsExactly("WRITTEN", "WRITTEN");
        flow.assertMirrors("t");
        assertThat(letters.list()).isEmpty();
    }

    @Test
    void namesThatKafkaRefusesStayApart() {
        Random random = new Random(10);
        Map<String, String> names = new HashMap<>();
        for (int round = 0; round < 2000; round++) {
            String name = "a".repeat(random.nextBoolean() ? 0 : 246)
                    + random.ints(random.nextInt(6), 0, 7)
                            .mapToObj(at ->
                                    List.of(".", "_", "a", " ", "ı", "表", "😀").get(at))
                            .collect(Collectors.joining());
            String legal = TopicNames.legal(name);
            assertThat(org.apache.kafka.common.internals.Topic.isValid(legal))
                    .as(name)
                    .isTrue();
            assertThat(names.computeIfAbsent(legal, first -> name)).isEqualTo(name);
        }
        assertThat(TopicNames.legal("public.Order_lines-2")).isEqualTo("public.Order_lines-2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sink.topic | a b | ASCII letters",
                "sink.topic | _bulkhead-x | does not start with _bulkhead",
                "sink.format | canal_json | embed_schemas has no use",
                "sink.partitions | 0 | sink.partitions"
            })
    void aMistakeInTheJobFileIsNamed(String key, String value, String told) {
        TestJob job = new TestTopics(KafkaServer.shared())
                .sinkOf(TestJob.between(TestDatabase.h2(), TestDatabase.h2()))
                .set("sink.embed_schemas", "true")
                .set(key, value);

        assertThatThrownBy(job::job).hasMessageContaining(told);
    }
}
