package dev.bulkhead.bench.workload;

import dev.bulkhead.bench.data.Tables;
import dev.bulkhead.bench.data.TopicContents;
import dev.bulkhead.bench.rig.Client;
import dev.bulkhead.bench.rig.Effort;
import dev.bulkhead.bench.rig.Figure;
import dev.bulkhead.bench.rig.Job;
import dev.bulkhead.bench.rig.Project;
import dev.bulkhead.bench.rig.Report;
import dev.bulkhead.bench.rig.Timing;
import dev.bulkhead.testing.KafkaServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.tools.ProducerPerformance;

/** A table into a topic, beside Kafka's own producer test, which sends as many records of the same bytes from memory. */
public final class Producing implements Workload {
    private static final String PEER = "Kafka's producer test";
    private static final String TOPIC = "public.t1";

    /** The sink's defaults. Both are given them, so that they cannot drift apart. */
    private static final Map<String, String> PRODUCER =
            Map.of("batch.size", "131072", "linger.ms", "5", "buffer.memory", "16777216", "compression.type", "lz4");

    @Override
    public Report run(Effort effort) throws Exception {
        try (TestServer server = PostgresServer.startDurable()) {
            Original original = Original.on(server, new Tables(1, effort.scaled(1_000_000, 1000)));
            List<Timing> timings = new ArrayList<>();
            List<Figure> figures = new ArrayList<>();
            for (boolean schemas : List.of(true, false)) {
                List<Timing> best = effort.fastest(() -> round(original, schemas));
                timings.addAll(best);
                figures.add(Figure.Ratio.of(best.get(1), best.get(0)).atLeast(0.5));
            }
            return new Report(original.tables() + ", PostgreSQL to debezium_json", timings, List.of(), figures);
        }
    }

    /** Each has a new broker. */
    private static List<Timing> round(Original original, boolean schemas) throws Exception {
        String variant = schemas ? ", with schemas" : ", without schemas";
        long rows = original.contents().rows();
        Path payloads = Project.scratch().resolve("payloads");
        Timing ours;
        try (KafkaServer kafka = KafkaServer.startDurable()) {
            Job job = Job.toKafka(original.address(), kafka.brokers(), schemas, PRODUCER);
            ours = Client.run("Bulkhead" + variant, rows, job.command(), 0);
            new TopicContents(kafka, TOPIC, rows)
                    .requireRows(original.contents().tables().get("t1"), payloads);
        }
        try (KafkaServer kafka = KafkaServer.startDurable()) {
            kafka.admin()
                    .createTopics(List.of(new NewTopic(TOPIC, 1, (short) 1)))
                    .all()
                    .get();
            Timing peer = Client.run(PEER + variant, rows, producerTest(kafka, rows, payloads), 0);
            new TopicContents(kafka, TOPIC, rows).requireCount();
            return List.of(ours, peer);
        }
    }

    /** In one transaction, and with the options that Kafka's own script gives Java. */
    private static List<String> producerTest(KafkaServer kafka, long records, Path payloads) {
        List<String> command = new ArrayList<>(Project.javaWithLibraries(
                List.of("-Xmx512m", "-XX:+UseG1GC", "-XX:MaxGCPauseMillis=20", "-XX:MaxInlineLevel=15"),
                ProducerPerformance.class));
        command.addAll(List.of("--topic", TOPIC, "--num-records", Long.toString(records), "--throughput", "-1"));
        command.addAll(List.of("--payload-file", payloads.toString(), "--transaction-duration-ms", "600000"));
        command.addAll(
                List.of("--producer-props", "bootstrap.servers=" + kafka.brokers(), "transaction.timeout.ms=900000"));
        PRODUCER.forEach((name, value) -> command.add(name + "=" + value));
        return command;
    }
}
