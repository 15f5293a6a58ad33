package dev.bulkhead.connector;

import static dev.bulkhead.connector.Product.H2;
import static dev.bulkhead.connector.Product.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.testing.Crash;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The mark moves with the rows, and holds only for the copy that it was made for. */
class MarkTest {
    private static final String KEYED = "CREATE TABLE t (id INTEGER, v INTEGER PRIMARY KEY);" + rows(11, 13);
    private static final String KEYLESS = "CREATE TABLE t (id INTEGER, v INTEGER);" + rows(11, 13);

    private static String rows(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> "(" + id + ", " + id + ")")
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", ";"));
    }

    /** Runs the job until it has passed the point so many times. */
    private static void crash(Nights nights, Request.Mode mode, Step step, boolean after, int times) {
        AtomicInteger passed = new AtomicInteger();
        Crash crash = new Crash(
                point -> point.equals(new FailPoints.Point(step, after)) && passed.incrementAndGet() == times);
        nights.job().failingAt(crash).run(mode);
        nights.job().failingAt(FailPoints.NONE);
        assertThat(crash.hasHappened()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aTableThatFailedCatchesUpTheNextNight(Product product) {
        Nights nights = Nights.between(product, product, KEYLESS);
        nights.run();
        nights.sink().run("ALTER TABLE t ADD CONSTRAINT small CHECK (id < 15)");
        nights.source().run(rows(14, 15));
        assertThat(nights.job().failures()).containsKey("t");

        nights.sink().run("ALTER TABLE t DROP CONSTRAINT small");
        assertThat(nights.runAfter(rows(16, 16))).isEqualTo(3);
        nights.assertMirrored();
    }

    @ParameterizedTest
    @EnumSource
    void aCrashOnEitherSideOfTheCommitNeitherLosesNorDoublesARow(Product product) {
        Nights nights = Nights.between(product, product, KEYLESS);
        nights.run();
        nights.source().run(rows(14, 15));
        crash(nights, Request.Mode.RUN, Step.ARRIVE, false, 1);
        nights.source().run(rows(16, 16));
        crash(nights, Request.Mode.RUN, Step.ARRIVE, true, 1);
        nights.source().run(rows(17, 17));

        nights.job().elsewhere().set("job.resume_within", "0s").succeed();
        nights.assertMirrored();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void aResumedFirstCopyKeepsTheMarkOfItsStartAndLaterRunsAreOneChunk(Product product) {
        Nights nights = Nights.between(
                product,
                product,
                "CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER);" + rows(1, 5000)
                        + (product == POSTGRES ? "ANALYZE t" : "ANALYZE TABLE t"));
        nights.job().set("source.chunk_size", "32kB").set("parallelism", "1");
        crash(nights, Request.Mode.RUN, Step.CHUNK, true, 2);
        nights.source().run("UPDATE t SET v = 5001 WHERE id = 1; UPDATE t SET v = 5002 WHERE id = 5000");
        nights.run();
        assertThat(nights.sink().rows("SELECT v FROM t WHERE id IN (1, 5000) ORDER BY id"))
                .as("the first chunk is of before the crash")
                .containsExactly("1", "5002");

        AtomicInteger chunks = new AtomicInteger();
        nights.job().failingAt(point -> chunks.addAndGet(point.step() == Step.CHUNK ? 1 : 0));
        assertThat(nights.run()).isEqualTo(2);
        assertThat(chunks).hasValue(0);
        assertThat(nights.sink().all("t")).isEqualTo(nights.source().all("t"));
    }

    @Test
    void theChunksOfAFirstCopyWithoutAKeyStopAtTheMark() {
        Nights nights = Nights.between(POSTGRES, POSTGRES, """
                CREATE TABLE t AS SELECT id, TIMESTAMP '2020-01-01' AS v FROM GENERATE_SERIES(1, 5000) id;
                INSERT INTO t VALUES (5001, '2999-01-01')""");
        nights.job().set("source.chunk_size", "32kB");
        assertThat(nights.run()).isEqualTo(5000);
        assertThat(nights.runAfter("UPDATE t SET v = '2020-01-02' WHERE id = 5001"))
                .isOne();
    }

    @Test
    void rowsThatWaitInStagingMoveTheMarkOnceTheyAreIn() {
        Nights nights = Nights.between(H2, Product.MYSQL, KEYLESS);
        nights.sink().run("CREATE TABLE t (id INTEGER, v INTEGER) ENGINE = MYISAM");
        nights.run();
        nights.source().run(rows(14, 15));
        crash(nights, Request.Mode.RUN, Step.CHUNK, true, 1);
        nights.sink().run("DELETE FROM t");
        nights.run();
        nights.assertMirrored();
        assertThat(nights.runAfter(rows(16, 16))).isOne();
        nights.assertMirrored();
    }

    @Test
    void theMarkNeverGoesBack() {
        Nights nights = Nights.between(H2, H2, KEYLESS);
        nights.run();
        assertThat(nights.runAfter("DELETE FROM t WHERE v > 11")).isZero();
        assertThat(nights.warnings()).contains("lower than in an earlier run");
        assertThat(nights.runAfter("DELETE FROM t")).isZero();
        assertThat(nights.runAfter(rows(12, 14))).isOne();
        nights.assertIds(11, 12, 13, 14);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            where: 1 = 1
            columns: [v, id]
            query: SELECT * FROM "t"
            sink.table: other
            """)
    void changedSettingsVoidTheMark(String settings) {
        Nights nights = Nights.between(H2, H2, KEYED);
        nights.run();
        assertThat(nights.with(settings).run()).isEqualTo(3);
        assertThat(nights.run()).isLessThan(2);
    }

    @Test
    void anotherColumnOrSourceOrAFreshRunVoidsTheMarkButAnOverlapDoesNot() {
        Nights nights = Nights.between(H2, H2, KEYED);
        nights.run();
        assertThat(nights.with("incremental.overlap: 1").run()).isEqualTo(2);

        nights.job().set("source.tables", "[{name: t, incremental.column: id}]");
        assertThat(nights.run()).isEqualTo(3);
        assertThat(nights.job().run(Request.Mode.FRESH).rowsWritten()).isEqualTo(3);
        crash(nights, Request.Mode.FRESH, Step.PREPARE, false, 1);
        assertThat(nights.run()).as("a fresh run that is resumed").isEqualTo(3);

        nights.job().text("source.url", H2.site().run(KEYED).database().url());
        assertThat(nights.run()).isEqualTo(3);
        assertThat(nights.warnings()).contains("Copied in full, because the source is another database");
    }

    @ParameterizedTest
    @CsvSource({"DELETE FROM t", "DROP TABLE t"})
    void aTargetThatIsEmptyOrGoneGetsAllRows(String loss) {
        Nights nights = Nights.between(H2, POSTGRES, KEYLESS);
        nights.run();
        nights.sink().run(loss);
        nights.run();
        nights.assertMirrored();
    }

    @Test
    void aHalfRefilledTargetDoesNotReviveTheMark() {
        Nights nights = Nights.between(POSTGRES, POSTGRES, KEYED + rows(14, 5000));
        nights.job().set("source.chunk_size", "32kB").set("parallelism", "1");
        nights.run();
        nights.sink().run("DELETE FROM t; ALTER TABLE t ADD CONSTRAINT small CHECK (id < 4000)");
        assertThat(nights.job().failures().get("t").partial()).isTrue();
        nights.sink().run("ALTER TABLE t DROP CONSTRAINT small");
        nights.run();
        nights.assertMirrored();
    }

    @Test
    void mergedTablesHaveTheirOwnMarksAndAllRefillAnEmptiedTarget() {
        Nights nights =
                Nights.between(H2, H2, KEYLESS + "CREATE TABLE u (id INTEGER, v INTEGER); INSERT INTO u VALUES (1, 1)");
        nights.job()
                .set("source.tables", "[{name: '*', incremental.column: v, sink.table: t}]")
                .set("parallelism", "1");
        nights.run();
        assertThat(nights.runAfter("INSERT INTO u VALUES (2, 2)")).isOne();
        nights.sink().run("DELETE FROM t");
        nights.run();
        nights.assertIds(1, 2, 11, 12, 13);
    }

    @Test
    void withoutAKeyAFullCopyIsRefusedAndTheMarkStays() {
        Nights nights = Nights.between(H2, H2, KEYLESS).with("sink.data_save_mode: APPEND_DATA");
        nights.run();

        nights.with("sink.data_save_mode: APPEND_DATA, where: 1 = 1");
        assertThat(nights.job().check().failures()).map(TableFailure::phase).containsExactly(Phase.SAVE_MODE);
        assertThat(nights.failure()).contains("settings have changed", "would double");
        assertThat(nights.with("").job().run(Request.Mode.FRESH).failures()).hasSize(1);

        assertThat(nights.job().check().failures()).isEmpty();
        assertThat(nights.runAfter(rows(14, 14))).isOne();
        nights.assertMirrored();
    }

    @Test
    void aCopyThatIsNotIncrementalEndsTheMark() {
        Nights nights = Nights.between(H2, H2, KEYLESS);
        nights.run();
        nights.job().set("source.tables", "[{name: t, sink.data_save_mode: DROP_DATA}]");
        nights.runAfter(rows(14, 14));

        assertThat(nights.with("").failure()).contains("the first, full copy would double them");
        nights.assertMirrored();
    }

    @Test
    void aRepairAddsNoRowThatTheNextRunWouldAppend() throws Exception {
        Nights nights = Nights.between(H2, H2, KEYLESS);
        nights.run();
        nights.source().run("DELETE FROM t WHERE id = 11");
        assertThat(nights.job().verification().repair().isEqual()).isTrue();

        nights.source().run(rows(14, 14));
        assertThat(nights.job()
                        .verification()
                        .repair()
                        .tables()
                        .get(0)
                        .failure()
                        .orElseThrow()
                        .message())
                .contains("incremental and has no key");
        nights.run();
        nights.assertIds(12, 13, 14);
    }

    @Test
    void runningOtherTablesLeavesTheMarkAlone() {
        Nights nights = Nights.between(H2, H2, KEYED + "CREATE TABLE u (v INTEGER PRIMARY KEY)");
        nights.job().set("source.tables", "[{name: '*', incremental.column: v}]");
        nights.run();
        assertThat(nights.job().run(Request.Mode.FRESH, "u").tables()).hasSize(1);
        assertThat(nights.run()).isZero();
    }
}
