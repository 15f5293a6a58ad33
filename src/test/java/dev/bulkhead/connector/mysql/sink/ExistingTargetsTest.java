package dev.bulkhead.connector.mysql.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.mysql.Fixtures;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExistingTargetsTest {
    private final TestDatabase source = MariaDbServer.shared().database();
    private final TestDatabase sink = MariaDbServer.shared().database();

    /** The two ways in which rows are inserted, and the one in which they are upserted without a temporary table. */
    enum Way {
        LOAD_DATA,
        INSERTS,
        ROW_BY_ROW
    }

    private TestJob job(TestDatabase from, Way way) {
        TestDatabase to = way == Way.ROW_BY_ROW ? Fixtures.userWith(sink, "SELECT, INSERT, UPDATE ON DB.*") : sink;
        return TestJob.between(from, to).text("sink.url", sink.url() + "?allowLocalInfile=" + (way != Way.INSERTS));
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatWouldChangeFailsItsRowNamingColumnAndKey(Way way) {
        List<String> cases = """
                'NaN'::float8 -> double
                '-Infinity'::float4 -> float
                'NaN'::numeric -> decimal(9,2)
                '0044-03-15 BC'::date -> date
                'infinity'::timestamp -> datetime(6)
                '12024-01-01'::date -> date
                '2200-01-01Z'::timestamptz -> timestamp(6) NULL
                1.005::float8 -> double(6,2)
                1.25::float4 -> float(4,1)
                -1 -> int unsigned
                300 -> tinyint
                24 -> year
                'UP'::text -> enum('up','down')
                '1'::text -> enum('up','down')
                'y,x'::text -> set('x','y')
                'я'::text -> varchar(5) CHARACTER SET latin1
                '🐟'::text -> text CHARACTER SET utf8mb3
                rpad('a', 300) -> tinytext
                repeat('a', 300)::bytea -> tinyblob
                '900:00:00'::text -> time
                NULL::timestamp -> timestamp(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6)
                NULL::int -> int NOT NULL AUTO_INCREMENT UNIQUE
                """.lines().toList();
        TestDatabase postgres = PostgresServer.shared().database();
        for (int at = 0; at < cases.size(); at++) {
            String[] parts = cases.get(at).split(" -> ", 2);
            postgres.execute("CREATE TABLE t" + at + " AS SELECT 41 id, " + parts[0] + " AS odd");
            sink.execute("CREATE TABLE t" + at + " (id int PRIMARY KEY, odd " + parts[1] + ")");
            if (way == Way.ROW_BY_ROW) {
                sink.execute("INSERT INTO t" + at + " (id) VALUES (1)");
            }
        }

        Map<String, TableFailure> failures = job(postgres, way).failures();

        for (int at = 0; at < cases.size(); at++) {
            assertThat(failures).as(cases.get(at)).containsKey("t" + at);
            assertThat(failures.get("t" + at).message()).as(cases.get(at)).contains("odd", "id=41");
            assertThat(sink.rows("SELECT id FROM t" + at)).doesNotContain("41");
        }
    }

    @ParameterizedTest
    @EnumSource
    void anUpsertUpdatesAddsAndFindsTheRowThatBreaksACheck(Way way) {
        source.execute("CREATE TABLE t (id int PRIMARY KEY, v int) SELECT n id, n v FROM " + Fixtures.numbers(300));
        sink.execute("""
                CREATE TABLE t (extra int DEFAULT 4, v int, id int PRIMARY KEY, CONSTRAINT positive CHECK (v > 0));
                INSERT INTO t VALUES (9, 99, 1), (9, 99, 1000)""");
        job(source, way).succeed();
        assertThat(sink.rows("SELECT * FROM t WHERE id IN (1, 2, 1000) ORDER BY id"))
                .containsExactly("9|1|1", "4|2|2", "9|99|1000");

        source.execute("UPDATE t SET v = IF(id = 217, -1, 5)");
        assertThat(job(source, way).failures().get("t").message()).contains("id=217", "positive");
        assertThat(sink.value("SELECT v FROM t WHERE id = 1")).isEqualTo("1");
    }

    @ParameterizedTest
    @EnumSource
    void rowsAreNeverMergedByAnotherIndexOrACaseBlindKey(Way way) {
        source.execute("""
                CREATE TABLE mail (id int PRIMARY KEY, v int); INSERT INTO mail VALUES (2, 7);
                CREATE TABLE word (k varchar(5) COLLATE utf8mb4_bin PRIMARY KEY, v int); INSERT INTO word VALUES ('A', 2);
                CREATE TABLE pair LIKE word; INSERT INTO pair VALUES ('b', 1), ('B', 2)""");
        sink.execute("""
                CREATE TABLE mail (id int PRIMARY KEY, v int UNIQUE); INSERT INTO mail VALUES (1, 7);
                CREATE TABLE word (k varchar(5) PRIMARY KEY, v int); INSERT INTO word VALUES ('a', 1);
                CREATE TABLE pair LIKE word""");

        Map<String, TableFailure> failures = job(source, way).failures();

        assertThat(failures).containsOnlyKeys("mail", "word", "pair");
        assertThat(failures.get("mail").message()).contains("id=2", "Duplicate");
        assertThat(failures.get("word").message()).contains("for the same as a");
        assertThat(sink.value("SELECT * FROM mail")).isEqualTo("1|7");
        assertThat(sink.value("SELECT * FROM word")).isEqualTo("a|1");
    }

    @ParameterizedTest
    @EnumSource
    void wideValuesArriveWhole(Way way) {
        source.execute("""
                CREATE TABLE t (id int PRIMARY KEY, words longtext, raw longblob);
                INSERT INTO t VALUES (1, REPEAT('é\\\\f\\n''🐟', 200001), REPEAT(x'00ff5c', 1000001)), (2, '', '')""");
        sink.execute("CREATE TABLE t LIKE " + source.name() + ".t; INSERT INTO t (id) VALUES (1)");
        job(source, way).succeed();
        String digests = "SELECT id, SHA2(words, 256), SHA2(raw, 256) FROM t ORDER BY id";
        assertThat(sink.rows(digests)).isEqualTo(source.rows(digests));
    }

    @ParameterizedTest
    @EnumSource
    void anyTextBytesAndFloatArriveUnchanged(Way way) {
        Random random = new Random(5);
        int[] letters = "\\Nfv0'\"\0\t\n\r\f\b\013\032 é🐟".codePoints().toArray();
        StringJoiner rows = new StringJoiner(", ");
        for (int id = 0; id < 300; id++) {
            int[] text = random.ints(random.nextInt(600), 0, letters.length)
                    .map(at -> letters[at])
                    .toArray();
            byte[] raw = new byte[random.nextInt(20)];
            random.nextBytes(raw);
            double single = Float.intBitsToFloat(random.nextInt(0x7f80_0000));
            rows.add("(" + id + ", x'" + HexFormat.of().formatHex(new String(text, 0, text.length).getBytes(UTF_8))
                    + "', x'" + HexFormat.of().formatHex(raw) + "', " + single + ")");
        }
        String table = "CREATE TABLE t (id int PRIMARY KEY, words text, raw blob, f float); INSERT INTO t ";
        source.execute(table + "VALUES " + rows);
        sink.execute(table + "(id) VALUES (0)");
        job(source, way).succeed();
        String values = "SELECT id, HEX(words), HEX(raw), f * 1e0 FROM t ORDER BY id";
        assertThat(sink.rows(values)).isEqualTo(source.rows(values));
    }

    @ParameterizedTest
    @ValueSource(strings = {"APPEND_DATA", "DROP_DATA"})
    void targetsTiedInACycleLoadInChunksForAnOrdinaryUser(String mode) {
        String tables = """
                SET foreign_key_checks = 0;
                CREATE TABLE a (id int PRIMARY KEY, b int NOT NULL, FOREIGN KEY (b) REFERENCES b (id) ON DELETE CASCADE);
                CREATE TABLE b (id int PRIMARY KEY, a int NOT NULL, FOREIGN KEY (a) REFERENCES a (id) ON DELETE CASCADE);
                """;
        source.execute(tables + "INSERT INTO a SELECT n, 9001 - n FROM " + Fixtures.numbers(9000)
                + "; INSERT INTO b SELECT * FROM a; ANALYZE TABLE a, b");
        sink.execute(tables + "INSERT INTO a VALUES (1, 1); INSERT INTO b VALUES (1, 1)");
        TestJob job = TestJob.between(source, Fixtures.userWith(sink, "ALL ON DB.*"))
                .set("sink.data_save_mode", mode)
                .set("source.chunk_size", "64kB");

        job.succeed();

        assertThat(sink.value("SELECT COUNT(*) FROM a JOIN b ON a.b = b.id AND b.a = a.id AND a.id + b.id = 9001"))
                .isEqualTo("9000");
        assertThat(sink.rows("SHOW TABLES")).containsExactly("_bulkhead_journal", "a", "b");
        assertThat(job.warnings()).noneMatch(warning -> warning.contains("foreign key"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"InnoDB", "MyISAM"})
    void aFailedReplacementLeavesTheOldRows(String engine) {
        source.execute("CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 1), (2, 999)");
        sink.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v tinyint) ENGINE = " + engine + "; INSERT INTO t VALUES (7, 7)");
        TestJob job = TestJob.between(source, sink).set("sink.data_save_mode", "DROP_DATA");
        assertThat(job.failures().get("t").message()).contains("id=2");
        assertThat(sink.value("SELECT * FROM t")).isEqualTo("7|7");

        source.execute("DELETE FROM t WHERE id = 2");
        job.succeed();
        assertThat(sink.value("SELECT * FROM t")).isEqualTo("1|1");
    }

    @Test
    void aTargetWithoutTransactionsTakesUpserts() {
        source.execute("CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 1), (2, 2)");
        sink.execute("CREATE TABLE t (id int PRIMARY KEY, v int) ENGINE = MyISAM; INSERT INTO t VALUES (1, 0), (3, 3)");
        TestJob.between(source, sink).set("sink.data_save_mode", "APPEND_DATA").succeed();
        assertThat(sink.rows("SELECT * FROM t ORDER BY id")).containsExactly("1|1", "2|2", "3|3");
    }

    @Test
    void aLockedTargetFailsAloneWhenItsTimeIsUp() throws SQLException {
        source.execute(
                "CREATE TABLE a (id int PRIMARY KEY) SELECT 1 id; CREATE TABLE b (id int PRIMARY KEY) SELECT 1 id");
        sink.execute("CREATE TABLE a (id int PRIMARY KEY)");
        try (Connection holder = sink.connect()) {
            Sql.execute(holder, "LOCK TABLES a WRITE");
            assertThat(TestJob.between(source, sink)
                            .set("multi_table.lock_timeout", "1s")
                            .failures())
                    .containsOnlyKeys("a");
        }
        assertThat(sink.value("SELECT id FROM b")).isEqualTo("1");
    }

    @Test
    void checkForeseesMissingPrivileges() {
        source.execute("CREATE TABLE fine (id int); CREATE TABLE closed (id int); CREATE TABLE absent (id int)");
        sink.execute("CREATE TABLE fine (id int); CREATE TABLE closed (id int)");
        TestDatabase user = Fixtures.userWith(sink, "SELECT ON DB.*", "INSERT ON DB.fine");
        assertThat(TestJob.between(source, user).check().failures())
                .extracting(failure -> failure.table().table())
                .containsExactlyInAnyOrder("closed", "absent");
        assertThat(sink.rows("SHOW TABLES")).containsExactly("closed", "fine");
    }
}
