package dev.bulkhead.engine.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.testing.CommitCutter;
import dev.bulkhead.testing.Crash;
import dev.bulkhead.testing.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Few changes to several tables share a transaction at the sink, and still no table shares another's fate. */
class ConvoyTest extends StreamCase {
    private int next = 200;

    /** With one worker, slices that are due together always meet. */
    @BeforeEach
    void travelTogether() {
        job.set("parallelism", "1").set("sink.flush.interval", "100ms");
    }

    @Test
    void insertsUpdatesAndDeletionsOfTwoTablesCommitAsOne() {
        meet();

        source.execute("""
                UPDATE a SET id = 500, note = E'it''s \\\\ ?; {x}\\n--' WHERE id = 1; UPDATE a SET note = NULL WHERE id = 2;
                DELETE FROM b WHERE id = 3; INSERT INTO b VALUES (3, 7, ''); DELETE FROM b WHERE id = 4""");

        job.awaitSame("a", "b");
        assertThat(job.job().warnings()).noneMatch(warning -> warning.contains("fresh copy"));
    }

    @Test
    void aRefusedRowStopsOnlyItsTable() {
        meet();
        sink.execute("ALTER TABLE a ADD CONSTRAINT picky CHECK (n >= 0)");

        source.execute(add("a", 900, 900, -1) + add("b", 900, 900, -1));

        assertThat(job.await("a", TableState.QUARANTINED).failure().sqlState()).isEqualTo("23514");
        job.awaitSame("b");
        mend("a");
        job.awaitSame("a");
        assertThat(job.job().announced()).hasSize(1);
    }

    @Test
    void aRefusalAtTheCommitStopsOnlyItsTable() {
        sink.execute("CREATE TABLE a (id int PRIMARY KEY, n int, note text UNIQUE DEFERRABLE INITIALLY DEFERRED)");
        meet();

        source.execute("UPDATE a SET note = 'twice' WHERE id < 3; DELETE FROM b WHERE id = 1");

        assertThat(job.await("a", TableState.QUARANTINED).failure().sqlState()).isEqualTo("23505");
        job.awaitSame("b");
    }

    @Test
    void aValueThatIsTooLongIsNotCut() {
        sink.execute("CREATE TABLE a (id int PRIMARY KEY, n int, note varchar(32))");
        meet();

        source.execute("UPDATE a SET note = repeat('x', 33) WHERE id = 1; DELETE FROM b WHERE id = 1");

        job.await("a", TableState.QUARANTINED);
        job.awaitSame("b");
        assertThat(sink.value("SELECT note = md5('1') FROM a WHERE id = 1")).isEqualTo("t");
    }

    @Test
    void aLockedTargetHoldsUpNoOther() throws SQLException {
        meet();
        try (Connection lock = sink.connect();
                Statement statement = lock.createStatement()) {
            statement.execute("BEGIN; LOCK a");

            addToBoth();

            job.awaitSame("b");
        }
        job.awaitSame("a");
        assertThat(job.job().announced()).isEmpty();
    }

    @Test
    void aSlowTargetGoesAlone() {
        meet();
        sink.execute("ALTER TABLE a ADD CHECK (pg_sleep(0.3) IS NOT NULL) NOT VALID");

        assertThat(arriveTogether()).isFalse();
        assertThat(job.job().announced()).isEmpty();
    }

    @Test
    void aTargetThatIsSlowOnlyInSumGoesAlone() {
        meet();
        sink.execute("ALTER TABLE a ADD CHECK (pg_sleep(0.05) IS NOT NULL) NOT VALID");

        source.execute("UPDATE a SET n = 5 WHERE id <= 20; UPDATE b SET n = 5 WHERE id = 1");

        job.awaitSame("a", "b");
        assertThat(sink.value("SELECT a.xmin = b.xmin FROM a JOIN b USING (id) WHERE id = 1"))
                .isEqualTo("f");
    }

