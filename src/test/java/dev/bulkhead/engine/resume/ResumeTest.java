package dev.bulkhead.engine.resume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.connector.Unheard;
import dev.bulkhead.engine.errand.JobDrop;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.testing.Crash;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResumeTest extends ResumeCase {
    @Test
    void finishedTablesAreKeptAndTheRunSaysThatItsPointInTimeIsGone() {
        fill(source, 5, "a", "b", "c");
        dropKey("a");
        crashAfterTables(2);
        List<String> before = List.of(versions("a"), versions("b"));
        assertThat(job.check().failures()).isEmpty();

        JobReport report = job.succeed();

        assertThat(report.kind()).isEqualTo(RunKind.RESUMED);
        assertThat(report.rowsWritten()).isEqualTo(15);
        assertThat(job.warnings())
                .singleElement()
                .asString()
                .contains("2 of 3 tables", "no longer reads one point in time");
        assertThat(List.of(versions("a"), versions("b"))).isEqualTo(before);
        assertMirrored();
        assertThat(job.run().kind()).isEqualTo(RunKind.NEW);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "CREATE TABLE t (id int PRIMARY KEY, n int, note text)"})
    void aTableWithAKeyGoesOnWithItsMissingChunks(String target) {
        fill(source, 5000, "t");
        sink.execute(target);
        job.set("sink.data_save_mode", "ERROR_WHEN_DATA_EXISTS");
        Crash.after(Step.CHUNK, 3).end(job);
        source.execute("UPDATE t SET n = -1 WHERE id IN (1, 5000)");

        assertThat(job.set("source.chunk_size", "1MB")
                        .set("parallelism", "3")
                        .succeed()
                        .rowsWritten())
                .isEqualTo(5000);

        assertThat(sink.rows("SELECT id FROM t WHERE n = -1")).containsExactly("5000");
        assertSame("SELECT count(*), sum(id) FROM t");
    }

    @Test
    void aTableWithoutAKeyStartsAgainAndKeepsTheTargetsOlderRows() {
        fill(source, 5000, "t");
        dropKey("t");
        sink.execute("CREATE TABLE t (id int, n int, note text); INSERT INTO t VALUES (0, 0, 'old')");
        Crash.after(Step.CHUNK, 3).end(job.set("sink.data_save_mode", "APPEND_DATA"));
        source.execute("UPDATE t SET n = -1 WHERE id < 100");

        job.succeed();

        assertThat(sink.value("SELECT count(*), count(DISTINCT id), count(*) FILTER (WHERE n = -1) FROM t"))
                .isEqualTo("5001|5001|99");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE t ADD more int DEFAULT 7",
                "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (note)"
            })
    void aTableThatWasAlteredMeanwhileStartsAgain(String change) {
        fill(source, 5000, "t");
        Crash.after(Step.CHUNK, 3).end(job);
        source.execute(change);
        job.succeed();
        assertMirrored();
    }

    @ParameterizedTest
    @ValueSource(strings = {"DROP TABLE %s", "TRUNCATE %s"})
    void whatTheUserRemovedFromTheSinkIsCopiedAgain(String removal) {
        fill(source, 5000, "a", "b");
        Crash.after(Step.ARRIVE, 1).end(job);
        Crash.after(Step.CHUNK, 2).end(job);
        tables(sink).forEach(table -> sink.execute(removal.formatted(table)));
        job.succeed();
        assertMirrored();
    }

    @Test
    void addedAndRemovedTablesAndTuningCostNothing() {
        fill(source, 5, "a", "added");
        fill(source, 5000, "removed");
        job.set("source.tables", "[a]");
        crashAfterTables(1);
        Crash.after(Step.CHUNK, 1).end(job.set("source.tables", "[a, removed]"));
        String before = versions("a");

        job.set("source.tables", "[a, added]")
                .set("parallelism", "3")
                .text("source.password", "new")
                .set("sink.data_save_mode", "DROP_DATA")
                .succeed();

        assertThat(versions("a")).isEqualTo(before);
        assertThat(tables(sink)).containsExactly("a", "added");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "CREATE TABLE a (id int, n int, note text)"})
    void aChangedFilterRecopiesOnlyItsTableAndTakesTheRunsRowsBack(String target) {
        fill(source, 9, "a", "b", "c");
        dropKey("a");
        sink.execute(target);
        crashAfterTables(2);
        String before = versions("b");
        job.set("source.tables", "['*', {name: a, where: 'id > 7'}]");
        Crash.after(Step.OPEN_RUN, 1).end(job);

        job.succeed();

        assertThat(sink.rows("SELECT id FROM a ORDER BY 1")).containsExactly("8", "9");
        assertThat(versions("b")).isEqualTo(before);
    }

    @Test
    void changedColumnsGiveACreatedTargetItsNewShape() {
        fill(source, 2, "a", "b");
        crashAfterTables(1);
        job.set("source.tables", "[b, {name: a, columns: [id]}]").succeed();
        assertThat(sink.rows("SELECT * FROM a ORDER BY 1")).containsExactly("1", "2");
    }

    @Test
    void aChangedFilterNeverDeletesRowsThatOthersWrote() {
        fill(source, 9, "a", "b");
        crashAfterTables(1);
        sink.execute("INSERT INTO a VALUES (100, 0, 'theirs')");

        Map<String, TableFailure> failures =
                job.set("source.tables", "[b, {name: a, where: 'id > 7'}]").failures();

        assertThat(failures.get("a").message()).contains("holds others too");
        assertThat(sink.value("SELECT count(*) FROM a")).isEqualTo("10");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "CREATE TABLE a (id int PRIMARY KEY, n int, note text)"})
    void rowsThatOthersWriteWhileATableIsCopiedAgainStayToo(String target) {
        fill(source, 5000, "a");
        sink.execute(target);
        crashAfterTables(1);
        Crash.after(Step.CHUNK, 1).end(job.set("source.tables", "[{name: a, where: 'id > 7'}]"));
        sink.execute("INSERT INTO a VALUES (0, 0, 'theirs')");

        assertThat(job.failures().get("a").message()).contains("holds others too");
        assertThat(sink.value("SELECT count(*) FROM a")).isEqualTo("5001");
    }

    @Test
    void progressFromAnotherSourceDoesNotCount() {
        fill(source, 5, "a", "b");
        crashAfterTables(1);
        TestDatabase other = PostgresServer.shared().database();
        fill(other, 7, "a");

        assertThat(job.text("source.url", other.url()).succeed().kind()).isEqualTo(RunKind.NEW);

        assertThat(sink.value("SELECT count(*) FROM a")).isEqualTo("7");
        assertThat(job.warnings()).anyMatch(warning -> warning.contains("another source"));
    }

    @ParameterizedTest
    @CsvSource({"FRESH, 12h", "RUN, 0s"})
    void aRunThatIsGivenUpIsNeitherInTheNextOnesWayNorCostsItsForeignKeys(Request.Mode mode, String within) {
        fill(source, 5, "a", "b", "c");
        source.execute("ALTER TABLE a ADD FOREIGN KEY (n) REFERENCES b");
        dropKey("a");
        crashAfterTables(2);
        source.execute("UPDATE a SET note = 'later'");

        assertThat(job.set("job.resume_within", within).run(mode).kind()).isEqualTo(RunKind.NEW);

        assertMirrored();
        assertSame("SELECT conname FROM pg_constraint WHERE contype = 'f'");
    }

    @Test
    void sequencesCatchUpAfterACrashRightBehindTheRows() {
        fill(source, 5, "t");
        sink.execute("CREATE TABLE t (id serial PRIMARY KEY, n int, note text)");
        crashAfterTables(1);
        job.succeed();
        assertThat(sink.value("SELECT nextval('t_id_seq')")).isEqualTo("6");
    }

    @Test
    void aStoppedRunKeepsItsChunks() throws Exception {
        fill(source, 5000, "t");
        source.execute("CREATE TABLE go ()");
        job.set("source.tables", "[{name: t, where: 'id < 4000 OR EXISTS (SELECT FROM go) OR pg_sleep(600) IS NULL'}]");
        CompletableFuture<JobReport> run = job.start();
        await().until(() -> !source.rows(
                        "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()")
                .isEmpty());
        job.cancel();
        assertThat(run.get().status()).isEqualTo(JobStatus.CANCELED);
        source.execute("INSERT INTO go DEFAULT VALUES; UPDATE t SET n = -1 WHERE id IN (1, 5000)");

        job.succeed();

        assertThat(sink.rows("SELECT id FROM t WHERE n = -1")).containsExactly("5000");
    }

    @Test
    void aRangeThatWasTamperedWithIsNeverRunAtTheSource() {
        fill(source, 5000, "t");
        Crash.after(Step.CHUNK, 1).end(job);
        sink.execute(
                "UPDATE _bulkhead._bulkhead_journal SET body = replace(body, ' AND ', ' AND 1 / 0 = 1 AND ') WHERE kind = 'division'");
        job.succeed();
        assertMirrored();
    }

    @ParameterizedTest
    @CsvSource({"format_version = 2, newer Bulkhead", "body = 'junk', bulkhead drop"})
    void aJournalThatCannotBeReadIsRefusedWithTheRemedy(String damage, String remedy) {
        fill(source, 5, "a", "b");
        crashAfterTables(1);
        sink.execute("UPDATE _bulkhead._bulkhead_journal SET " + damage + " WHERE kind = 'done'");
        assertThat(job.run().error()).contains(remedy);
        assertThat(tables(sink)).containsExactly("a");
    }

    @Test
    void droppingRemovesStagingAndJournalButNoCopiedRow() {
        fill(source, 5000, "a", "b");
        crashAfterTables(1);
        Crash.after(Step.CHUNK, 1).end(job.set("source.chunk_size", "16kB"));

        JobDrop.atSink(job.job(), new Unheard());

        assertThat(tables(sink)).hasSize(1).allSatisfy(this::assertSameRows);
        assertThat(sink.value("SELECT count(*) FROM _bulkhead._bulkhead_journal"))
                .isEqualTo("0");
    }
}
