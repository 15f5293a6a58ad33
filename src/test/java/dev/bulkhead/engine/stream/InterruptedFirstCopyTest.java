package dev.bulkhead.engine.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.testing.Crash;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whose a target is, after a first copy that has not arrived. */
class InterruptedFirstCopyTest {
    private final TestDatabase source = PostgresServer.shared().database();
    private TestDatabase sink = MariaDbServer.shared().database();
    private Followed job = new Followed(source, sink);

    @AfterEach
    void stopTheJob() {
        job.close();
    }

    private void create(String key, int rows) {
        source.execute("CREATE TABLE t (id int " + key + ", n int, note text); ALTER TABLE t REPLICA IDENTITY FULL;"
                + StreamCase.add("t", 1, rows, 0) + "ANALYZE t");
    }

    private void runInto(Crash crash) {
        job.job().failingAt(crash);
        job.start().ending();
        assertThat(crash.hasHappened()).isTrue();
        job.job().failingAt(FailPoints.NONE);
    }

    @ParameterizedTest
    @CsvSource({"true, PRIMARY KEY, 2000", "true, '', 10", "false, PRIMARY KEY, 2000", "false, '', 10"})
    void theJobsOwnTargetIsMadeAnew(boolean mariaDb, String key, int rows) {
        if (!mariaDb) {
            sink = PostgresServer.shared().database();
            job = new Followed(source, sink);
        }
        create(key, rows);
        job.set("source.chunk_size", "64kB");
        runInto(Crash.after(Step.COMPLETE, 1));

        source.execute("ALTER TABLE t ALTER n TYPE bigint, DROP note; DELETE FROM t WHERE id < 5;"
                + " UPDATE t SET n = 5000000000 WHERE id = 5");

        job.start().awaitSame("t");
    }

    @Test
    void aCrashWhileItIsMadeAnewChangesNothing() {
        create("PRIMARY KEY", 10);
        runInto(Crash.after(Step.COMPLETE, 1));
        source.execute("DELETE FROM t WHERE id = 1");
        runInto(new Crash(point -> point.step() == Step.DISCARD));
        runInto(Crash.after(Step.COMPLETE, 1));
        source.execute("DELETE FROM t WHERE id = 2");

        job.start().awaitSame("t");
    }

    @Test
    void aTargetThatSomeoneHasWrittenToKeepsItsRows() {
        create("PRIMARY KEY", 10);
        runInto(Crash.after(Step.COMPLETE, 1));
        sink.execute("INSERT INTO t VALUES (99, 0, 'mine')");

        job.start().await("t", TableState.STREAMING);

        assertThat(sink.rows("SELECT * FROM t")).hasSize(11).contains("99|0|mine");
    }

    @Test
    void aTargetThatSomeoneHasMadeMeanwhileStaysHoweverAlikeItIs() {
        create("PRIMARY KEY", 10);
        runInto(new Crash(point -> point.step() == Step.COMPLETE));
        String staging = sink.value("SELECT table_name FROM information_schema.columns"
                + " WHERE table_schema = DATABASE() AND column_name = 'note'");
        sink.execute(
                "CREATE TABLE t LIKE `%1$s`; INSERT INTO t SELECT id + 100, n, note FROM `%1$s`".formatted(staging));
        runInto(Crash.after(Step.DISCARD, 1));

        job.start().await("t", TableState.STREAMING);

        assertThat(sink.value("SELECT COUNT(*) FROM t")).isEqualTo("20");
    }
}
