package dev.bulkhead.engine.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableState;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.testing.Mending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QuarantineTest extends StreamCase {
    @Test
    void aTableParksItsChangesAndHealsFromThemAfterARestart() throws IOException {
        follow();
        String copied = version("loose");
        TableFailure failure = spoil("loose", 20_000);
        source.execute("DELETE FROM loose WHERE id = 1500; UPDATE b SET n = 5");
        job.awaitSame("b");
        awaitSlot();
        assertThat(failure.sqlState()).isEqualTo("23514");
        assertThat(job.status("loose").arrears().orElseThrow().backlogBytes()).isGreaterThan(500_000);
        assertThat(job.status("loose").arrears().orElseThrow().lag()).isPositive();
        assertThat(job.job().announced()).hasSize(1);

        JobReport stopped = job.stop();
        assertThat(stopped.status()).isEqualTo(JobStatus.FAILED);
        assertThat(stopped.error()).isNull();
        job.start();
        assertThat(job.status("loose").failure().firstFailureTime())
                .isEqualTo(failure.firstFailureTime().truncatedTo(ChronoUnit.SECONDS));
        mend("loose");

        job.awaitSame("loose");
        assertThat(version("loose")).isEqualTo(copied);
        assertThat(job.stop().status()).isEqualTo(JobStatus.CANCELED);
        assertThat(job.job().stateDir().resolve(StateFolder.BACKLOG)).isEmptyDirectory();
    }

    @Test
    void aRowThatIsMendedAtTheSourceHealsItsTableHoweverMuchLiesInBetween() {
        follow();
        spoil("a", 1);
        source.execute(add("a", 2000, 40_000, 1));
        source.execute("UPDATE a SET n = 1 WHERE n < 0");
        job.awaitSame("a");
    }

    @Test
    void aFullBacklogCostsTheTableThatParkedMostAFreshCopy() {
        job.set("backlog.max_size", "200kB");
        follow();
        String kept = version("b");
        spoil("b", 1);
        job.awaitParked("b");
        spoil("a", 10_000);
        source.execute("DELETE FROM a WHERE id < 50");
        awaitSlot();
        assertThat(sink.value("SELECT count(*) FROM a")).isEqualTo("100");
        mend("a");
        mend("b");
        job.awaitSame("a", "b");
        assertThat(version("b")).isEqualTo(kept);
        assertThat(job.job().warnings()).anyMatch(warning -> warning.startsWith("public.a: Marked for a fresh copy"));
    }

    @Test
    void aHealthyTableTakesATransactionLargerThanTheBacklogWithoutACopy() {
        job.set("backlog.max_size", "100kB");
        follow();
        String copied = version("loose");
        source.execute("INSERT INTO loose SELECT g, 0, repeat('x', 1500) FROM generate_series(1000, 50000) g");
        job.until(() -> assertThat(sink.value("SELECT count(*) FROM loose")).isEqualTo("49101"));
        assertThat(version("loose")).isEqualTo(copied);
    }

    @Test
    void aLostStateFolderCostsOnlyTheParkedTableACopy() {
        follow();
        String kept = version("b");
        spoil("a", 10);
        job.awaitParked("a");
        job.stop();
        mend("a");
        job = job.elsewhere().start();
        job.awaitSame("a", "b", "loose");
        assertThat(version("b")).isEqualTo(kept);
        assertThat(job.job().warnings())
                .contains("public.a: Marked for a fresh copy, because its backlog is lost or damaged.");
    }

    @Test
    void aBacklogThatIsDamagedWhileTheJobRunsCostsACopy() throws IOException {
        follow();
        job.order(Control.Order.PAUSE, "a");
        source.execute("UPDATE a SET n = 7");
        job.awaitParked("a");
        try (Stream<Path> files = Files.list(job.job().stateDir().resolve(StateFolder.BACKLOG))) {
            Path file = files.findFirst().orElseThrow();
            byte[] bytes = Files.readAllBytes(file);
            bytes[bytes.length / 2] ^= 1;
            Files.write(file, bytes);
        }
        job.order(Control.Order.RESUME, "a");
        job.awaitSame("a");
        assertThat(job.job().warnings()).anyMatch(warning -> warning.contains("lost or damaged"));
    }

    @Test
    void aLockedTargetParksAndHoldsUpNeitherTheSlotNorTheOnlyWorker() throws SQLException {
        job.set("parallelism", "1");
        follow();
        try (Connection lock = sink.connect();
                Statement statement = lock.createStatement()) {
            statement.execute("BEGIN; LOCK a");
            source.execute(add("a", 1000, 10_000, 0) + "DELETE FROM b");
            job.awaitSame("b");
            awaitSlot();
        }
        job.awaitSame("a");
        assertThat(job.job().announced()).isEmpty();
    }

    @Test
    void aSlowTargetTakesItsChangesAFewAtATime() {
        job.set("parallelism", "1").set("checkpoint.timeout", "2s");
        follow();
        sink.execute("""
                CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.02); RETURN NEW; END';
                CREATE TRIGGER dawdle BEFORE INSERT ON loose FOR EACH ROW EXECUTE FUNCTION dawdle();
                ALTER TABLE loose ENABLE ALWAYS TRIGGER dawdle""");
        source.execute(add("loose", 1001, 11_000, 0));
        job.until(() -> assertThat(Integer.parseInt(sink.value("SELECT count(*) FROM loose")))
                .isBetween(101, 1000));
        source.execute("DELETE FROM b");
        job.awaitSame("b");
        awaitSlot();
        sink.execute("CREATE OR REPLACE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'");
        job.awaitSame("loose");
        assertThat(job.job().announced()).isEmpty();
    }

    @Test
    void aTableThatLosesItsIdentityIsCopiedAfreshOnceItHasOne() {
        follow();
        source.execute("ALTER TABLE a DROP CONSTRAINT a_pkey");
        assertThat(job.await("a", TableState.QUARANTINED).failure().hint()).contains("REPLICA IDENTITY");
        job.until(() -> Mending.of(job.job()).says(Cause.NO_REPLICA_IDENTITY, "Give the table a primary key"));
        source.execute("DELETE FROM a WHERE id > 9; ALTER TABLE a ADD PRIMARY KEY (id)");
        job.awaitSame("a");
    }

    @Test
    void copiesThatNobodyAskedForAreLimited() {
        job.set("multi_table.max_fresh_copies", "0");
        follow();
        source.execute("DROP TABLE a; CREATE TABLE a (LIKE b INCLUDING ALL); INSERT INTO a VALUES (1, 1, '')");
        assertThat(job.await("a", TableState.QUARANTINED).failure().message()).contains("max_fresh_copies");
        job.until(() -> Mending.of(job.job()).says(Cause.COPY_LIMIT, "bulkhead resync"));
        job.order(Control.Order.RESYNC, "a");
        job.awaitSame("a");
    }

    @Test
    void aTargetThatIsGoneIsNotMadeAnewUnasked() {
        follow();
        sink.execute("ALTER TABLE a RENAME TO aside; DROP TABLE b");
        source.execute("UPDATE a SET n = 1; UPDATE b SET n = 1 WHERE id = 1");
        job.until(() -> assertThat(
                        Stream.of("a", "b").map(table -> job.status(table).failure()))
                .allMatch(failure -> failure != null && failure.hint().contains("resync")));
        job.until(() -> Mending.of(job.job()).says(Cause.MISSING_TARGET, "Put the target back"));
        sink.execute("ALTER TABLE aside RENAME TO a; CREATE TABLE b (LIKE a INCLUDING ALL)");
        job.awaitSame("a", "b");
    }

    @Test
    void thePolicyDecidesWhenFailuresEndTheJob() {
        job.set("multi_table.failure_policy", "FAIL_FAST");
        follow();
        sink.execute("ALTER TABLE a ADD CONSTRAINT picky CHECK (n >= 0); ALTER TABLE b ADD CHECK (n >= 0)");
        source.execute("UPDATE a SET n = -1; UPDATE b SET n = -1");
        assertThat(job.ending().failedFast()).isTrue();

        job.set("multi_table.failure_policy", "CONTINUE_OTHER_TABLES")
                .set("multi_table.max_failed", "1")
                .start();
        assertThat(job.ending().error()).contains("max_failed");

        job.set("multi_table.max_failed", "9").set("source.tables", "[a, b]").start();
        assertThat(job.ending().error()).isNull();
        assertThat(job.ending().failures()).hasSize(2);

        Mending.of(job.job()).run(Cause.CHECK, "DROP CONSTRAINT", sink);
        job.set("source.tables", "[a]").start().awaitSame("a");
    }
}
