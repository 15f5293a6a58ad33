package dev.bulkhead.engine.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Remedy;
import dev.bulkhead.model.SchemaEvent;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.testing.Crash;
import dev.bulkhead.testing.Mending;
import dev.bulkhead.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the engine does with a table whose structure changes. */
class SchemaChangesTest extends StreamCase {
    private static List<String> columns(TestDatabase database, String table) {
        return database.rows("SELECT attname, format_type(atttypid, atttypmod), attnotnull, pg_get_expr(adbin, adrelid)"
                + " FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)"
                + " WHERE attrelid = to_regclass('" + table + "') AND attnum > 0 AND NOT attisdropped ORDER BY attnum");
    }

    private void awaitAlike(String table) {
        job.until(() ->
                assertThat(columns(sink, table)).as("%s", job.status(table)).isEqualTo(columns(source, table)));
        job.awaitSame(table);
    }

    private List<String> history(String table) {
        return job.status(table).history().stream()
                .map(SchemaEvent::description)
                .toList();
    }

    @Test
    void changesMadeWhileTheJobIsDownArriveInOrderWithoutACopy() {
        follow();
        String version = version("a");
        job.stop();
        source.execute("UPDATE a SET note = 'before' WHERE id = 50");
        source.execute("ALTER TABLE a ADD x int DEFAULT 7; INSERT INTO a VALUES (200, 0, '', NULL)");
        source.execute("ALTER TABLE a RENAME n TO m; UPDATE a SET x = 1, m = 1 WHERE id = 200");
        source.execute("ALTER TABLE a ALTER x SET NOT NULL, ALTER x SET DEFAULT 8, DROP note");

        job.start();

        awaitAlike("a");
        assertThat(version("a")).isEqualTo(version);
        job.stop();
        assertThat(job.start().status("a").history())
                .extracting(SchemaEvent::description)
                .startsWith("add column x integer", "rename column n to m", "drop column note");
    }

    @Test
    void aRowThatTheSourceHasComeToAllowIsNeitherRefusedNorSetAside() {
        source.execute("CREATE TYPE mood AS ENUM ('sad'); ALTER TABLE a ADD mood mood, ALTER n SET NOT NULL");
        job.set("source.discovery_interval", "1h").set("dead_letters.enabled", "true");
        follow();

        source.execute("ALTER TYPE mood ADD VALUE 'glad' BEFORE 'sad'; ALTER TABLE a ALTER n DROP NOT NULL");
        source.execute("INSERT INTO a VALUES (0, NULL, '', 'glad')");

        awaitAlike("a");
        assertThat(job.job().announced()).isEmpty();
    }

    @Test
    void aDoubtCostsOneTableACopyIntoAReshapedTarget() {
        follow();
        String version = version("b");

        source.execute("ALTER TABLE a ALTER note TYPE int USING length(note), ALTER id TYPE text USING id || 'x',"
                + " ADD dice float8 NOT NULL DEFAULT random()");

        job.until(() -> assertThat(history("a")).contains("add primary key (id)"));
        job.awaitSame("a");
        assertThat(sink.value(
                        "SELECT attnotnull FROM pg_attribute WHERE attrelid = 'a'::regclass AND attname = 'dice'"))
                .isEqualTo("t");
        assertThat(version("b")).isEqualTo(version);
    }

    @Test
    void aChangeDuringAQuarantineWaitsForItsTurn() {
        follow();
        spoil("a", 10);
        source.execute("ALTER TABLE a ADD x int DEFAULT 7; UPDATE a SET x = id WHERE id > 50");
        job.awaitParked("a");
        assertThat(columns(sink, "a")).hasSize(3);

        mend("a");

        awaitAlike("a");
    }

    @Test
    void aRefusedChangeShowsItsStatementAndHeals() {
        follow();
        sink.execute(
                "CREATE VIEW report AS SELECT note FROM a; CREATE MATERIALIZED VIEW \"Top's\" AS TABLE report; CREATE VIEW spared AS SELECT n FROM a");
        source.execute("ALTER TABLE a DROP note; UPDATE a SET n = 1; UPDATE b SET n = 1");

        TableFailure failure = job.await("a", TableState.QUARANTINED).failure();

        assertThat(failure.phase()).isEqualTo(Phase.SCHEMA_CHANGE);
        assertThat(failure.message()).contains("ALTER TABLE", "DROP COLUMN");
        job.awaitSame("b");
        job.until(() -> Mending.of(job.job()).sql(Cause.CHANGE_REFUSED, "DROP VIEW"));
        Mending.of(job.job()).run(Cause.CHANGE_REFUSED, "DROP VIEW", sink);
        awaitAlike("a");
        assertThat(sink.rows("SELECT DISTINCT n FROM spared")).containsExactly("1");
    }

    @Test
    void lenientKeepsADroppedColumnsValuesAlsoWhenItsNameComesBack() {
        job.set("schema_changes.behavior", "LENIENT");
        follow();
        source.execute("UPDATE a SET note = 'last' WHERE id = 1; ALTER TABLE a DROP note; DELETE FROM a WHERE id > 1");
        job.until(() -> assertThat(history("a")).hasSize(1));

        source.execute("ALTER TABLE a ADD note int DEFAULT random() * 0 + 5");

        job.until(() -> assertThat(sink.rows("TABLE a")).containsExactly("1|0|last|5"));
    }

