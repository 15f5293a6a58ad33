package dev.bulkhead.camel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.api.Bulkhead;
import dev.bulkhead.api.EmbeddedJob;
import dev.bulkhead.routing.context.Headers;
import dev.bulkhead.testing.ClosedPort;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.camel.ProducerTemplate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProducerTest extends CamelCase {

    private final TestDatabase shop = PostgresServer.shared().database();
    private ProducerTemplate template;
    private String file;
    private String uri;

    @BeforeEach
    void createTable() throws Exception {
        shop.execute("""
                CREATE TABLE t (id int PRIMARY KEY, name varchar(5) NOT NULL, price numeric(30, 2) DEFAULT 7,
                                at timestamptz(3), raw bytea, doc jsonb, ok boolean)""");
        file = sink(shop, "");
        uri = file + "?table=t";
        template = start(builder -> {}).createProducerTemplate();
    }

    @AfterEach
    void stopProducers() {
        template.stop();
    }

    private WriteException refusalOf(String to, Object body) {
        return (WriteException)
                template.send(to, exchange -> exchange.getMessage().setBody(body))
                        .getException();
    }

    @Test
    void mapsAndJsonAreUpsertedAndDeletedByKey() {
        template.sendBody(
                uri,
                Map.of(
                        "ID",
                        1L,
                        "name",
                        "a\tb",
                        "at",
                        OffsetDateTime.parse("2026-01-01T02:00:00.5+02:00"),
                        "raw",
                        new byte[] {0, -1},
                        "doc",
                        Map.of("k", List.of(1, "x")),
                        "ok",
                        true));
        template.sendBody(
                uri,
                List.of(Map.of("id", 2, "name", "b"), Map.of("id", 3, "name", "c"), Map.of("id", 2, "price", 0.1)));
        template.sendBodyAndHeader(file, """
                [{"id": 4, "name": "d", "price": 12345678901234567890.12, "doc": {"n": 1.10}, "raw": "AP8=", "at": "2026-01-01T00:00:00Z"}]
                {"id": 5, "name": "e", "price": null, "doc": "text"}""".getBytes(UTF_8), Headers.TABLE, "public.t");
        template.sendBodyAndHeader(uri, Map.of("id", 3), Headers.KIND, "delete");

        assertThat(shop.rows("TABLE t ORDER BY 1"))
                .containsExactly(
                        "1|a\tb|7.00|2026-01-01 00:00:00.5+00|\\x00ff|{\"k\": [1, \"x\"]}|t",
                        "2|b|0.10|NULL|NULL|NULL|NULL",
                        "4|d|12345678901234567890.12|2026-01-01 00:00:00+00|\\x00ff|{\"n\": 1.10}|NULL",
                        "5|e|NULL|NULL|NULL|\"text\"|NULL");
    }

    @Test
    void aChangeInJsonMayComeAgain() {
        template.sendBody(uri, Map.of("id", 1, "name", "a"));
        for (int time = 0; time < 2; time++) {
            template.sendBody(file, """
                    {"table":"public.t","op":"update","copied":false,"before":{"id":1},"row":{"id":2,"name":"b"}}""");
        }

        assertThat(shop.rows("SELECT id, name FROM t")).containsExactly("2|b");
    }

    @Test
    void whatWouldBeChangedOrLostIsRefusedWithItsNeighbours() {
        Map<Object, String> refused = Map.of(
                List.of(Map.of("id", 1, "name", "a", "price", 1), Map.of("id", 2, "name", "a", "price", 1.005)),
                "would be rounded",
                Map.of("id", 1.5, "name", "a"),
                "whole number",
                Map.of("id", 1, "name", "five   "),
                "too long",
                Map.of("id", 1, "name", "a", "at", Instant.ofEpochSecond(0, 1)),
                "would be rounded",
                Map.of("id", 1, "name", "\uD800"),
                "surrogate",
                Map.of("id", 1, "name", new Object()),
                "no certain meaning",
                Map.of("name", "a"),
                "key's column id",
                Map.of("id", 1),
                "not there yet",
                "{\"id\": 1, \"id\": 2}",
                "repeats a name",
                42,
                "java.lang.Integer");

        refused.forEach((body, reason) ->
                assertThat(refusalOf(uri, body)).hasMessageContaining(reason).matches(WriteException::isAboutRow));
        assertThat(refusalOf(uri, Map.of("id", 1, "nmae", "a"))).hasMessageContaining("no column nmae");
        assertThat(refusalOf(file, Map.of("id", 1))).hasMessageContaining("option table");
        assertThat(refusalOf(file + "?table=gone", Map.of("id", 1))).hasMessageContaining("does not exist");
        assertThat(shop.rows("TABLE t")).isEmpty();
    }

    @Test
    void itOutlastsANewColumnAndALostConnection() {
        template.sendBody(uri, Map.of("id", 1, "name", "a"));
        shop.execute(
                "ALTER TABLE t ADD n int; SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()");
        template.sendBody(uri, Map.of("id", 1, "name", "b"));
        shop.execute("ALTER TABLE t ADD m int");
        template.sendBody(uri, Map.of("id", 1, "n", 2, "m", 3));

        assertThat(shop.rows("SELECT name, n, m FROM t")).containsExactly("b|2|3");
    }

    @Test
    void threadsWriteBesideARunningJobOfTheSameFile() throws Exception {
        TestDatabase source = PostgresServer.shared().database();
        source.execute("CREATE TABLE followed (id int PRIMARY KEY); INSERT INTO followed VALUES (1)");
        String both = source(source, "sink.url: '%s'\nsink.user: %s".formatted(shop.url(), shop.user()));
        try (EmbeddedJob job =
                Bulkhead.job(Path.of(both.substring("bulkhead:".length()))).start()) {
            until(() -> assertThat(shop.rows("TABLE followed")).hasSize(1));

            List<CompletableFuture<Object>> sent = IntStream.range(0, 100)
                    .mapToObj(at -> template.asyncSendBody(both + "?table=t", Map.of("id", at % 10, "name", "n")))
                    .toList();
            sent.forEach(CompletableFuture::join);
            source.execute("INSERT INTO followed VALUES (2)");

            assertThat(shop.rows("TABLE t")).hasSize(10);
            until(() -> assertThat(shop.rows("TABLE followed")).hasSize(2));
            assertThat(job.status().error()).isNull();
        }
    }

    @Test
    void aKafkaSinkIsRefusedWithTheWayToGo() throws Exception {
        Path topics = Files.writeString(
                folder.resolve("topics.yaml"), "sink: {type: kafka, brokers: '" + ClosedPort.FOR_GOOD.address() + "'}");

        assertThatThrownBy(() -> start(builder -> builder.from("direct:in").to("bulkhead:" + topics + "?table=t")))
                .hasStackTraceContaining("only a job's own run writes to a Kafka sink")
                .hasStackTraceContaining("kafka: endpoint");
    }

    @Test
    void transformsAreNotPassedOver() {
        assertThatThrownBy(() -> start(builder ->
                        builder.from("direct:in").to(sink(shop, "transforms: [{type: drop, columns: [name]}]"))))
                .hasStackTraceContaining("transforms do not apply");
    }
}
