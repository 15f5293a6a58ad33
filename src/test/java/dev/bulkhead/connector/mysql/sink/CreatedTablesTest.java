package dev.bulkhead.connector.mysql.sink;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.mysql.Fixtures;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CreatedTablesTest {
    private final TestDatabase mysql = MariaDbServer.shared().database();
    private final TestDatabase sink = MariaDbServer.shared().database();

    private static String definition(TestDatabase database, String table) {
        return database.value("SHOW CREATE TABLE " + table).replaceFirst("(?s)\\) ENGINE.*", "");
    }

    private static List<String> columns(TestDatabase database, String table, String details) {
        return database.rows("SELECT " + details + " FROM information_schema.columns WHERE table_schema = DATABASE()"
                + " AND table_name = '" + table + "' ORDER BY ordinal_position");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void betweenTwoServersATableStaysWhatItIs(boolean loadData) {
        mysql.execute("""
                SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES';
                CREATE TABLE t (
                  id int unsigned AUTO_INCREMENT PRIMARY KEY, name varchar(30) COLLATE latin1_german1_ci NOT NULL DEFAULT 'é''',
                  mood enum('up','a''b') NOT NULL, tags set('x','y'), day date NOT NULL DEFAULT '0000-00-00', yr year,
                  seen timestamp(2) NULL DEFAULT CURRENT_TIMESTAMP(2) ON UPDATE CURRENT_TIMESTAMP(2),
                  touched datetime ON UPDATE CURRENT_TIMESTAMP, flags bit(9) DEFAULT b'11', ratio float, price float(6,2),
                  body text DEFAULT ('b'), raw blob, place point, doc json, twice int AS (yr * 2) STORED,
                  label varchar(40) AS (CONCAT(name, 'é''s')) VIRTUAL, sum int DEFAULT (1 + 2),
                  UNIQUE KEY by_name (name(5), day DESC), FULLTEXT KEY words (body), KEY by_label (twice),
                  CONSTRAINT sane CHECK (name <> 'no''ne'));
                INSERT INTO t (id, name, mood, tags, day, yr, seen, flags, ratio, price, body, raw, place, doc) VALUES
                  (0, 'a', 'nonsense', '', 0, 0, 0, 257, 3.402823466e38, 1234.56,
                   CONCAT('🐟\\\\f\\t\\0''', CHAR(12, 11 USING utf8mb4), '\\\\'), x'00ff0a5c', POINT(1, 2), '{"a": 1.5}'),
                  (7, 'ü', 2, 3, '2021-02-30', 2155, '2024-03-10 02:30:00.25', NULL, 1.0000001, NULL, '\\\\N', '', NULL, NULL);
                ALTER TABLE t AUTO_INCREMENT = 50""");
        TestJob job = TestJob.between(mysql, sink).text("sink.url", sink.url() + "?allowLocalInfile=" + loadData);
        String rows =
                "SELECT id, name, mood + 0, tags, CONCAT(day), yr + 0, CONCAT(seen), touched, flags + 0, ratio * 1e0,"
                        + " price, HEX(body), HEX(raw), HEX(place), doc, twice, label FROM t ORDER BY id";

        job.succeed();

        assertThat(job.warnings()).isEmpty();
        assertThat(sink.rows(rows)).isEqualTo(mysql.rows(rows));
        String details =
                "column_name, column_type, is_nullable, column_default, collation_name, extra, generation_expression";
        assertThat(columns(sink, "t", details)).isEqualTo(columns(mysql, "t", details));
        assertThat(definition(sink, "t").lines().map(line -> line.replaceFirst(",$", "")))
                .containsAll(definition(mysql, "t")
                        .lines()
                        .filter(line -> line.contains("KEY") || line.contains("CONSTRAINT"))
                        .map(line -> line.replaceFirst(",$", ""))
                        .toList());

        sink.execute("SET sql_mode = ''; UPDATE t SET body = 'stale', seen = seen; INSERT INTO t (mood) VALUES ('up')");
        assertThat(sink.value("SELECT MAX(id) FROM t")).isEqualTo("50");
        sink.execute("DELETE FROM t WHERE id > 0");
        job.succeed();
        assertThat(sink.rows(rows)).isEqualTo(mysql.rows(rows));
    }

    @Test
    void whatTheCatalogCannotSpellIsLeftOutRatherThanChanged() {
        mysql.execute("""
                CREATE TABLE t (a varchar(9) DEFAULT '🐟', b varchar(20) AS (CONCAT(a, '🐟')), CHECK (a <> '🐠'));
                INSERT INTO t (a) VALUES ('x')""");
        TestJob job = TestJob.between(mysql, sink);
        job.succeed();
        assertThat(sink.value("SELECT * FROM t")).isEqualTo("x|x🐟");
        sink.execute("INSERT INTO t (a) VALUES ('?'), ('????')");
        assertThat(sink.rows("SELECT * FROM t WHERE b LIKE '%?' AND a <> 'x'")).isEmpty();
        assertThat(definition(sink, "t")).doesNotContain("DEFAULT '?");
        // MySQL's catalog keeps the bytes of expressions, and loses only those of the default.
        assertThat(job.warnings()).hasSize(MariaDbServer.isMySql() ? 1 : 3);
    }

    @Test
    void aTableFromPostgresGetsKeysDefaultsAndCounters() {
        TestDatabase postgres = PostgresServer.shared().database();
        postgres.execute("""
                CREATE TABLE owner (code text PRIMARY KEY, mail text UNIQUE, note text DEFAULT 'a''b', ok bool DEFAULT true,
                  at timestamptz DEFAULT now(), cost numeric, huge numeric(80, 0), far numeric DEFAULT 'NaN');
                CREATE INDEX by_note ON owner (note, ok);
                CREATE TABLE pet (id serial PRIMARY KEY, mail text CONSTRAINT fk REFERENCES owner (mail) ON DELETE CASCADE);
                CREATE TABLE toy (id serial, code text CONSTRAINT fk REFERENCES owner);
                INSERT INTO owner VALUES ('a', 'm', repeat('n', 9000), false, '2999-01-01 00:00:00.5+02', 1.25, 1e79, 0);
                INSERT INTO owner (code, far) VALUES ('A', 0), ('a ', 0);
                INSERT INTO pet (mail) VALUES ('m'), (NULL); DELETE FROM pet WHERE id = 2""");
        TestJob job = TestJob.between(postgres, sink);

        job.succeed();

        assertThat(sink.value(
                        "SELECT LENGTH(note), ok, CONCAT(at), cost = 1.25, LENGTH(huge) FROM owner WHERE code = 'a'"))
                .isEqualTo("9000|0|2998-12-31 22:00:00.500000|1|80");
        sink.execute("INSERT INTO owner (code) VALUES ('b'); INSERT INTO pet () VALUES ()");
        assertThat(sink.value("SELECT note, ok, at IS NOT NULL FROM owner WHERE code = 'b'"))
                .isEqualTo("a'b|1|1");
        assertThat(sink.rows("SELECT id FROM pet ORDER BY id")).containsExactly("1", "3");
        assertThat(definition(sink, "owner")).contains("by_note");
        assertThat(definition(sink, "pet")).contains("REFERENCES `owner` (`mail`) ON DELETE CASCADE");
        assertThat(definition(sink, "toy")).contains("REFERENCES `owner` (`code`)");
        assertThat(job.warnings())
                .anyMatch(warning -> warning.contains("the counter of column id"))
                .anyMatch(warning -> warning.contains("the default of column far"));
    }

    @Test
    void wideTablesAndKeysAreFittedIntoInnoDbsLimits() {
        TestDatabase postgres = PostgresServer.shared().database();
        postgres.execute("CREATE TABLE many ("
                + IntStream.range(0, 120)
                        .mapToObj(at -> "c" + at + " varchar(60)")
                        .collect(joining(", "))
                + "); INSERT INTO many VALUES (" + String.join(", ", Collections.nCopies(120, "repeat('🐟', 60)"))
                + """
                );
                CREATE TABLE broad (a varchar(9000), b varchar(9000), c varchar(100000), d char(300), e varchar(2000),
                  f bytea, g int, h varchar(10), PRIMARY KEY (e, f, g, h));
                CREATE INDEX ON broad (a, b, d);
                INSERT INTO broad VALUES (repeat('a', 9000), 'b', repeat('c', 100000), 'd', 'e', 'f', 1, 'h')""");
        TestJob job = TestJob.between(postgres, sink);

        job.succeed();

        assertThat(sink.value("SELECT CHAR_LENGTH(CONCAT(c0, c119)) FROM many")).isEqualTo("120");
        assertThat(sink.value("SELECT LENGTH(a), LENGTH(c) FROM broad")).isEqualTo("9000|100000");
        assertThat(job.warnings()).noneMatch(warning -> warning.contains("Left out"));
    }

    @Test
    void namesMayHave64CharactersButNotDifferOnlyByCase() {
        String name = "名".repeat(30) + "`'? " + "x".repeat(2);
        String column = "é".repeat(64);
        mysql.execute(
                "CREATE TABLE " + Syntax.NAMES.quote(name) + " (" + column + " int PRIMARY KEY) SELECT 4 " + column);
        TestJob.between(mysql, sink).succeed();
        TestJob.between(mysql, sink).succeed();
        assertThat(sink.value("SELECT " + column + " FROM " + Syntax.NAMES.quote(name)))
                .isEqualTo("4");

        TestDatabase postgres = PostgresServer.shared().database();
        postgres.execute("CREATE TABLE t (a int, \"A\" int)");
        assertThat(TestJob.between(postgres, sink).failures().get("t").message())
                .contains("a and A");
    }

    @Test
    void recreatingKeepsOtherTablesForeignKeys() {
        mysql.execute(
                "CREATE TABLE parent (id int PRIMARY KEY, CONSTRAINT pos CHECK (id > 0)); INSERT INTO parent VALUES (1), (2)");
        TestJob job = TestJob.between(mysql, sink).set("sink.schema_save_mode", "RECREATE_SCHEMA");
        job.succeed();
        sink.execute(
                "CREATE TABLE child (p int, FOREIGN KEY (p) REFERENCES parent (id)); INSERT INTO child VALUES (2)");
        mysql.execute("DELETE FROM parent WHERE id = 2");

        job.succeed();

        assertThat(sink.rows("SHOW TABLES")).containsExactly("_bulkhead_journal", "child", "parent");
        assertThat(definition(sink, "child")).contains("REFERENCES `parent`");
        assertThat(definition(sink, "parent")).contains("CHECK");
        assertThat(job.warnings()).singleElement().asString().contains("no longer holds");
        sink.execute("INSERT INTO child VALUES (1)");
        assertThatThrownBy(() -> sink.execute("INSERT INTO child VALUES (9)")).hasMessageContaining("foreign key");
    }

    @Test
    void aFailedRecreationLeavesTheOldTableAndNothingElse() {
        mysql.execute("CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 300)");
        sink.execute("CREATE TABLE t (old int); INSERT INTO t VALUES (5)");
        TestJob job = TestJob.between(mysql, sink)
                .set("sink.schema_save_mode", "RECREATE_SCHEMA")
                .set("source.tables", "[{name: t, column_types: {v: tinyint}}]");
        assertThat(job.failures().get("t").message()).contains("id=1", "'v'");
        assertThat(sink.rows("SHOW TABLES")).containsExactly("_bulkhead_journal", "t");
        assertThat(sink.value("SELECT old FROM t")).isEqualTo("5");
    }

    @Test
    void aColumnStaysNotNullUnlessItHadAZeroDate() {
        mysql.execute("SET sql_mode = ''; CREATE TABLE t (a date NOT NULL, b date NOT NULL, n int);"
                + " INSERT INTO t VALUES (0, '2020-01-01', 1)");
        TestJob.between(mysql, sink).set("sink.types", "{int: bigint}").succeed();
        assertThat(columns(sink, "t", "is_nullable")).containsExactly("YES", "NO", "YES");
    }

    @Test
    void aLargeTableArrivesInChunksInADatabaseThatIsCreated() {
        mysql.execute(
                "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, v char(32), KEY (v)) SELECT n id, HEX(n * 7919) v FROM "
                        + Fixtures.numbers(30_000) + "; ANALYZE TABLE t");
        TestJob.between(mysql, sink)
                .set("source.chunk_size", "128kB")
                .set("parallelism", "3")
                .text("sink.schema", sink.name() + "_new")
                .succeed();
        String totals = "SELECT COUNT(*), SUM(CRC32(CONCAT(id, v))) FROM ";
        assertThat(sink.value(totals + sink.name() + "_new.t")).isEqualTo(mysql.value(totals + "t"));
    }

    @Test
    void aTinyintThatIsNoBooleanFailsItsRowWhenBooleansAreAskedFor() {
        mysql.execute("CREATE TABLE t (id int PRIMARY KEY, flag tinyint(1)); INSERT INTO t VALUES (1, 1), (2, 10)");
        TestJob job = TestJob.between(mysql, sink).set("source.tinyint1_is_boolean", "true");
        assertThat(job.failures().get("t").message()).contains("column flag", "id=2");
    }

    @Test
    void whereColumnsQueriesAndViewsSelectWhatArrives() {
        mysql.execute("""
                CREATE TABLE t (id int PRIMARY KEY, v varchar(5), f tinyint(1), b bit(3), at datetime(3), u bigint unsigned, x blob);
                INSERT INTO t VALUES (1, 'a?', 1, 5, '2020-01-01 00:00:00.125', 18446744073709551615, 'x'), (2, 'b', 0, 0, NULL, 0, '');
                CREATE VIEW w AS SELECT id FROM t""");
        TestDatabase postgres = PostgresServer.shared().database();
        TestJob.between(mysql, postgres)
                .set("source.tinyint1_is_boolean", "true")
                .set(
                        "source.tables",
                        "[w, {name: t, where: 'id = 2 OR id = 3 -- end', columns: [id, f]},"
                                + " {name: q, query: 'SELECT t.*, id / 8 part, UPPER(v) big, NULL nil FROM t WHERE id = 1;'}]")
                .succeed();
        assertThat(postgres.rows("TABLE w")).hasSize(2);
        assertThat(postgres.value("TABLE t")).isEqualTo("2|f");
        assertThat(postgres.value("TABLE q"))
                .isEqualTo("1|a?|t|101|2020-01-01 00:00:00.125|18446744073709551615|\\x78|0.1250|A?|NULL");
    }
}
