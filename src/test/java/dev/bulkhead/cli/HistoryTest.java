package dev.bulkhead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.json.Json;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTest extends StateCase {
    private final TestDatabase sink = TestDatabase.h2();

    @Test
    void itShowsAllRunsOneRunOrATableOverTime() throws IOException {
        Path job = job(sink, "");
        assertThat(Invocation.of("history", job).expect(0).out()).contains("shop has no history");
        assertThat(state).doesNotExist();
        sink.execute("CREATE TABLE wide (id int PRIMARY KEY)");
        Invocation.of("run", job).expect(3);
        sink.execute("DROP TABLE wide");
        source.execute("INSERT INTO fine VALUES 3");
        Invocation.of("run", job).expect(0);

        assertThat(Invocation.of("history", job).expect(0).out())
                .containsPattern(" 1  \\S+Z  NEW +FAILED +1/2 +1 +2 ")
                .containsPattern(" 2  \\S+Z  NEW +FINISHED +2/2 +0 +3 ")
                .containsPattern("DONE +3 +0 +[\\d.]+ m?s  PUBLIC.FINE");
        assertThat(Invocation.of("history", state, "--run", "1").expect(0).out())
                .contains("QUARANTINED", "1 table failed in sink_init")
                .doesNotContain("FINISHED");
        assertThat(Invocation.of("history", job, "--tables", "FINE").expect(0).out())
                .containsPattern("(?s) 1  \\S+Z  DONE +2 .* 2  \\S+Z  DONE +3 ")
                .doesNotContain("WIDE");
        assertThat(Invocation.of("history", job, "--run", "7").expect(2).err()).contains("from 1 to 2");
        List<Json.Tree> runs = runs(job);
        assertThat(runs).map(run -> run.get("status").text()).containsExactly("FAILED", "FINISHED");
        assertThat(runs.get(1).get("tables").items())
                .map(table -> table.get("rows_written").number())
                .containsExactly(3L, 0L);
    }

    @Test
    void aRunThatNeverMetItsTablesIsListedAndOldRunsAreForgotten() throws IOException {
        Path job = job(sink, "state.keep_runs: 2");
        Invocation.of("run", job).expect(0);
        Invocation.of("run", job).expect(0);
        Invocation.of("run", job, "--set=sink.user=nobody").expect(1);

        assertThat(runs(job)).map(run -> run.get("run").number()).containsExactly(2L, 3L);
        assertThat(Invocation.of("history", job, "--run=last").expect(0).out()).contains("FAILED", "error: ");
    }

    @Test
    void aDamagedStoreEndsTheJobBeforeAnyTableIsCopied() throws IOException {
        Path job = job(sink, "");
        Path store = Files.createFile(Files.createDirectory(state).resolve("state.mv.db"));

        for (String command : List.of("run", "check", "history")) {
            assertThat(Invocation.of(command, job).expect(1).err()).contains(store + " is damaged", "move it away");
        }

        assertThat(state.resolve("summary.json")).content(UTF_8).contains("FAILED", "is damaged");
        assertThat(sink.rows("SELECT 1 FROM information_schema.tables WHERE table_name = 'FINE'"))
                .isEmpty();
        Files.delete(store);
        Invocation.of("run", job).expect(0);
    }

    @Test
    void aStoreOnAServerOutlivesTheFolderAndNeedsNoOtherSecret() throws IOException {
        String store = storeAt(PostgresServer.shared().database());
        Invocation.of("run", job(sink, store)).expect(0);
        assertThat(state.resolve("state.mv.db")).doesNotExist();
        state = folder.resolve("elsewhere");
        Path job = job(sink, store + "\nsource.password: ${UNSET}\nstate.properties.ApplicationName: onlooker");

        assertThat(runs(job)).hasSize(1);
        assertThat(Invocation.of("status", job).expect(0).out()).contains("shop FINISHED: 2 of 2 tables");
        assertThat(Invocation.of("stop", job, "--set=state.password=${UNSET}")
                        .expect(0)
                        .out())
                .contains("shop is not running");
        assertThat(Invocation.of("history", job, "--set=state.password=${UNSET}")
                        .expect(2)
                        .err())
                .contains("state.password", "UNSET");
        assertThat(Invocation.of("history", job, "--set=state.properties.currentSchema=other")
                        .expect(0)
                        .out())
                .contains("no history");
    }

    @Test
    void aWrongStoreIsExplainedWithoutItsSecret() throws IOException {
        TestDatabase absent = PostgresServer.shared().database("tulip4410");
        Path job = job(sink, storeAt(absent) + "\nstate.password: tulip4410");

        for (String command : List.of("run", "history")) {
            assertThat(Invocation.of(command, job).expect(1).err())
                    .contains("state.url", "does not exist")
                    .doesNotContain("tulip");
            assertThat(Invocation.of(command, job, "--set=state.url=jdbc:h2:mem:x")
                            .expect(2)
                            .err())
                    .contains("state.url must name a PostgreSQL database");
        }
        assertThat(Invocation.of("run", job(sink, "state.user: app")).expect(2).err())
                .contains("state.user is allowed only when");
    }

    private static List<Json.Tree> runs(Path job) throws IOException {
        return Json.read(Invocation.of("history", job, "--json").expect(0).out())
                .items();
    }
}
