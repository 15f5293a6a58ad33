package dev.bulkhead.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StateStore;
import dev.bulkhead.state.StoreSpec;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DropTest extends StateCase {
    private final TestDatabase sink = PostgresServer.shared().database();

    @Test
    void theStateGoesEverywhereAndTheDataStays() throws IOException {
        Path job = job(sink, storeAt(sink));
        Invocation.of("run", job).expect(0);
        setAside(job, 2);
        assertThat(rowsOfBulkhead()).isPositive();

        assertThat(Invocation.of("drop", job).expect(0).err()).contains("2 dead letters");

        assertThat(state).doesNotExist();
        assertThat(rowsOfBulkhead()).isZero();
        assertThat(sink.rows("SELECT * FROM \"FINE\"")).hasSize(2);
        assertThat(Invocation.of("drop", job).expect(0).err()).isEmpty();
        assertThat(state).doesNotExist();
        assertThat(Invocation.of("status", job).expect(0).out()).contains("has not run yet");
    }

    @Test
    void aDamagedStoreGoesAndTheUsersFilesStay() throws IOException {
        state = folder;
        Path job = job(sink, "");
        Invocation.of("run", job).expect(0);
        Files.writeString(state.resolve("state.mv.db"), "garbage");
        Files.writeString(state.resolve("status.json"), "garbage");
        Files.writeString(state.resolve("endpoint.json"), "garbage");
        Files.writeString(Files.createDirectories(state.resolve("backlog/7")).resolve("1"), "parked");
        Files.createSymbolicLink(Files.createDirectory(state.resolve("scratch")).resolve("up"), state);
        Files.writeString(state.resolve("stop-words"), "mine");
        Files.writeString(state.resolve("plan.next"), "mine");

        Invocation dropped = Invocation.of("drop", job).expect(0);

        assertThat(dropped.err()).contains("was damaged");
        assertThat(dropped.out()).contains("so does the folder");
        assertThat(state.toFile().list()).containsExactlyInAnyOrder("shop.yaml", "stop-words", "plan.next");
    }

    @Test
    void aSinkOrStoreThatIsAwayCostsNothing() throws IOException {
        Path job = job(sink, storeAt(sink));
        Invocation.of("run", job).expect(0);
        setAside(job, 1);
        long kept = rowsOfBulkhead();

        assertThat(Invocation.of("drop", job, "--set=sink.user=nobody")
                        .expect(1)
                        .err())
                .contains("The sink failed", "state is kept")
                .doesNotContain("dead letter");
        assertThat(Invocation.of("drop", job, "--set=state.user=nobody")
                        .expect(1)
                        .err())
                .contains("state.url");

        assertThat(rowsOfBulkhead()).isEqualTo(kept);
        assertThat(Invocation.of("status", state).expect(0).out()).contains("shop FINISHED");
    }

    @Test
    void aRunningJobIsNotDroppedFromItsFolderOrFromAnother() throws IOException {
        Path job = job(sink, storeAt(sink));
        try (StateFolder running = StateFolder.lock(state)) {
            assertThat(Invocation.of("drop", job).expect(2).err()).contains("already running", state.toString());

            running.store(JobFile.store(job, List.of(), Map.of())).write(changes -> changes.put("a", "1"));
            assertThat(Invocation.of("drop", job, "--set=state.dir=" + folder.resolve("other"))
                            .expect(2)
                            .err())
                    .contains("already running", "state.url");
        }
        assertThat(state.resolve("status.json")).exists();
    }

    private void setAside(Path job, int count) throws IOException {
        StoreSpec spec = JobFile.store(job, List.of(), Map.of());
        sink.execute("ALTER TABLE \"FINE\" ADD CHECK (\"ID\" > " + count + ") NOT VALID");
        Invocation.of("run", job, "--set=dead_letters.enabled=true").expect(0);
        try (StateStore reader = spec.reader()) {
            await().until(() -> !reader.hasWriter());
        }
    }

    private long rowsOfBulkhead() {
        return sink
                .rows("SELECT oid::regclass FROM pg_class WHERE relkind = 'r' AND oid::regclass::text ~ '_bulkhead'")
                .stream()
                .mapToLong(table -> Long.parseLong(sink.value("SELECT count(*) FROM " + table)))
                .sum();
    }
}
