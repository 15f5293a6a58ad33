package dev.bulkhead.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.connector.postgres.PostgresCase;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.testing.Mending;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IsolationTest extends PostgresCase {

    private static final String SHAPE = " (id int PRIMARY KEY, n int, note text)";

    private void trigger(String table, String when, String body) {
        sink.execute("CREATE TABLE " + table + SHAPE + "; CREATE FUNCTION on_" + table
                + "() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN " + body
                + "; RETURN NULL; END $$; CREATE CONSTRAINT TRIGGER t AFTER INSERT ON " + table + " " + when
                + " FOR EACH ROW EXECUTE FUNCTION on_" + table + "()");
    }

    private void assertRetried(TestJob job, String table) {
        assertThat(job.run(Request.Mode.RETRY).status()).isEqualTo(JobStatus.FINISHED);
        assertSameRows(table);
    }

    private static Map<String, Phase> phases(Collection<TableFailure> failures) {
        return failures.stream()
                .collect(Collectors.toMap(failure -> failure.table().table(), TableFailure::phase));
    }

    @Test
    void aTableFailsAloneInEveryPhaseAndCheckPredictsTheEarlyOnes() {
        fill(source, 50, "good", "secret", "hidden", "narrow", "taken", "divided", "picky", "late");
        source.execute(
                "CREATE ROLE reader_" + source.name() + " LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO public;"
                        + "REVOKE SELECT ON secret FROM public; GRANT SELECT (id) ON secret TO public; ALTER TABLE hidden ENABLE ROW LEVEL SECURITY");
        sink.execute(
                "CREATE TABLE narrow (id int); CREATE VIEW taken AS SELECT 1; CREATE TABLE picky (id int PRIMARY KEY, n int CONSTRAINT lucky CHECK (n <> 13), note text)");
        trigger("late", "INITIALLY DEFERRED", "RAISE 'not today'");
        TestJob job = TestJob.between(source.as("reader_" + source.name()), sink)
                .set("source.tables", "['*', Good, {name: divided, where: '1 / (n - 40) < 9'}]");
        Map<String, Phase> early = Map.of(
                "Good",
                Phase.DISCOVERY,
                "secret",
                Phase.SOURCE_INIT,
                "hidden",
                Phase.SOURCE_INIT,
                "narrow",
                Phase.SINK_INIT,
                "taken",
                Phase.SAVE_MODE);

        assertThat(phases(job.check().failures())).isEqualTo(early);
        Map<String, TableFailure> failures = job.failures();

        assertThat(phases(failures.values()))
                .hasSize(8)
                .containsAllEntriesOf(early)
                .containsAllEntriesOf(
                        Map.of("divided", Phase.RUNTIME_READ, "picky", Phase.RUNTIME_WRITE, "late", Phase.CHECKPOINT));
        assertThat(failures.values())
                .noneMatch(TableFailure::partial)
                .containsExactlyInAnyOrderElementsOf(job.announced());
        assertThat(failures.get("Good").hint()).contains("Did you mean public.good");
        assertThat(failures.get("picky").message()).contains("id=13", "lucky");
        assertThat(failures.get("picky").exceptionClass()).isEqualTo("org.postgresql.util.PSQLException");
        assertThat(failures.get("picky").sqlState()).isEqualTo("23514");
        assertThat(tables(sink)).containsExactly("good", "late", "narrow", "picky");
        assertSameRows("good");

        Mending.of(job)
                .says(Cause.MISSING_TABLE, "spell the name as the source does: public.good")
                .says(Cause.UNREADABLE, "has a where or a query in source.tables, correct it")
                .run(Cause.NO_PRIVILEGE, "GRANT", source)
                .run(Cause.ROW_SECURITY, "BYPASSRLS", source)
                .run(Cause.MISSING_COLUMN, "ADD COLUMN", sink)
                .run(Cause.NAME_TAKEN, "RENAME", sink)
                .run(Cause.CHECK, "DROP CONSTRAINT", sink)
                .run(Cause.TRIGGER, "DISABLE TRIGGER", sink);
        job.set("source.tables", "['*', public.good, {name: divided, where: 'n > 0'}]")
                .succeed();
        assertMirrored();
    }

    @Test
    void failFastEndsTheJobWithoutWaitingForOtherTables() {
        fill(source, 5, "bad", "stuck");
        sink.execute("CREATE TABLE bad (id int PRIMARY KEY CHECK (id < 0), n int, note text)");
        trigger("stuck", "", "PERFORM pg_sleep(600)");
        TestJob job = job().set("multi_table.failure_policy", "FAIL_FAST");
        JobReport report = job.run();
        assertThat(report.failedFast()).isTrue();
        assertThat(report.status()).isEqualTo(JobStatus.FAILED);
        assertThat(report.tables())
                .extracting(TableStatus::state)
                .containsExactly(TableState.QUARANTINED, TableState.PENDING);

        Mending.of(job).run(Cause.CHECK, "DROP CONSTRAINT", sink);
        job.set("source.tables", "[bad]").succeed();
    }

    @Test
    void lockedTablesHoldNoWorkerAndGoOnWhenReleased() throws Exception {
        fill(source, 20, "a_read", "b_written", "c_free");
        sink.execute("CREATE TABLE b_written" + SHAPE);
        CompletableFuture<JobReport> run;
        try (Connection reading = lock(source, "a_read");
                Connection writing = lock(sink, "b_written")) {
            run = job().set("parallelism", "1").start();
            awaitArrival("c_free");
            assertThat(run).isNotDone();
        }
        assertThat(run.get().status()).isEqualTo(JobStatus.FINISHED);
        assertMirrored();
    }

    @Test
    void aTableThatStaysLockedFailsAfterTheLockTimeout() throws Exception {
        fill(source, 20, "locked", "free");
        try (Connection held = lock(source, "locked")) {
            TestJob job = job().set("multi_table.lock_timeout", "500ms");
            Map<String, TableFailure> failures = job.failures();
            assertThat(phases(failures.values())).isEqualTo(Map.of("locked", Phase.SOURCE_INIT));
            assertThat(failures.get("locked").message()).contains("still locked at the source after 500ms");

            Mending mending = Mending.of(job);
            assertThat(source.rows(mending.sql(Cause.LOCKED, "usename").get(0))).hasSize(1);
            mending.run(Cause.LOCKED, "pg_terminate_backend", source);
            job.set("multi_table.lock_timeout", "60s").succeed();
        }
    }

    @Test
    void slowTablesGiveUpTheirWorkersAndArriveLater() throws Exception {
        fill(source, 5, "a_slow", "b_slow", "c_free");
        trigger("a_slow", "", "WHILE NOT EXISTS (SELECT FROM go) LOOP PERFORM pg_sleep(0.05); END LOOP");
        trigger("b_slow", "", "WHILE NOT EXISTS (SELECT FROM go) LOOP PERFORM pg_sleep(0.05); END LOOP");
        sink.execute("CREATE TABLE go ()");
        CompletableFuture<JobReport> run = job().set("parallelism", "2").start();
        awaitArrival("c_free");
        sink.execute("INSERT INTO go DEFAULT VALUES");
        assertThat(run.get().rowsWritten()).isEqualTo(15);
        List.of("a_slow", "b_slow", "c_free").forEach(this::assertSameRows);
    }

    @Test
    void aStuckTableFailsAtTheCheckpointTimeoutAndOneThatMovesDoesNot() {
        fill(source, 5, "stuck");
        trigger("stuck", "", "PERFORM pg_sleep(600)");
        String plodding = "SELECT g, repeat('x', 20000) AS pad, pg_sleep(0.015)::text FROM generate_series(1, 250) g";
        TestJob job = job().set("checkpoint.interval", "100ms")
                .set("checkpoint.timeout", "2s")
                .set("source.tables", "[stuck, {name: plodding, query: \"" + plodding + "\"}]");
        Map<String, TableFailure> failures = job.failures();
        assertThat(phases(failures.values())).isEqualTo(Map.of("stuck", Phase.CHECKPOINT));
        assertThat(sink.value("SELECT count(*) FROM plodding")).isEqualTo("250");

        Mending.of(job).run(Cause.STALLED, "DISABLE TRIGGER", sink);
        assertRetried(job.set("checkpoint.timeout", "60s"), "stuck");
    }

    @Test
    void aTableWhoseFirstBatchWouldOutlastTheTimeoutStillArrives() {
        fill(source, 1000, "t");
        trigger("t", "", "PERFORM pg_sleep(0.002)");
        job().set("checkpoint.interval", "100ms")
                .set("checkpoint.timeout", "1500ms")
                .succeed();
        assertMirrored();
    }

    @Test
    void aJobCanBeStoppedWhileAServerKeepsItsLoginWaiting() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            TestJob job = job().text("source.url", "jdbc:postgresql://localhost:" + silent.getLocalPort() + "/shop");
            CompletableFuture<JobReport> run = job.start();
            try (Socket login = silent.accept()) {
                job.cancel();
                assertThat(run.get(20, TimeUnit.SECONDS).status()).isEqualTo(JobStatus.CANCELED);
            }
        }
    }

    @Test
    void aDriverThatIgnoresCancellingCostsOnlyItsTable() throws Exception {
        TestDatabase deaf = TestDatabase.hsqldb();
        deaf.execute("CREATE TABLE a_locked (id int); CREATE TABLE b_free (id int); INSERT INTO b_free VALUES (1)");
        TestJob job = TestJob.between(deaf, sink)
                .set("parallelism", "1")
                .set("checkpoint.interval", "100ms")
                .set("checkpoint.timeout", "1s");
        try (Connection session = deaf.connect()) {
            session.setAutoCommit(false);
            Sql.execute(session, "INSERT INTO a_locked VALUES (1)");
            JobReport report = job.start().get(30, TimeUnit.SECONDS);
            assertThat(report.tables())
                    .extracting(TableStatus::state)
                    .containsExactly(TableState.QUARANTINED, TableState.DONE);

            Mending.of(job).says(Cause.STALLED, "Let any open transaction on the table finish");
            session.commit();
            assertThat(job.set("checkpoint.timeout", "60s")
                            .run(Request.Mode.RETRY)
                            .status())
                    .isEqualTo(JobStatus.FINISHED);
        }
    }

    @Test
    void aDroppedConnectionIsTriedAgain() {
        fill(source, 5, "t");
        sink.execute("CREATE SEQUENCE tries");
        trigger(
                "t",
                "",
                "IF nextval('tries') < 3 THEN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(5); END IF");
        job().succeed();
        assertMirrored();
    }

    @Test
    void aConnectionThatAlwaysDropsFailsItsTableInTheEnd() {
        fill(source, 5, "t", "other");
        trigger("t", "", "PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(5)");
        TestJob job = job();
        assertThat(job.failures()).containsOnlyKeys("t");

        Mending.of(job).run(Cause.INTERRUPTED, "DISABLE TRIGGER", sink);
        assertRetried(job, "t");
    }

    @Test
    void aCommitThatAlwaysCostsItsConnectionFailsOnlyItsTable() {
        fill(source, 1, "t");
        trigger("t", "INITIALLY DEFERRED", "PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(5)");
        TestJob job = job();
        TableFailure failure = job.failures().get("t");
        assertThat(failure.phase()).isEqualTo(Phase.CHECKPOINT);
        assertThat(failure.partial()).isFalse();

        Mending.of(job).run(Cause.INTERRUPTED, "DISABLE TRIGGER", sink);
        assertRetried(job, "t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"source", "sink"})
    void aLostServerIsNoTablesFault(String end) throws Exception {
        try (PostgresServer doomed = PostgresServer.start("max_connections=20")) {
            TestDatabase from = end.equals("source") ? doomed.database() : source;
            TestDatabase to = end.equals("sink") ? doomed.database() : sink;
            fill(from, 5, "first", "held");
            Connection held = lock(from, "held");
            TestJob job = TestJob.between(from, to);
            CompletableFuture<JobReport> run = job.start();
            await().until(() -> tables(to).contains("first"));
            doomed.crash();
            ConnectionPool.closeQuietly(held);
            assertThat(run.get().error()).startsWith("The " + end + " failed");
            assertThat(run.get().failures()).isEmpty();
            assertThat(job.stateDir().resolve("summary.json")).content().contains("The " + end + " failed");

            assertThat(Mending.of(job).explanation().report().error())
                    .isEqualTo(run.get().error());
            doomed.start();
            job.succeed();
        }
    }

    @Test
    void aReadOnlySinkIsNoTablesFault() throws Exception {
        fill(source, 5, "t");
        sink.execute("ALTER DATABASE " + sink.name() + " SET default_transaction_read_only = on");
        TestJob job = job();
        JobReport report = job.run();

        assertThat(report.error()).contains("read-only");
        assertThat(report.failures()).isEmpty();

        try (Connection session = sink.connect()) {
            for (String sql :
                    Mending.of(job).explanation().sharedRemedies().get(0).sql()) {
                Sql.execute(session, sql);
            }
        }
        job.succeed();
    }

    @Test
    void aFailedLargeTableSaysThatItsTargetIsPartial() {
        fill(source, 5000, "t");
        sink.execute("CREATE TABLE t (id int PRIMARY KEY CHECK (id < 5000), n int, note text)");
        TestJob job = job().set("source.chunk_size", "32kB").set("parallelism", "1");
        JobReport report = job.run();
        assertThat(report.failures()).singleElement().matches(TableFailure::partial);
        assertThat(report.rowsWritten()).isPositive().isEqualTo(Long.parseLong(sink.value("SELECT count(*) FROM t")));

        Mending.of(job).run(Cause.CHECK, "DROP CONSTRAINT", sink);
        assertRetried(job, "t");
    }

    @Test
    void aCanceledJobLeavesNoStagingTableThatCannotBeResumed() throws Exception {
        fill(source, 5000, "t");
        source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");
        TestJob job = job().set("source.chunk_size", "32kB")
                .set("source.tables", "[{name: t, where: 'id < 4000 OR pg_sleep(600) IS NULL'}]");
        CompletableFuture<JobReport> run = job.start();
        await().until(() -> !tables(sink).isEmpty());
        job.cancel();
        assertThat(run.get().status()).isEqualTo(JobStatus.CANCELED);
        assertThat(tables(sink)).isEmpty();
    }

    @Test
    void statusFollowsTheCheckpointsWhileTheJobRuns() throws Exception {
        fill(source, 7, "free", "locked");
        TestJob job = job().set("checkpoint.interval", "100ms");
        CompletableFuture<JobReport> run;
        try (Connection held = lock(source, "locked")) {
            run = job.start();
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(StateFolder.readStatus(job.stateDir(), "test")
                                    .map(JobReport::tables)
                                    .orElse(List.of()))
                            .extracting(table -> table.state() + " " + table.rowsWritten())
                            .containsExactly("DONE 7", "COPYING 0"));
        }
        assertThat(run.get().rowsWritten()).isEqualTo(14);
        assertThat(job.stateDir().resolve("metrics.prom"))
                .content()
                .contains("bulkhead_rows_committed_total 14.0\n", "bulkhead_checkpoints_total ");
    }
}
