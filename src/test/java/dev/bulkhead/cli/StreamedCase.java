package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.testing.Patience;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A streaming job in a file, which commands run and steer in this process. Its table {@code loose} has no key. */
public abstract class StreamedCase {
    final TestDatabase source = PostgresServer.shared().database();
    final TestDatabase sink = PostgresServer.shared().database();

    @TempDir
    Path folder;

    Path state;
    Path job;
    CompletableFuture<Invocation> run;

    @BeforeEach
    void twoTablesAndAJobFile() throws IOException {
        source.execute("""
                CREATE TABLE keyed (id int PRIMARY KEY, n int, note text);
                INSERT INTO keyed SELECT g, 0, 'fine' FROM generate_series(1, 50) g;
                CREATE TABLE loose AS TABLE keyed; ALTER TABLE loose REPLICA IDENTITY FULL""");
        state = folder.resolve("state");
        job = Files.writeString(
                folder.resolve("shop.yaml"), """
                name: %s
                mode: streaming
                state.dir: %s
                checkpoint.interval: 100ms
                multi_table.failure_policy: CONTINUE_OTHER_TABLES
                source: {url: '%s', user: admin}
                sink: {url: '%s', user: admin, flush.interval: 20ms}
                """.formatted(source.name(), state, source.url(), sink.url()));
    }

    @AfterEach
    void stopTheJob() {
        if (run != null && !run.isDone()) {
            stop();
        }
    }

    void start() {
        start("run", job);
    }

    /** Returns once both tables stream. */
    void start(Object... arguments) {
        run = CompletableFuture.supplyAsync(
                () -> Invocation.of(arguments), task -> new Thread(task, "test-job").start());
        awaitStatus("RUNNING: 2 of 2 tables streaming");
    }

    void awaitStatus(String text) {
        Patience.until(
                soon(),
                run,
                run::join,
                () -> assertThat(Invocation.of("status", job).out()).contains(text));
    }

    Invocation stop() {
        Invocation.of("stop", job).expect(0);
        return run.join();
    }

    public static ConditionFactory soon() {
        return Awaitility.await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(50));
    }
}
