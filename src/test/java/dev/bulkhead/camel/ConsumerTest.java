package dev.bulkhead.camel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.model.RowKind;
import dev.bulkhead.routing.context.Headers;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsumerTest extends CamelCase {

    private final TestDatabase shop = PostgresServer.shared().database();
    private final List<String> heard = new CopyOnWriteArrayList<>();

    @BeforeEach
    void createTables() {
        shop.execute("""
                CREATE TABLE orders (id int PRIMARY KEY, total numeric(6, 2), card text);
                CREATE TABLE "odd ${body} {{x}}" (id int PRIMARY KEY);
                INSERT INTO orders VALUES (1, 1.50, 'private');
                INSERT INTO "odd ${body} {{x}}" VALUES (7)""");
    }

    private void note(Exchange exchange) {
        Change change = exchange.getMessage().getBody(Change.class);
        heard.add(exchange.getMessage().getHeader(Headers.KIND) + " "
                + change.table().table() + " " + change.values());
    }

    @Test
    void aFailedExchangeComesAgainAndARestartGoesOn() throws Exception {
        AtomicInteger refusals = new AtomicInteger(3);
        String uri =
                source(shop, "source.tables: [{name: orders, columns: [id, total]}, 'odd*']") + "?tables=public.orders";
        LambdaRouteBuilder routes = builder -> {
            builder.from(uri).to("seda:later");
            builder.from("seda:later")
                    .process(exchange -> {
                        if (exchange.getMessage().getBody(Change.class).kind() == RowKind.UPDATE
                                && refusals.getAndDecrement() > 0) {
                            throw new IOException("not now");
                        }
                    })
                    .process(this::note);
        };
        CamelContext camel = start(routes);
        until(() -> assertThat(heard).hasSize(1));
        shop.execute("INSERT INTO orders VALUES (2, 2); UPDATE orders SET total = 3 WHERE id = 1");
        until(() -> assertThat(heard).hasSize(3));
        camel.stop();

        shop.execute("DELETE FROM orders WHERE id = 2");
        start(routes);

        until(() -> assertThat(heard)
                .containsExactly(
                        "insert orders {id=1, total=1.50}",
                        "insert orders {id=2, total=2.00}",
                        "update orders {id=1, total=3.00}",
                        "delete orders {id=2}"));
        assertThat(refusals).hasValue(-1);
    }

    @Test
    void consumersOfOneFileEachHaveTheirOwnSlot() throws Exception {
        String uri = source(shop, "");
        List<String> batches = new CopyOnWriteArrayList<>();
        start(builder -> {
            builder.from(uri).process(this::note);
            builder.from(uri + "?consumer=second&tables=orders&batchSize=10")
                    .process(exchange ->
                            batches.add(new String(exchange.getMessage().getBody(byte[].class), UTF_8)));
        });

        until(() -> assertThat(heard).hasSize(2).contains("insert odd ${body} {{x}} {id=7}"));
        until(() -> assertThat(batches)
                .singleElement()
                .asString()
                .startsWith("[{\"table\":\"public.")
                .endsWith("""
                orders","op":"insert","copied":true,"row":{"id":1,"total":1.50,"card":"private"}}]"""));
        assertThat(
                        shop.rows(
                                "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() AND NOT temporary ORDER BY 1"))
                .containsExactly("bulkhead_job_" + shop.name() + "_camel", "bulkhead_job_" + shop.name() + "_second");
        assertThatThrownBy(() -> start(builder -> builder.from(uri).process(this::note)))
                .hasStackTraceContaining("with the option consumer");
    }

    @Test
    void aJobFileMayBeOnTheClasspath() throws Exception {
        String name = Path.of(source(shop, "").substring("bulkhead:".length()))
                .getFileName()
                .toString();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            start(builder -> {
                builder.getContext().setApplicationContextClassLoader(loader);
                builder.from("bulkhead:classpath:" + name + "?set.mode=batch").process(this::note);
            });

            until(() -> assertThat(heard).hasSize(2));
        }
    }

    @Test
    void aBatchJobRunsAgainForItsFailedTablesAlone() throws Exception {
        AtomicBoolean refuses = new AtomicBoolean(true);
        start(builder -> builder.from(source(shop, "") + "?set.mode=batch")
                .process(exchange -> {
                    if (exchange.getMessage().getHeader(Headers.TABLE).equals("public.orders")
                            && refuses.getAndSet(false)) {
                        throw new IOException("not now");
                    }
                })
                .process(this::note));

        until(() -> assertThat(heard).hasSize(2).last().asString().startsWith("insert orders"));
    }

    @Test
    void aRouteFromOneJobToAnotherReplicates() throws Exception {
        TestDatabase copy = PostgresServer.shared().database();
        shop.execute("""
                CREATE TYPE mood AS ENUM ('glad');
                CREATE TABLE loose (m mood, at timestamptz, raw bytea, doc jsonb, list int[]);
                ALTER TABLE loose REPLICA IDENTITY FULL;
                INSERT INTO loose VALUES ('glad', 'infinity', '\\x00ff', '{"a": 1.10}', '{1,NULL}'), (NULL, NULL, NULL, NULL, NULL)""");
        start(builder -> builder.from(source(shop, "")).to(sink(copy, "")));
        until(() -> assertSame(copy, "orders", "loose"));

        shop.execute("""
                ALTER TABLE orders ADD note text DEFAULT 'old';
                INSERT INTO orders VALUES (2, 2, 'tab\tand\\', 'new'), (3, 3, NULL, NULL);
                UPDATE orders SET id = 4 WHERE id = 2;
                DELETE FROM orders WHERE id = 3;
                UPDATE loose SET raw = '' WHERE m IS NULL;
                DELETE FROM loose WHERE m = 'glad'""");
        until(() -> assertSame(copy, "orders", "loose"));
        shop.execute("TRUNCATE orders");
        until(() -> assertSame(copy, "orders"));
    }

    @Test
    void tablesAreMergedIntoANamedOneOrSentOnToASinkThatOnlyTakesRows() throws Exception {
        TestDatabase copy = PostgresServer.shared().database();
        shop.execute("CREATE TABLE orders_old (LIKE orders INCLUDING ALL); INSERT INTO orders_old VALUES (2, 2)");
        Path strict = Files.writeString(folder.resolve("strict.yaml"), "sink: {type: console, print_rows: false}");
        start(builder -> builder.from(source(shop, "") + "?tables=orders*")
                .to(sink(copy, "") + "?table=all_orders", "bulkhead:" + strict)
                .process(this::note));
        until(() -> assertThat(heard).hasSize(2));

        shop.execute("TRUNCATE orders_old");

        until(() -> assertThat(heard).hasSize(3));
        assertThat(copy.rows("SELECT id FROM all_orders ORDER BY 1")).containsExactly("1", "2");
    }

    @Test
    void mariaDbIsConsumedAndWritten() throws Exception {
        TestDatabase legacy = MariaDbServer.shared().database();
        TestDatabase copy = MariaDbServer.shared().database();
        legacy.execute(
                "CREATE TABLE t (id int PRIMARY KEY, price decimal(5, 2)); INSERT INTO t VALUES (1, 1.5), (2, 2)");
        String into = sink(copy, "");
        CamelContext camel = start(
                builder -> builder.from(source(legacy, "") + "?batchSize=100").to(into));
        until(() -> assertThat(copy.rows("SELECT * FROM t ORDER BY 1")).hasSize(2));

        legacy.execute("DELETE FROM t WHERE id = 1; UPDATE t SET id = 3");
        camel.createProducerTemplate().sendBody(into + "?table=t", "{\"id\": 9, \"price\": 9.9}");

        until(() -> assertThat(copy.rows("SELECT * FROM t ORDER BY 1")).containsExactly("3|2.00", "9|9.90"));
    }

    @ParameterizedTest
    @CsvSource({
        "?tabels=a, tabels",
        "?table=a, has no meaning after from",
        "?batchSize=0, batchSize",
        "?set.paralelism=2, parallelism",
        "?set.source.tables=orders&tables=public.ordres, not among source.tables",
        ".gone, does not exist"
    })
    void aMistakeKeepsTheRouteFromStarting(String tail, String expected) {
        assertThatThrownBy(() ->
                        start(builder -> builder.from(source(shop, "") + tail).process(this::note)))
                .hasStackTraceContaining(expected);
    }

    private void assertSame(TestDatabase copy, String... tables) {
        for (String table : tables) {
            assertThat(copy.rows("TABLE " + table)).containsExactlyInAnyOrderElementsOf(shop.rows("TABLE " + table));
        }
    }
}
