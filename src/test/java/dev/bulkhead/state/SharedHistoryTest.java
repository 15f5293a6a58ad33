package dev.bulkhead.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.model.WorkerStatus;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A cluster's workers at one store. */
class SharedHistoryTest {
    private static final Instant START = Instant.parse("2026-03-01T10:00:00Z");

    private final StoreSpec spec;

    SharedHistoryTest() {
        TestDatabase server = PostgresServer.shared().database();
        spec = TestJob.between(server, server)
                .text("state.url", server.url())
                .text("state.user", server.user())
                .job()
                .store();
    }

    private static JobReport report(JobStatus status, String worker, String... tables) {
        return new JobReport(
                        "test",
                        RunKind.STREAM,
                        status,
                        null,
                        false,
                        Stream.of(tables)
                                .map(table -> TableStatus.pending(new TablePath("s", table))
                                        .at(worker))
                                .toList(),
                        Duration.ofSeconds(5))
                .by(List.of(new WorkerStatus(worker, WorkerStatus.Role.LEADER)));
    }

    @Test
    void aSuccessorGoesOnWithTheEntryAndALeaderThatWakesCannotSpoilIt() throws IOException {
        try (StateStore one = spec.writer();
                StateStore other = spec.writer()) {
            RunRecorder frozen = RunRecorder.shared(one, 9, START, "first");
            frozen.record(report(JobStatus.RUNNING, "w1", "a", "b", "c"));
            JobReport ending = report(JobStatus.CANCELED, "w2", "a", "b");
            RunRecorder.shared(other, 9, START.plusSeconds(60), "first").record(ending);

            assertThatThrownBy(() -> frozen.record(report(JobStatus.RUNNING, "w1", "z")))
                    .isInstanceOf(RunRecorder.Superseded.class);

            History history = new History(other);
            assertThat(history.runs()).singleElement().satisfies(run -> {
                assertThat(run.started()).isEqualTo(START);
                assertThat(run.elapsed()).hasSeconds(65);
                assertThat(run.workers()).isEqualTo(ending.workers());
                assertThat(history.tables(run)).isEqualTo(ending.tables());
            });
            assertThat(history.hasEnded("first")).isTrue();
            assertThat(history.hasEnded("second")).isFalse();

            RunRecorder.shared(one, 1, START, "second").record(report(JobStatus.RUNNING, "w3", "a"));
            assertThat(history.runs()).extracting(PastRun::number).containsExactly(2L);
            assertThat(other.page(SharedPen.keysOf(1), "")).isEmpty();
        }
    }

    @Test
    void ofWorkersThatGoAtOnceOneIsTheLast() throws IOException {
        List<StateStore> stores = Stream.generate(spec::writer).limit(6).toList();
        try {
            for (StateStore store : stores) {
                assertThat(store.hasWriter()).isTrue();
            }
            List<CompletableFuture<Boolean>> resigned = stores.stream()
                    .map(store -> CompletableFuture.supplyAsync(
                            () -> Unchecked.get(store::resign), task -> new Thread(task).start()))
                    .toList();
            assertThat(resigned.stream().map(CompletableFuture::join)).containsOnlyOnce(false);
        } finally {
            stores.forEach(StateStore::close);
        }
    }
}
