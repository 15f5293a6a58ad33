package dev.bulkhead.connector;

import static dev.bulkhead.connector.Product.H2;
import static dev.bulkhead.connector.Product.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.TableFailure;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rows an incremental copy reads. */
class NewerRowsTest {

    @ParameterizedTest
    @EnumSource
    void withAKeyNewChangedTiedAndUndatedRowsAreUpserted(Product product) {
        Nights nights = Nights.between(product, product, """
                CREATE TABLE t (id INTEGER PRIMARY KEY, v TIMESTAMP(6) NULL, note VARCHAR(9));
                INSERT INTO t VALUES (1, '2020-01-01 10:00:00', 'old'), (2, '2020-01-01 11:00:00', 'old'),
                    (3, '2020-01-02 10:00:00.000002', 'old'), (4, '2020-01-02 10:00:00.000001', 'old')""");
        assertThat(nights.run()).isEqualTo(4);

        assertThat(nights.runAfter("""
                INSERT INTO t VALUES (5, '2020-01-02 10:00:00.000002', 'tied'), (6, NULL, 'undated');
                UPDATE t SET v = '2020-01-03 10:00:00', note = 'changed' WHERE id = 1; DELETE FROM t WHERE id = 2""")).isEqualTo(4);
        assertThat(nights.sink().rows("SELECT note FROM t ORDER BY id"))
                .containsExactly("changed", "old", "old", "old", "tied", "undated");
        assertThat(nights.run()).as("the row at the mark and the undated one").isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource
    void withoutAKeyEachRowIsAppendedOnce(Product product) {
        Nights nights = Nights.between(product, product, """
                CREATE TABLE t (id INTEGER, v DECIMAL(9, 2));
                INSERT INTO t VALUES (1, 9.5), (1, 9.5), (2, NULL)""");
        assertThat(nights.run()).isEqualTo(3);
        assertThat(nights.warnings()).contains("no key", "missed");
        assertThat(nights.run()).isZero();
        assertThat(nights.runAfter("INSERT INTO t VALUES (3, 9.51), (4, 10)")).isEqualTo(2);
        nights.assertIds(1, 1, 2, 3, 4);
    }

    @Test
    void rowsWithoutAValueAreAppendedOnceEvenBeforeThereIsAMark() {
        Nights nights =
                Nights.between(H2, H2, "CREATE TABLE t (id INTEGER, v INTEGER); INSERT INTO t VALUES (1, NULL)");
        assertThat(nights.run()).isOne();
        assertThat(nights.run()).isZero();
        assertThat(nights.runAfter("INSERT INTO t VALUES (2, -5)")).isOne();
        nights.assertMirrored();
    }

    @Test
    void aZeroDateIsAppendedOnceEvenBeforeThereIsAMark() {
        Nights nights = Nights.between(Product.MYSQL, H2, """
                SET SQL_MODE = ''; CREATE TABLE t (id INTEGER, v TIMESTAMP NULL); INSERT INTO t VALUES (1, '0000-00-00')""");
        assertThat(nights.run()).isOne();
        assertThat(nights.warnings()).contains("1 zero date in column v");
        assertThat(nights.runAfter("INSERT INTO t VALUES (2, '2020-01-01')")).isOne();
        nights.assertMirrored();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRES | TIMESTAMPTZ       | 90m   | 2020-03-08 08:00:00+00 | 2020-03-08 06:30:00+00 | 2020-03-08 06:29:59+00
            MYSQL    | DATETIME          | 1d    | 2020-03-01 00:00:00    | 2020-02-29 00:00:00    | 2020-02-28 23:59:59
            MYSQL    | BIGINT UNSIGNED   | 2     | 18446744073709551615   | 18446744073709551613   | 18446744073709551612
            H2       | DATE              | 36h   | 2020-01-03             | 2020-01-01             | 2019-12-31
            GENERIC  | DECIMAL(5, 2)     | 0.5   | 10.25                  | 9.75                   | 9.74
            """)
    void theOverlapCatchesLateRowsUpToItsEdge(
            Product product, String type, String overlap, String mark, String inside, String outside) {
        Nights nights = Nights.between(
                        product,
                        H2,
                        "CREATE TABLE t (id INTEGER PRIMARY KEY, v " + type + ");" + "INSERT INTO t VALUES (1, '" + mark
                                + "')")
                .with("incremental.overlap: " + overlap);
        nights.run();
        nights.runAfter("INSERT INTO t VALUES (2, '" + inside + "'), (3, '" + outside + "')");
        nights.assertIds(1, 2);
    }

    @Test
    void anOverlapBeyondTheTypesRangeReadsEverything() {
        Nights nights = Nights.between(
                        H2, H2, "CREATE TABLE t (id INTEGER PRIMARY KEY, v SMALLINT); INSERT INTO t VALUES (1, 5)")
                .with("incremental.overlap: 100000");
        nights.run();
        assertThat(nights.runAfter("INSERT INTO t VALUES (2, -32768)")).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TIMESTAMPTZ | 2020-01-01 | 2020-01-02 | 2999-01-01 | infinity | in the future
            DATE        | 2020-01-01 | 2020-01-02 | 12345-01-01 | infinity | in the future
            NUMERIC     | 10         | 11         | Infinity   | NaN      | NaN or infinite
            """)
    void aValueThatNoRowWillPassIsNoMark(
            String type, String first, String later, String stray, String worse, String warning) {
        Nights nights = Nights.between(
                POSTGRES,
                POSTGRES,
                "CREATE TABLE t (id INTEGER PRIMARY KEY, v " + type + ");" + "INSERT INTO t VALUES (1, '" + first
                        + "'), (2, '" + stray + "'), (3, '" + worse + "')");
        assertThat(nights.run()).isEqualTo(3);
        assertThat(nights.warnings()).contains(warning);
        nights.runAfter("INSERT INTO t VALUES (4, '" + later + "')");
        nights.assertMirrored();
    }

    @Test
    void withoutAKeyRowsWaitUntilTheirDayIsOver() {
        Nights nights = Nights.between(POSTGRES, H2, """
                CREATE TABLE t (id INTEGER, v DATE);
                INSERT INTO t VALUES (1, '2020-01-01'), (2, CURRENT_DATE), (3, '2999-01-01')""");
        nights.run();
        assertThat(nights.warnings()).contains("today or later");
        nights.assertIds(1);
        nights.runAfter("UPDATE t SET v = CURRENT_DATE - 2 WHERE id = 2");
        nights.assertIds(1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "PRIMARY KEY"})
    void rowsFarBelowAStrayNumberStillArrive(String key) {
        Nights nights = Nights.between(
                H2, H2, "CREATE TABLE t (id INTEGER, v BIGINT " + key + ");" + "INSERT INTO t VALUES (1, 999999999)");
        nights.run();
        assertThat(nights.runAfter("INSERT INTO t VALUES (2, 20), (3, 21)")).isEqualTo(2);
        assertThat(nights.warnings()).contains("far below");
        assertThat(nights.run()).isZero();
        assertThat(nights.runAfter("INSERT INTO t VALUES (4, 22), (5, 1000000000)"))
                .isEqualTo(2);
        assertThat(nights.runAfter("DELETE FROM t WHERE v > 100; INSERT INTO t VALUES (6, 23)"))
                .isOne();
        nights.assertIds(1, 2, 3, 4, 5, 6);
    }

    @Test
    void aViewIsUpsertedByItsTargetsKey() {
        Nights nights = Nights.between(POSTGRES, POSTGRES, """
                CREATE TABLE base (id INTEGER, v INTEGER); CREATE VIEW t AS SELECT * FROM base;
                INSERT INTO base VALUES (1, 10), (2, 12)""").with("incremental.overlap: 1");
        nights.sink().run("CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER)");
        nights.run();
        assertThat(nights.runAfter("INSERT INTO base VALUES (3, 11)")).isEqualTo(2);
        nights.assertMirrored();
    }

    @Test
    void settingsThatDoNotSuitATableFailItAloneAsCheckPredicts() {
        Site source = H2.site().run("""
                CREATE TABLE texts (v VARCHAR(9)); CREATE TABLE floats (v REAL); CREATE TABLE lacking (id INTEGER);
                CREATE TABLE keyless (v DATE); CREATE TABLE numbers (v INTEGER PRIMARY KEY);
                CREATE TABLE fine (v DATE PRIMARY KEY)""");
        Site sink = H2.site();
        TestJob job = TestJob.between(source.database(), sink.database())
                .set("source.tables", "[{name: '*', incremental: {column: v, overlap: 1d}}]");

        var predicted =
                job.check().failures().stream().map(TableFailure::message).toList();
        var failures = job.failures();

        assertThat(failures.get("texts").message()).contains("v is of type CHARACTER VARYING");
        assertThat(failures.get("floats").message()).contains("v is of type REAL");
        assertThat(failures.get("lacking").message()).contains("v does not exist");
        assertThat(failures.get("keyless").message()).contains("would be doubled");
        assertThat(failures.get("numbers").message()).contains("is a duration");
        assertThat(failures.values()).map(TableFailure::message).containsExactlyInAnyOrderElementsOf(predicted);
        assertThat(sink.tables()).containsExactly("fine");
    }

    @Test
    void timesThatTheDatabaseComparesAsOtherTextsFailTheTable(@TempDir Path folder) {
        TestDatabase source = TestDatabase.sqlite(folder.resolve("source.db"));
        source.execute("CREATE TABLE base (v TIMESTAMP); INSERT INTO base VALUES ('2020-01-01 10:00:00.000')");
        TestJob job = TestJob.between(source, TestDatabase.h2())
                .set("source.tables", "[{name: t, query: SELECT v FROM base, incremental.column: v}]");

        assertThat(job.failures().get("t").message()).contains("does not find the times of column v");
    }
}
