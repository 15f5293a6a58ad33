package dev.bulkhead.camel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.api.Bulkhead;
import dev.bulkhead.api.EmbeddedJob;
import dev.bulkhead.model.RowKind;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.Processes;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.util.FileUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a consumer makes of restarts, crashes, and routes that are slow or stuck. */
class ConsumerRecoveryTest extends CamelCase {
    private final TestDatabase shop = PostgresServer.shared().database();
    private final TestDatabase copy = PostgresServer.shared().database();
    private final List<String> heard = new CopyOnWriteArrayList<>();

    @BeforeEach
    void createTable() {
        shop.execute("CREATE TABLE t (id int PRIMARY KEY, a text); INSERT INTO t VALUES (1, 'x'), (2, 'y')");
    }

    private static Change change(Exchange exchange) {
        return exchange.getMessage().getBody(Change.class);
    }

    private void note(Exchange exchange) {
        heard.add(change(exchange).kind() + " " + change(exchange).values().values());
    }

    private void awaitSame(String table) {
        until(() -> assertThat(copy.rows("TABLE " + table + " ORDER BY 1"))
                .isEqualTo(shop.rows("TABLE " + table + " ORDER BY 1")));
    }

    /** Starts replicating, but refuses rows while the flag is set. */
    private CamelContext replicate(String options, AtomicBoolean refusing) throws Exception {
        return start(builder -> builder.from(source(shop, "") + options)
                .process(this::note)
                .process(exchange -> {
                    if (refusing.get()) {
                        throw new IOException("not now");
                    }
                })
                .to(sink(copy, "")));
    }

    @Test
    void aSchemaChangeThatNoRowHasBroughtOutlastsARestartAndIsMadeOnce() throws Exception {
        AtomicBoolean refusing = new AtomicBoolean();
        CamelContext camel = replicate("", refusing);
        awaitSame("t");
        refusing.set(true);
        shop.execute(
                "ALTER TABLE t ADD n int DEFAULT 7; ALTER TABLE t RENAME a TO b; INSERT INTO t VALUES (3, 'z', 8)");
        until(() -> assertThat(heard).contains("INSERT [3, z, 8]"));
        camel.stop();

        refusing.set(false);
        camel = replicate("", refusing);
        awaitSame("t");
        camel.stop();

        shop.execute("INSERT INTO t VALUES (4, 'w', 9)");
        replicate("", refusing);
        awaitSame("t");
        assertThat(copy.rows("SELECT b, n FROM t ORDER BY id")).containsExactly("x|7", "y|7", "z|8", "w|9");
    }

    @Test
    void aRenamedTableBringsTheSchemaChangesOfItsFormerName() throws Exception {
        AtomicBoolean refusing = new AtomicBoolean();
        replicate("", refusing);
        awaitSame("t");
        refusing.set(true);
        shop.execute("ALTER TABLE t ADD n int; INSERT INTO t VALUES (3, 'z', 8)");
        until(() -> assertThat(heard).contains("INSERT [3, z, 8]"));

        shop.execute("ALTER TABLE t RENAME TO u");
        until(() -> assertThat(heard).contains("TRUNCATE []"));
        refusing.set(false);

        awaitSame("u");
    }

    @Test
    void aColumnThatOneTableDropsStaysInATargetThatOthersShare() throws Exception {
        shop.execute("CREATE TABLE t2 (LIKE t INCLUDING ALL)");
        start(builder -> builder.from(source(shop, "")).to(sink(copy, "") + "?table=t"));
        awaitSame("t");
        shop.execute("INSERT INTO t2 VALUES (3, 'z')");
        until(() -> assertThat(copy.rows("TABLE t")).hasSize(3));

        shop.execute("ALTER TABLE t2 DROP a; INSERT INTO t2 VALUES (4)");

        until(() -> assertThat(copy.rows("TABLE t")).hasSize(4));
        assertThat(copy.rows("TABLE t ORDER BY 1")).containsExactly("1|x", "2|y", "3|z", "4|NULL");
    }

    @Test
    void aCopyIntoASlowRouteIsSentOnce() throws Exception {
        shop.execute("INSERT INTO t SELECT generate_series(3, 50)");

        start(builder -> builder.from(source(shop, "checkpoint.timeout: 2s"))
                .delay(50)
                .syncDelayed()
                .process(this::note));

        until(() -> assertThat(heard).contains("INSERT [50, null]"));
        assertThat(heard).hasSize(50);
    }

    @Test
    void laterChangesDoNotOvertakeAnExchangeThatWasGivenUp() throws Exception {
        Semaphore gate = new Semaphore(0);
        AtomicBoolean first = new AtomicBoolean(true);
        shop.execute("CREATE TABLE other (id int PRIMARY KEY)");
        start(builder -> builder.from(source(shop, "checkpoint.timeout: 1s")).process(exchange -> {
            if (change(exchange).kind() == RowKind.UPDATE && first.getAndSet(false)) {
                gate.acquireUninterruptibly();
            }
            note(exchange);
        }));
        try {
            until(() -> assertThat(heard).hasSize(2));
            shop.execute("UPDATE t SET a = 'old' WHERE id = 1; UPDATE t SET a = 'new' WHERE id = 1");
            // A probe has begun, and waits.
            until(() -> assertThat(Thread.getAllStackTraces().values())
                    .anyMatch(stack -> List.of(stack).toString().contains("Post.enter")));
            shop.execute("INSERT INTO other VALUES (9)");
            until(() -> assertThat(heard).last().isEqualTo("INSERT [9]"));
        } finally {
            gate.release();
        }

        until(() -> assertThat(heard).last().isEqualTo("UPDATE [1, new]"));
    }

