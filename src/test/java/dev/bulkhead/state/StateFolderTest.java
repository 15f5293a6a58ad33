package dev.bulkhead.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.json.Json;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateFolderTest {

    private static final TablePath ODD = new TablePath("a.b", "größe \"😀\"\n");
    private static final TableFailure FAILURE = new TableFailure(
            ODD,
            Phase.SINK_INIT,
            "postgres",
            "x.Error",
            "no \"n\"",
            Instant.parse("2026-03-01T10:15:30Z"),
            null,
            "Add it",
            true);

    @TempDir
    Path folder;

    @Test
    void theSummaryCountsTablesAndListsFailures() throws IOException {
        try (StateFolder state = StateFolder.lock(folder.resolve("new/deep"))) {
            state.writeSummary(report(JobStatus.RUNNING));
            state.writeSummary(report(JobStatus.FAILED));
            Json.Tree summary = Json.read(Files.readString(folder.resolve("new/deep/summary.json")));

            assertThat(texts(summary))
                    .containsAllEntriesOf(
                            Map.of("job", "shop", "status", "FAILED", "rows_written", "12", "dead_letters", "0"));
            assertThat(texts(summary.get("tables"))).isEqualTo(Map.of("total", "2", "done", "1", "failed", "1"));
            assertThat(summary.get("failed_tables").items())
                    .map(StateFolderTest::texts)
                    .containsExactly(Map.of(
                            "table_path",
                            ODD.toString(),
                            "phase",
                            "sink_init",
                            "plugin_name",
                            "postgres",
                            "exception_class",
                            "x.Error",
                            "message_summary",
                            "no \"n\"",
                            "first_failure_time",
                            "2026-03-01T10:15:30Z",
                            "hint",
                            "Add it",
                            "target",
                            "partial"));
        }
    }

    @Test
    void oneHolderAtATime() throws IOException {
        try (StateFolder first = StateFolder.lock(folder)) {
            first.writeStatus(report(JobStatus.RUNNING));

            assertThatThrownBy(() -> StateFolder.lock(folder)).isInstanceOf(JobAlreadyRunningException.class);
            assertThat(StateFolder.readStatus(folder, "shop")).hasValue(report(JobStatus.RUNNING));
        }
        StateFolder.lock(folder).close();
    }

    @Test
    void aRunningStatusWithoutAProcessIsAFailure() throws IOException {
        try (StateFolder state = StateFolder.lock(folder)) {
            state.writeStatus(report(JobStatus.RUNNING));
        }

        JobReport status = StateFolder.readStatus(folder, "shop").orElseThrow();
        assertThat(status.status()).isEqualTo(JobStatus.FAILED);
        assertThat(status.error()).contains("process died");
    }

    @Test
    void aStartingJobDoesNotShowItsLastEnding() throws IOException {
        try (StateFolder state = StateFolder.lock(folder)) {
            state.writeStatus(report(JobStatus.FINISHED));
        }
        assertThat(StateFolder.readStatus(folder, "shop")).hasValue(report(JobStatus.FINISHED));

        StateFolder again = StateFolder.lock(folder);
        assertThat(StateFolder.readStatus(folder, "shop"))
                .hasValue(new JobReport("shop", RunKind.NEW, JobStatus.RUNNING, null, false, List.of(), Duration.ZERO));
        again.close();
    }

    @Test
    void holdingTheFolderKeepsRunsOutAndTheLastStatusAsItWas() throws IOException {
        try (StateFolder state = StateFolder.lock(folder)) {
            state.writeStatus(report(JobStatus.RUNNING));
        }

        try (StateFolder unused = StateFolder.hold(folder)) {
            assertThatThrownBy(() -> StateFolder.lock(folder)).isInstanceOf(JobAlreadyRunningException.class);
            assertThat(StateFolder.readStatus(folder, "shop").orElseThrow().error())
                    .contains("process died");
        }
    }

    @Test
    void aRequestToStopIsForOneProcessOnly() throws Exception {
        StateFolder deaf = StateFolder.lock(folder);
        String first = FolderLock.runner(folder).orElseThrow();
        deaf.close();
        assertThat(StopRequests.stop(folder, () -> {})).isFalse();

        try (StateFolder next = StateFolder.lock(folder)) {
            Path late = Files.createFile(folder.resolve("stop-" + first));
            AtomicBoolean stale = new AtomicBoolean(true);
            next.onStopRequest(() -> Unchecked.get(() -> {
                stale.set(Files.notExists(late));
                next.close();
                return next;
            }));

            assertThat(StopRequests.stop(folder, () -> {})).isTrue();
            assertThat(stale).isFalse();
        }
        StateFolder.lock(folder).close();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("lock", "status.json");
    }

    @Test
    void aStatusFromBeforeRunsHadKindsIsRead() throws IOException {
        Files.writeString(folder.resolve("status.json"), """
                {"format_version": 1, "job": "shop", "status": "FINISHED", "failed_fast": false, "elapsed_ms": 9,
                 "tables": [{"schema": "s", "table": "t", "state": "DONE", "rows_written": 4}]}""");

        assertThat(StateFolder.readStatus(folder, "shop").orElseThrow().rowsWritten())
                .isEqualTo(4);
    }

    @Test
    void askingCreatesNothing() throws IOException {
        assertThat(StateFolder.readStatus(folder.resolve("absent"), "shop")).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aNewerFormatIsRefusedAndKept() throws IOException {
        Path status = Files.writeString(folder.resolve("status.json"), "{\"format_version\": 2}");

        assertThatThrownBy(() -> StateFolder.lock(folder)).hasMessageContaining("has format 2");
        assertThatThrownBy(() -> StateFolder.readStatus(folder, "shop")).hasMessageContaining("has format 2");
        assertThat(status).hasContent("{\"format_version\": 2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"format_version\": 1, \"tables\": [", "[]", "\0\0"})
    void aDamagedStatusIsReportedButStopsNoRun(String content) throws IOException {
        Files.writeString(folder.resolve("status.json"), content);

        assertThatThrownBy(() -> StateFolder.readStatus(folder, "shop")).hasMessageContaining("is damaged");
        StateFolder.lock(folder).close();
    }

    @Test
    void aFileInTheFoldersPlaceIsExplained() throws IOException {
        Path file = Files.createFile(folder.resolve("state"));

        assertThatThrownBy(() -> StateFolder.lock(file)).hasMessageContainingAll("a file has its name", "state.dir");
    }

    @Test
    void anInterruptedThreadStillWritesItsSummary() throws IOException {
        try (StateFolder state = StateFolder.lock(folder)) {
            Thread.currentThread().interrupt();
            state.writeSummary(report(JobStatus.CANCELED));

            assertThat(Thread.interrupted()).isTrue();
            assertThat(StateFolder.summaryFile(folder)).content(UTF_8).contains("CANCELED");
        }
    }

    private static JobReport report(JobStatus status) {
        return new JobReport(
                "shop",
                RunKind.NEW,
                status,
                null,
                false,
                List.of(
                        new TableStatus(
                                new TablePath("public", "fine"), TableState.DONE, 10, 0, Duration.ofMillis(20), null),
                        new TableStatus(ODD, TableState.QUARANTINED, 2, 0, Duration.ZERO, FAILURE)),
                Duration.ofMillis(1500));
    }

    private static Map<String, String> texts(Json.Tree object) {
        return object.fields().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, field -> field.getValue().text()));
    }
}
