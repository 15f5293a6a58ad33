package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.postgres.PostgresCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes and signals. No table has a key, so a row that is copied twice shows. */
class RecoveryIT extends PostgresCase {

    @TempDir
    Path folder;

    @BeforeEach
    void writeJob() throws IOException {
        fill(source, 100, "early", "held");
        source.execute("ALTER TABLE early DROP CONSTRAINT early_pkey; ALTER TABLE held DROP CONSTRAINT held_pkey");
        Files.writeString(folder.resolve("job.yaml"), """
                job.retry.interval: 10ms
                multi_table.failure_policy: CONTINUE_OTHER_TABLES
                source: {url: '%s', user: admin}
                sink: {url: '%s', user: admin, data_save_mode: APPEND_DATA}
                """.formatted(source.url(), sink.url()));
    }

    @Test
    void aKilledRunIsResumed() throws Exception {
        try (Connection unusedLock = lock(source, "held");
                JarProcess unusedRun = new JarProcess(folder, "run", "job.yaml")) {
            awaitArrival("early");
        }

        assertThat(new JarProcess(folder, "run", "job.yaml").expect(0)).contains("Resuming", "1 of 2 tables");

        assertMirrored();
    }

    @Test
    void aFrozenRunIsFencedOffByOneFromAnotherFolder() throws Exception {
        try (Connection lock = lock(source, "held");
                JarProcess frozen = new JarProcess(folder, "run", "job.yaml")) {
            awaitArrival("early");
            frozen.signal("STOP");
            lock.rollback();

            new JarProcess(folder, "run", "job.yaml", "--set", "state.dir=elsewhere").expect(0);
            frozen.signal("CONT");

            assertThat(frozen.expect(1)).contains("another process has taken this job over");
        }
        assertMirrored();
    }

    @Test
    void anInterruptedRetryIsFinishedByAnother() throws Exception {
        sink.execute("CREATE TABLE held (id int CONSTRAINT picky CHECK (id <> 3), n int, note text)");
        assertThat(new JarProcess(folder, "run", "job.yaml").expect(3)).contains("bulkhead retry job.yaml");

        assertThat(new JarProcess(folder, "retry", "job.yaml", "--set", "multi_table.failure_policy=FAIL_FAST")
                        .expect(1))
                .contains("To go on from here: bulkhead retry job.yaml");
        sink.execute("ALTER TABLE held DROP CONSTRAINT picky");
        new JarProcess(folder, "retry", "job.yaml", "held").expect(0);

        assertMirrored();
    }

    @Test
    void aRunOfSomeTablesCanBeStoppedAndStartedAfresh() throws Exception {
        fill(source, 1, "other");
        try (Connection unused = lock(source, "held");
                JarProcess run = new JarProcess(folder, "run", "job.yaml", "--tables", "*l*")) {
            awaitArrival("early");
            run.terminate();
            assertThat(run.expect(1)).contains("To go on from here: bulkhead run job.yaml --tables '*l*'");
        }
        source.execute("UPDATE early SET n = -1");

        new JarProcess(
                        folder,
                        "run",
                        "job.yaml",
                        "--tables",
                        "*l*",
                        "--fresh",
                        "--set",
                        "sink.data_save_mode=DROP_DATA")
                .expect(0);

        assertThat(tables(sink)).containsExactly("early", "held").allSatisfy(this::assertSameRows);
    }

    @Test
    void aNameThatMatchesNoTableIsAMistakeOfTheCommandLine() throws Exception {
        assertThat(new JarProcess(folder, "run", "job.yaml", "--tables", "erly").expect(2))
                .contains("matches erly");
        assertThat(tables(sink)).isEmpty();
    }
}
