package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.TableState;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.Processes;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever an operator does on one worker holds for the whole job. */
class ClusterCommandsTest {
    private static final List<String> TABLES = List.of("a", "b", "c", "d", "e", "f", "g", "h");

    private final TestDatabase source = PostgresServer.shared().database();
    private final TestDatabase sink = PostgresServer.shared().database();

    @TempDir
    Path folder;

    ClusterCommandsTest() {
        for (String table : TABLES) {
            source.execute("CREATE TABLE " + table + " (id serial PRIMARY KEY, parent int REFERENCES a); INSERT INTO "
                    + table + " DEFAULT VALUES");
        }
    }

    @Test
    void anyWorkerSteersTheJobWhichKeepsOneHistoryAndIsCutOverOnce() throws IOException {
        try (Workers workers = new Workers(folder, source, sink, """
                dead_letters: {enabled: true, table: _bulkhead_letters}
                summary: {url: '%s', user: admin}
                """.formatted(sink.url()))) {
            List<String> names = new ArrayList<>(List.of("w1", "w2", "w3"));
            names.forEach(name -> workers.start(name, "--set", "cluster.min_workers=3"));
            JobReport first = workers.awaitAtWork("w1", 3, 8);
            String leader = first.workers().get(0).name();
            String other = first.workers().get(1).name();
            workers.awaitAtWork(other, 3, 8);
            assertThat(workers.on(other, "status").out())
                    .contains("WORKER", "Workers: " + leader + " (leader), " + other);
            assertThat(workers.output(other)).contains("Workers: " + leader + " (leader)");
            assertThat(sum(workers, names, "bulkhead_tables{state=\"STREAMING\"}"))
                    .isEqualTo(8);
            assertThat(sum(workers, names, "bulkhead_leader")).isEqualTo(1);

            ordersShowAtOnce(workers, other);
            lettersAreEveryWorkers(workers, other);

            assertThat(workers.terminate(leader)).isZero();
            assertThat(workers.output(leader)).contains("This worker is leaving", "The job goes on");
            names.remove(leader);
            // The order waits for the next term.
            workers.on(other, "resync", "*").expect(0);
            String follower = workers.awaitAtWork(other, 2, 8).workers().get(1).name();
            workers.awaitAtWork(leader, 2, 8);
            machinesWithoutAWorkerRefuse(workers, leader);

            TABLES.forEach(table -> source.execute("INSERT INTO " + table + " VALUES (70, 1)"));
            assertThat(workers.on(follower, "stop", "--drain").expect(0).out()).contains("cut-over is complete");

            names.forEach(
                    name -> assertThat(workers.exit(name)).as("%s", workers).isZero());
            assertThat(sink.value("SELECT count(*) FROM pg_constraint WHERE contype = 'f' AND convalidated"))
                    .isEqualTo("8");
            TABLES.forEach(table -> assertThat(sink.value("INSERT INTO " + table + " DEFAULT VALUES RETURNING id"))
                    .isEqualTo("71"));
            assertThat(sink.rows("SELECT status FROM _bulkhead_summary")).containsExactly("FINISHED");
            assertThat(workers.on(leader, "history", "--json").out())
                    .containsOnlyOnce("\"run\"")
                    .contains("FINISHED");
            assertThat(workers.status(leader).status()).isEqualTo(JobStatus.FINISHED);
            workers.on(leader, "drop").expect(0);
        }
    }

    private void ordersShowAtOnce(Workers workers, String through) throws IOException {
        workers.on(through, "pause", "*").expect(0);
        assertThat(workers.live(through).count(TableState.PAUSED)).isEqualTo(8);
        TABLES.forEach(table -> source.execute("INSERT INTO " + table + " VALUES (2, 1)"));
        workers.on(through, "resume", "*").expect(0);
        assertThat(workers.live(through).count(TableState.PAUSED)).isZero();
        workers.on(through, "verify").expect(0);
    }

    private void lettersAreEveryWorkers(Workers workers, String through) {
        for (String table : TABLES) {
            sink.execute("ALTER TABLE " + table + " ADD CONSTRAINT picky CHECK (id <> 3)");
            source.execute("INSERT INTO " + table + " VALUES (3, 1)");
        }
        workers.until(() -> assertThat(letterRows()).isEqualTo(8));
        assertThat(workers.on(through, "dead-letters discard", "b", "c", "d")
                        .expect(0)
                        .out())
                .contains("3 dead letters discarded");
        TABLES.forEach(table -> sink.execute("ALTER TABLE " + table + " DROP CONSTRAINT picky"));
        assertThat(workers.on(through, "dead-letters replay").expect(0).out()).contains("5 rows written");
        assertThat(workers.on(through, "dead-letters list").out()).contains("No dead letters");
        workers.until(() -> assertThat(letterRows()).isZero());
    }