    @Test
    void aShortageThatOnlyTheConvoyMeetsEndsNoTry() {
        meet();
        sink.execute("""
   CREATE FUNCTION roomy() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
     IF EXISTS (SELECT FROM pg_locks WHERE pid = pg_backend_pid() AND relation = 'public.b'::regclass) THEN
       RAISE 'out of shared memory' USING ERRCODE = '53200';
     END IF;
     RETURN true;
   END $$;
   ALTER TABLE a ADD CHECK (roomy()) NOT VALID""");

        assertThat(arriveTogether()).isFalse();
        assertThat(job.job().announced()).isEmpty();
    }

    @Test
    void anUpdateBringsBackARowThatTheTargetHasLost() {
        meet();
        sink.execute("DELETE FROM a WHERE id = 1");

        source.execute("UPDATE a SET n = 5 WHERE id = 1; UPDATE b SET n = 5 WHERE id = 1");

        job.awaitSame("a", "b");
    }

    @Test
    void aNewForeignKeyAtTheSinkDoesNotCascade() {
        meet();
        sink.execute("CREATE TABLE own (id int REFERENCES a ON DELETE CASCADE); INSERT INTO own VALUES (1)");

        source.execute("DELETE FROM a WHERE id = 1; DELETE FROM b WHERE id = 1");

        job.awaitSame("a", "b");
        assertThat(sink.rows("SELECT id FROM own")).containsExactly("1");
    }

    @Test
    void aChildMayArriveBeforeItsParent() {
        sink.execute("""
                CREATE TABLE loose (id int, n int, note text); CREATE TABLE a (id int PRIMARY KEY, n int, note text);
                CREATE TABLE b (id int PRIMARY KEY REFERENCES a, n int, note text)""");
        meet();

        source.execute(add("b", 900, 900, 1) + add("a", 901, 901, 1));

        job.awaitSame("a", "b");
        assertThat(job.job().announced()).isEmpty();
    }

    @Test
    void aTargetWithANewTriggerGoesAloneAndFiresItOnce() {
        meet();
        sink.execute("""
                CREATE TABLE audit (id int);
                CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO public.audit VALUES (NEW.id); RETURN NEW; END';
                CREATE TRIGGER audit BEFORE INSERT ON a FOR EACH ROW EXECUTE FUNCTION audit()""");

        assertThat(arriveTogether()).isFalse();
        assertThat(sink.rows("SELECT id FROM audit")).containsExactly(Integer.toString(next));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCrashAtTheCommitNeitherLosesNorRepeatsAChange(boolean committed) {
        AtomicBoolean armed = new AtomicBoolean();
        job.job()
                .failingAt(
                        new Crash(point -> armed.get() && point.equals(new FailPoints.Point(Step.SLICE, committed))));
        meet();
        job.order(Control.Order.RETRY);
        armed.set(true);

        addToBoth();
        job.ending();

        assertThat(sink.value("SELECT count(*) FROM a WHERE id = " + next)).isEqualTo(committed ? "1" : "0");
        job.job().failingAt(FailPoints.NONE);
        job.start().awaitSame("a", "b");
        assertCountedOnce();
    }

    @ParameterizedTest
    @EnumSource
    void aCommitInDoubtNeitherLosesNorRepeatsAChange(CommitCutter.Loss loss) {
        follow();
        job.stop();
        try (CommitCutter cutter = new CommitCutter(PostgresServer.shared(), loss)) {
            job.job().text("sink.url", cutter.urlOf(sink));
            job.start();

            for (int round = 0; round < 4; round++) {
                arriveTogether();
            }

            assertThat(cutter.cuts()).isGreaterThan(1);
            assertCountedOnce();
            job.stop();
        }
    }

    private void assertCountedOnce() {
        for (String table : List.of("a", "b")) {
            job.until(() -> assertThat(job.status(table).rowsWritten())
                    .hasToString(source.value("SELECT count(*) FROM " + table)));
        }
    }

    /** Starts the job, and returns once it has written to two tables in one transaction. */
    private void meet() {
        follow();
        job.until(() -> assertThat(arriveTogether()).isTrue());
    }

    private boolean arriveTogether() {
        addToBoth();
        job.awaitSame("a", "b");
        return sink.value("SELECT a.xmin = b.xmin FROM a JOIN b USING (id) WHERE id = " + next)
                .equals("t");
    }

    private void addToBoth() {
        next++;
        source.execute(add("a", next, next, 0) + add("b", next, next, 0));
    }
}