    @Test
    void quarantineWaitsUntilTheTargetIsAlteredByHand() {
        job.set("schema_changes.behavior", "QUARANTINE");
        follow();
        source.execute("UPDATE a SET n = 1; ALTER TABLE a ADD x int DEFAULT 7; UPDATE a SET n = 2");

        TableFailure failure = job.await("a", TableState.QUARANTINED).failure();

        assertThat(failure.phase()).isEqualTo(Phase.SCHEMA_CHANGE);
        assertThat(sink.rows("SELECT DISTINCT n FROM a")).containsExactly("1");
        job.until(() ->
                assertThat(Mending.of(job.job()).remedies(Cause.SCHEMA_CHANGE)).noneMatch(Remedy::isDestructive));
        Mending.of(job.job()).run(Cause.SCHEMA_CHANGE, "ADD COLUMN", sink);
        awaitAlike("a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRenamedTableTakesItsTargetAlong(boolean running) {
        follow();
        String target = sink.value("SELECT 'a'::regclass::oid");
        if (!running) {
            job.stop();
        }
        source.execute("ALTER TABLE a RENAME TO c; ALTER TABLE c RENAME n TO m; DELETE FROM c WHERE id > 50");
        if (!running) {
            job.start();
        }

        awaitAlike("c");

        assertThat(sink.value("SELECT 'c'::regclass::oid")).isEqualTo(target);
    }

    @Test
    void aTableThatIsRenamedAwayAndBackAroundStopsMissesNothing() {
        source.execute("CREATE PUBLICATION bulkhead_job_" + source.name() + " FOR ALL TABLES");
        job.set("source.exclude", "[c]");
        follow();
        job.stop();
        source.execute("ALTER TABLE a RENAME TO c; DELETE FROM c WHERE id > 50; DELETE FROM b WHERE id > 50");
        job.start().awaitSame("b");
        job.stop();

        source.execute("ALTER TABLE c RENAME TO a");

        job.start().awaitSame("a");
    }

    @Test
    void aTableThatIsRenamedWhileTheJobStartsAndThenBackMissesNothing() {
        source.execute("CREATE PUBLICATION bulkhead_job_" + source.name() + " FOR ALL TABLES");
        job.set("source.discovery_interval", "1h");
        follow();
        job.stop();
        job.job().failingAt(point -> {
            if (point.step() == Step.CLAIM) {
                source.execute("ALTER TABLE IF EXISTS a RENAME TO c");
            }
        });
        job.start();
        source.execute("ALTER TABLE c RENAME TO a; DELETE FROM a WHERE id > 50; DELETE FROM b WHERE id > 50");
        job.awaitSame("b");

        job.order(Control.Order.RETRY, "a");

        job.await("a", TableState.STREAMING);
        source.execute(add("a", 200, 200, 0));
        job.until(() -> assertThat(sink.value("SELECT max(id) FROM a")).isEqualTo("200"));
        assertThat(sink.value("SELECT count(*) FROM a")).isEqualTo("51");
    }

    @Test
    void theCutOverBringsAChangeThatNoRowFollows() throws Exception {
        job.set("source.discovery_interval", "1h");
        follow();
        source.execute("ALTER TABLE a ALTER n SET NOT NULL, ADD x int DEFAULT 7");

        assertThat(job.control().drain(Duration.ofMinutes(1))).isEqualTo(Control.Drain.DONE);

        assertThat(columns(sink, "a")).isEqualTo(columns(source, "a"));
    }

    @Test
    void aMergedTargetKeepsWhatItsOtherTablesNeed() {
        source.execute("DROP TABLE loose; UPDATE b SET id = -id");
        job.set("sink.table", "merged").start();
        job.await("a", TableState.STREAMING);
        job.await("b", TableState.STREAMING);

        source.execute("ALTER TABLE a DROP note, ADD x int DEFAULT 7; UPDATE b SET note = 'still'");

        job.until(() -> assertThat(sink.rows(
                        "SELECT DISTINCT concat(to_jsonb(m) ->> 'x', CASE WHEN id < 0 THEN note END) FROM merged m"))
                .containsExactlyInAnyOrder("7", "still"));
    }

    @Test
    void aCrashBeforeAFreshCopyHasArrivedDoesNotCancelIt() {
        job.set("checkpoint.interval", "50s");
        follow();
        job.stop();
        Crash crash = Crash.after(Step.ALTER, 2);
        job.job().failingAt(crash);
        source.execute("ALTER TABLE a ALTER n TYPE int USING id * 100");
        job.start().ending();
        assertThat(crash.hasHappened()).isTrue();

        job.job().failingAt(FailPoints.NONE);

        job.start().awaitSame("a");
    }

    @Test
    void aTargetThatWasThereFollowsAChangeBeforeItsFirstCopyHasArrived() {
        sink.execute("CREATE TABLE a (id int PRIMARY KEY, n int CONSTRAINT picky CHECK (n > 0), note text)");
        job.start().await("a", TableState.QUARANTINED);

        source.execute("ALTER TABLE a RENAME note TO remark; ALTER TABLE a ADD x int DEFAULT 7");
        mend("a");

        awaitAlike("a");
    }

    @Test
    void aRenamedTableDoesNotReplaceTheRowsOfAnotherTargetOfItsNewName() {
        follow();
        sink.execute("CREATE TABLE c (LIKE a INCLUDING ALL); INSERT INTO c (id) VALUES (0)");

        source.execute("ALTER TABLE a RENAME TO c");

        job.await("c", TableState.STREAMING);
        assertThat(sink.value("SELECT count(*) FROM c")).isEqualTo("101");
    }
}