    @Test
    void anExchangeThatSwallowsItsInterruptComesAgain() throws Exception {
        AtomicBoolean first = new AtomicBoolean(true);
        start(builder -> builder.from(source(shop, "checkpoint.timeout: 1s")).process(exchange -> {
            try {
                if (change(exchange).kind() == RowKind.DELETE && first.getAndSet(false)) {
                    new Semaphore(0).acquire();
                }
                note(exchange);
            } catch (InterruptedException swallowed) {
                heard.add("interrupted");
            }
        }));
        until(() -> assertThat(heard).hasSize(2));

        shop.execute("DELETE FROM t");

        until(() -> assertThat(heard).endsWith("interrupted", "DELETE [1]", "DELETE [2]"));
    }

    @Test
    void neitherOfTwoTablesGetsATargetInWhichTheyWouldMeet() throws Exception {
        shop.execute(
                "CREATE SCHEMA s; CREATE TABLE s.t (LIKE t INCLUDING ALL); INSERT INTO s.t VALUES (1, 'other'); CREATE TABLE u AS TABLE t; ALTER TABLE u ADD PRIMARY KEY (id)");

        start(builder -> {
            builder.onException(WriteException.class)
                    .process(exchange -> heard.add(
                            change(exchange).table() + ": " + exchange.getProperty(Exchange.EXCEPTION_CAUGHT)));
            builder.from(source(shop, "")).to(sink(copy, "sink.schema: public"));
        });

        awaitSame("u");
        for (String table : List.of("public.t", "s.t")) {
            until(() -> assertThat(heard).anyMatch(line -> line.startsWith(table) && line.contains("would meet")));
        }
        assertThat(copy.rows("SELECT FROM pg_tables WHERE tablename = 't'")).isEmpty();
    }

    @Test
    void aLostStateFolderIsMendedByAFreshCopyIfTheJobAllowsOne() throws Exception {
        CamelContext camel = replicate("", new AtomicBoolean());
        awaitSame("t");
        camel.stop();
        FileUtil.removeDir(folder.resolve("state").toFile());
        shop.execute("DELETE FROM t WHERE id = 1");

        replicate("?set.source.on_lost_position=FRESH_COPY", new AtomicBoolean());

        awaitSame("t");
    }

    @Test
    void aJobThatCopiesNothingDoesNotPassOverChangesWhenItsStateFolderIsLost() throws Exception {
        Path file = Path.of(source(shop, "sink: {type: console, print_rows: false}\nsource.startup: latest")
                .substring("bulkhead:".length()));
        try (EmbeddedJob job = Bulkhead.job(file).start()) {
            until(() -> assertThat(job.status().tables()).hasSize(1));
        }
        FileUtil.removeDir(folder.resolve("state").toFile());

        for (int time = 0; time < 2; time++) {
            try (EmbeddedJob job = Bulkhead.job(file).start()) {
                assertThat(job.await(Duration.ofMinutes(1)).orElseThrow().error())
                        .contains("has no journal");
            }
        }
    }

    @Test
    void aStoppedRouteLeavesNoThreadOrConnectionAndStartsAgain() throws Exception {
        String both = source(shop, "sink: {url: '%s', user: %s}".formatted(copy.url(), copy.user()));
        CamelContext camel = start(builder -> builder.from(both + "?tables=public.t")
                .routeId("t")
                .autoStartup(false)
                .to(both));
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        for (int id = 3; id < 5; id++) {
            shop.execute("INSERT INTO t VALUES (" + id + ")");
            camel.getRouteController().startRoute("t");
            awaitSame("t");
            camel.getRouteController().stopRoute("t");

            for (TestDatabase end : List.of(shop, copy)) {
                until(() -> assertThat(end.rows("SELECT query FROM pg_stat_activity WHERE datname = current_database()"
                                + " AND pid <> pg_backend_pid() AND backend_type IN ('client backend', 'walsender')"))
                        .isEmpty());
            }
        }
        until(() -> assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> !before.contains(thread))
                .noneMatch(thread -> thread.getName().contains("bulkhead")));
    }

    @Test
    void aProcessThatIsKilledInItsCopyAndAmongChangesLosesNothing() throws Exception {
        shop.execute("INSERT INTO t SELECT generate_series(3, 400), 'x'");
        String from = source(shop, "");
        String to = sink(copy, "");

        Process first = launch(from, to);
        try {
            until(() -> assertThat(copy.rows("TABLE t")).isNotEmpty());
        } finally {
            first.destroyForcibly().waitFor();
        }
        shop.execute("DELETE FROM t WHERE id < 3");
        Process second = launch(from, to);
        try {
            until(() -> assertThat(copy.rows("SELECT FROM t WHERE id = 400")).isNotEmpty());
            shop.execute("UPDATE t SET id = -id, a = 'moved'; DELETE FROM t WHERE id % 3 = 0");
            until(() -> assertThat(copy.rows("SELECT FROM t WHERE id < 0")).isNotEmpty());
        } finally {
            second.destroyForcibly().waitFor();
        }
        start(builder -> builder.from(from + "?batchSize=100").to(to));

        awaitSame("t");
    }

    private Process launch(String from, String to) throws IOException {
        return Processes.java(List.of(), Application.class, from, to)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
    }
}