    private int letterRows() {
        return sink.rows("SELECT 1 FROM pg_tables WHERE tablename = '_bulkhead_letters'")
                        .isEmpty()
                ? -1
                : sink.rows("SELECT id FROM _bulkhead_letters").size();
    }

    private static void machinesWithoutAWorkerRefuse(Workers workers, String machine) {
        for (String command : List.of("stop", "retry", "verify", "dead-letters replay", "dead-letters discard")) {
            assertThat(workers.on(machine, command).expect(1).err()).contains("running on other workers", "(leader)");
        }
        workers.on(machine, "pause", "a").expect(1);
        workers.on(machine, "stop", "--drain").expect(1);
        workers.on(machine, "drop").expect(2);
        workers.on(machine, "verify", "--repair").expect(2);
    }

    private static double sum(Workers workers, List<String> names, String series) throws IOException {
        double sum = 0;
        for (String name : names) {
            sum += workers.get(name, "/metrics")
                    .lines()
                    .filter(line -> line.startsWith(series + " "))
                    .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                    .sum();
        }
        return sum;
    }

    @Test
    void aStandbyIsReadyAndStopsAllOfWhichOneTellsOfIt() throws IOException {
        List<String> notices = new CopyOnWriteArrayList<>();
        HttpServer receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            try (exchange) {
                notices.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
                exchange.sendResponseHeaders(204, -1);
            }
        });
        receiver.start();
        try (Workers workers = new Workers(
                folder,
                source,
                sink,
                "notify.interval: 100ms\nnotify.to: http://127.0.0.1:"
                        + receiver.getAddress().getPort() + "/")) {
            workers.start("old");
            workers.awaitAtWork("old", 1, 8);
            sink.execute("ALTER TABLE h ADD CHECK (id < 2)");
            source.execute("INSERT INTO h VALUES (2, 1)");
            workers.until(() -> assertThat(notices).singleElement().asString().contains("public.h failed"));
            workers.until(
                    () -> assertThat(workers.status("elsewhere").failures()).hasSize(1));
            workers.start("new", "--fresh", "--set", "source.exclude=[z]");
            workers.until(() ->
                    assertThat(workers.output("new")).contains("old (leader), new (standby)", "--fresh is ignored"));
            workers.on("new", "pause", "a").expect(0);
            assertThat(workers.live("new").count(TableState.PAUSED)).isEqualTo(1);
            assertThat(workers.get("new", "/health/ready")).contains("UP");

            workers.on("new", "stop").expect(0);

            assertThat(List.of(workers.exit("old"), workers.exit("new"))).containsOnly(3);
            assertThat(workers.output("old")).contains("stopped through another worker");
            assertThat(workers.output("new")).doesNotContain("is leaving", "notify.to");
            assertThat(notices)
                    .hasSize(2)
                    .last()
                    .asString()
                    .contains("ended as FAILED")
                    .doesNotContain("public.h failed");
            assertThat(workers.on("elsewhere", "stop").expect(0).out()).contains("not running");
        } finally {
            receiver.stop(0);
        }
    }

    @Test
    @Tag("soak")
    void anOrderOutwaitsAWorkerThatIsFrozenOrKilled() throws IOException, InterruptedException {
        try (Workers workers = new Workers(folder, source, sink, "")) {
            Process frail = workers.spawn("frail", "--set", "cluster.session_timeout=6s");
            try {
                workers.awaitAtWork("frail", 1, 8);
                workers.start("sound");
                workers.until(
                        () -> assertThat(workers.awaitAtWork("sound", 2, 8).tables())
                                .extracting(table -> table.worker().orElseThrow())
                                .contains("frail", "sound"));

                Processes.signal("STOP", frail.pid());
                workers.on("sound", "pause", "*").expect(0);
                assertThat(workers.live("sound").count(TableState.PAUSED)).isEqualTo(8);

                Processes.signal("CONT", frail.pid());
                workers.until(
                        () -> assertThat(workers.status("sound").workers()).hasSize(2));
                workers.on("sound", "resume", "*").expect(0);
                workers.awaitAtWork("frail", 2, 8);
            } finally {
                frail.destroyForcibly().waitFor();
            }
            TABLES.forEach(table -> source.execute("INSERT INTO " + table + " VALUES (2, 1)"));
            assertThat(workers.status("frail").status()).isEqualTo(JobStatus.RUNNING);

            workers.on("sound", "stop", "--drain").expect(0);

            TABLES.forEach(
                    table -> assertThat(sink.rows("SELECT id FROM " + table)).hasSize(2));
            assertThat(workers.on("frail", "history", "--json").out())
                    .containsOnlyOnce("\"run\"")
                    .contains("FINISHED");
        }
    }
}
