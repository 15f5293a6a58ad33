package dev.bulkhead.manual;

import dev.bulkhead.testing.KafkaServer;
import dev.bulkhead.testing.TestTopics;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** What the examples take for granted: the rest of a job, and the files and messages that it reads. */
final class Props {

    static final String EDGE_JOB = """
            mode: streaming
            source:
              type: edge
              token: ${EDGE_TOKEN}
              tls: {certificate: edge.pem, key: edge.key}
            """;

    static final String AGENT = """
            job:
              host: logs.example.com
              token: ${EDGE_TOKEN}
              ca_file: /etc/bulkhead/ca.pem
            """;

    static final String INPUTS = "inputs: [{name: app, type: file, paths: [/var/log/shop/app.log]}]\n";

    static final String DATASOURCES = "shop: postgresql://app@db1/shop\nwarehouse: postgresql://app@db2/warehouse\n";

    static final String SEATUNNEL = """
            source { Jdbc { url = "jdbc:postgresql://db1/shop", user = app, query = "SELECT * FROM orders WHERE placed < '${day}'" } }
            sink { Jdbc { url = "jdbc:postgresql://db2/shop", user = app, generate_sink_sql = true, table = orders } }
            """;

    private Props() {}

    /** Adds the ends that a part of a job lacks, and has the job report its progress soon. */
    static String wholeJob(String part) {
        StringBuilder job = new StringBuilder(part);
        Map.of("source", "db1", "sink", "db2").forEach((end, host) -> {
            String named = "(?m)^" + end + "(\\.|: \\{|:.*\\n(?: .*\\n)*?  )(url|type|datasource):";
            if (!Pattern.compile(named).matcher(part).find()) {
                job.append(end + ".url: postgresql://app@" + host + "/shop\n");
            }
        });
        return part.contains("checkpoint") ? job.toString() : job + "checkpoint.interval: 100ms\n";
    }

    static void layFiles(Desk desk, ManualServers servers) throws IOException {
        String certificate = Files.readString(servers.postgres.certificate());
        for (String name : List.of(
                "edge.pem",
                "etc/bulkhead/ca.pem",
                "etc/ssl/db1.pem",
                "etc/kafka/ca.pem",
                "run/secrets/app.crt",
                ".postgresql/root.crt")) {
            desk.write(name, certificate);
        }
        for (String name : List.of("edge.key", "run/secrets/app.key")) {
            desk.write(name, Files.readString(servers.postgres.certificate().resolveSibling("server.key")));
        }
        desk.write("run/secrets/shop", ManualServers.PASSWORD);
        desk.write("data/inbox/orders.csv", "id,placed,total\n1,2026-02-03,42.50\n");
        desk.write("data/rates.txt", "NOK,11.5\n");
        desk.write("var/log/nginx/access.log", "GET /cart\n");
        desk.write("var/log/shop/app.log", "2026-03-01 started\n2026-03-01 ready\n");
        desk.write(".bulkhead/logs/app.log", "hello\n");
        desk.write("warehouse-route.yaml", "- from: {uri: 'direct:ask-the-warehouse', steps: [{log: asked}]}\n");
    }

    /** One message for a Kafka source: plain JSON if it lists its topics, and else a change as Debezium writes it. */
    static void publish(KafkaServer kafka, String job) throws Exception {
        Matcher listed = Pattern.compile("topics: \\[([\\w.-]+)").matcher(job);
        ProducerRecord<String, String> message = listed.find()
                ? new ProducerRecord<>(
                        listed.group(1), "{\"id\": 1, \"paid_at\": \"2026-03-01T10:15:30Z\", \"amount\": 42.50}")
                : new ProducerRecord<>("shop.public.orders", "{\"id\": 1}", """
                        {"op": "c", "before": null, "after": {"id": 1, "total": 42}, "source": {"schema": "public", "table": "orders"}}""");
        new TestTopics(kafka).create(message.topic(), 1, Map.of());
        try (var producer = new KafkaProducer<>(kafka.client(), new StringSerializer(), new StringSerializer())) {
            producer.send(message).get();
        }
    }
}
