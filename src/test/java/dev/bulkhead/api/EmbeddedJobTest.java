package dev.bulkhead.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bulkhead.cli.Main;
import dev.bulkhead.model.JobEvent;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.TableState;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StopRequests;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.Processes;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedJobTest {

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final List<JobEvent> events = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    private Bulkhead job(String name, TestDatabase source, TestDatabase sink) throws IOException {
        return Bulkhead.job(Files.writeString(
                        folder.resolve(name + ".yaml"), "multi_table.failure_policy: CONTINUE_OTHER_TABLES"))
                .set("source.url", source.url())
                .set("source.user", source.user())
                .set("sink.url", sink.url())
                .set("sink.user", sink.user())
                .set("state.dir", folder.resolve(name + "${as-is}").toString())
                .onEvent(events::add);
    }

    private static void until(Callable<Boolean> condition) {
        Awaitility.await().atMost(PATIENCE).pollInterval(Duration.ofMillis(20)).until(condition);
    }

    private void hear(JobEvent.Type type, String table) {
        until(() -> events.stream()
                .anyMatch(event ->
                        event.type() == type && String.valueOf(event.table()).equals(table)));
    }

    @Test
    void jobsRunSideBySideWhateverTheirListenersDo() throws Exception {
        TestDatabase source = TestDatabase.h2();
        source.execute("CREATE TABLE t (id int PRIMARY KEY) AS VALUES 1, 2");
        Bulkhead second = job("second", source, TestDatabase.h2()).onEvent(event -> {
            throw new AssertionError("broken");
        });

        try (EmbeddedJob one = job("first", source, TestDatabase.h2()).start();
                EmbeddedJob other = second.start()) {
            assertThat(List.of(one.await(), other.await()))
                    .extracting(JobReport::status, JobReport::rowsWritten)
                    .containsOnly(tuple(JobStatus.FINISHED, 2L));
            assertThatThrownBy(() -> one.pause("T"))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("batch");
        }
        assertThat(events)
                .filteredOn(event -> event.type() == JobEvent.Type.JOB_ENDED)
                .extracting(JobEvent::job)
                .containsExactlyInAnyOrder("first", "second");
    }

    @Test
    void mistakesAreThrownBeforeAnythingIsTouched() throws IOException {
        Bulkhead job = job("wrong", TestDatabase.h2(), TestDatabase.h2()).set("paralelism", "2");

        assertThatThrownBy(job::start)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("parallelism");
        assertThat(folder.toFile().list()).containsExactly("wrong.yaml");
    }

    @Test
    void aStreamingJobIsWatchedSteeredAndStopped() throws Exception {
        TestDatabase source = PostgresServer.shared().database();
        TestDatabase sink = PostgresServer.shared().database();
        source.execute(
                "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY); INSERT INTO a VALUES (1)");
        Path routes = Files.writeString(folder.resolve("gate.yaml"), """
                - from:
                    uri: bulkhead-step:gate?tables=b
                    steps:
                      - filter:
                          simple: "${header.BulkheadUnit} == 'changes' && ${sys.%s} == 'yes'"
                          steps:
                            - throwException: {exceptionType: java.io.IOException, message: shut}
                """.formatted(source.name()));
        Bulkhead description = job("job_" + source.name(), source, sink)
                .set("mode", "streaming")
                .set("routes", routes.toString())
                .set("checkpoint.interval", "100ms");
        Path state = folder.resolve("job_" + source.name() + "${as-is}");

        try (EmbeddedJob job = description.start()) {
            until(() -> job.status().count(TableState.STREAMING) == 2);
            assertThatThrownBy(description::start)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("already running");
            assertThat(StateFolder.runner(state)).isPresent();
            assertThat(statusFromAnotherProcess(state)).contains("RUNNING");
            assertThatThrownBy(() -> job.pause("c")).isInstanceOf(IllegalArgumentException.class);

            job.pause("a");
            System.setProperty(source.name(), "yes");
            source.execute("INSERT INTO a VALUES (2); INSERT INTO b VALUES (3)");
            hear(JobEvent.Type.TABLE_QUARANTINED, "public.b");
            assertThat(sink.rows("TABLE a UNION ALL TABLE b")).containsExactly("1");

            System.clearProperty(source.name());
            job.retry();
            job.resume("public.*");
            source.execute("ALTER TABLE a ADD n int; INSERT INTO a VALUES (4)");
            hear(JobEvent.Type.TABLE_HEALED, "public.b");
            hear(JobEvent.Type.SCHEMA_CHANGED, "public.a");
            until(() -> sink.rows("SELECT id FROM a UNION ALL TABLE b").size() == 4);
            assertThat(job.await(Duration.ZERO)).isEmpty();

            assertThat(StopRequests.stop(state, () -> {})).isTrue();
            assertThat(job.await(PATIENCE).map(JobReport::status)).contains(JobStatus.CANCELED);
        }
        description.start().close();
        assertThat(StateFolder.runner(state)).isEmpty();
    }

    /** Only another process can tell whether this one has lost its lock. */
    private static String statusFromAnotherProcess(Path state) throws IOException {
        Process process = Processes.java(List.of(), Main.class, "status", state.toString(), "--json")
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }
}
