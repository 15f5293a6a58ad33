package dev.bulkhead.connector.mysql.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.mysql.Fixtures;
import dev.bulkhead.connector.mysql.OpenSource;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.OnMariaDb;
import dev.bulkhead.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadValuesTest {
    private final TestDatabase database = MariaDbServer.shared().database();

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiterString = " ; ", quoteCharacter = '~', textBlock = """
            bigint unsigned ; 18446744073709551614 ; 18446744073709551614
            int(6) zerofill ; 40 ; 40
            decimal(6,2) zerofill ; 0.5 ; 0.50
            tinyint(1) ; -3 ; -3
            float ; 16777215 ; 1.6777215E7
            float ; 0.3 ; 0.3
            double ; 1.2345678901234567e-300 ; 1.2345678901234568e-300
            bit(1) ; 1 ; 1
            bit(11) ; 5 ; 00000000101
            bit(64) ; 0x8000000000000001 ; 1000000000000000000000000000000000000000000000000000000000000001
            year ; 0 ; 0
            time(2) ; '-100:00:01.5' ; -100:00:01.50
            timestamp(1) NULL ; '2031-03-09 02:30:00.5' ; 2031-03-09 02:30:00.5+00
            date ; '2024-02-29' ; 2024-02-29
            datetime ; '0000-00-00 00:00:00' ; \\N
            char(5) ; 'ab ' ; ab
            varchar(9) CHARACTER SET koi8r ; 'да?' ; да?
            text CHARACTER SET utf16 ; 'a🐟' ; a🐟
            longtext CHARACTER SET latin1 ; 'Š\\n' ; Š\\n
            enum('it''s','b') ; 1 ; it's
            set('p','q') ; 3 ; p,q
            longblob ; 0x005c0a ; \\\\x005c0a
            point ; POINT(0, 0) ; \\\\x00000000010100000000000000000000000000000000000000
            json ; '[1, 2]' ; [1, 2]
            """)
    void aValueIsSpelledAsItsKindPrescribes(String type, String literal, String spelled) throws Exception {
        database.execute("SET sql_mode = ''; CREATE TABLE t (v " + type + "); INSERT INTO t VALUES (" + literal + ")");
        try (OpenSource source = new OpenSource(database, 1, "t")) {
            assertThat(source.rows("t")).containsExactly(spelled);
        }
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiterString = " ; ", quoteCharacter = '~', textBlock = """
            date ; '2021-00-09' ; no day of the calendar
            datetime ; '2023-02-29 10:00:00' ; no day of the calendar
            varchar(3) CHARACTER SET cp1251 ; 0x3f98 ; no characters of its character set
            """)
    void aValueThatNoOtherSystemCouldHoldFailsItsRow(String type, String literal, String reason) throws Exception {
        database.execute("SET sql_mode = 'ALLOW_INVALID_DATES'; CREATE TABLE t (id int PRIMARY KEY, v " + type
                + "); INSERT INTO t VALUES (8, " + literal + ")");
        try (OpenSource source = new OpenSource(database, 1, "t")) {
            assertThatThrownBy(() -> source.rows("t")).hasMessageContainingAll("column v", "id=8", reason);
        }
    }

    @Test
    void valuesOfEveryLengthKeepTheirRows() throws Exception {
        List<Integer> lengths = List.of(0, 250, 251, 65_535, 65_536, 1 << 24, 3);
        database.execute("CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, v longtext, n int)");
        lengths.forEach(length ->
                database.execute("INSERT INTO t (v, n) VALUES (REPEAT('x', " + length + "), " + length + ")"));
        try (OpenSource source = new OpenSource(database, 1, "t")) {
            assertThat(source.rows("t").stream()
                            .map(row -> row.split("\\|", -1))
                            .map(values -> values[1].length() + "=" + values[2]))
                    .containsExactlyElementsOf(lengths.stream()
                            .map(length -> length + "=" + length)
                            .toList());
        }
    }

    @Test
    void zeroDatesAreCountedOnceForEachColumn() throws Exception {
        database.execute("SET sql_mode = ''; CREATE TABLE t (d date NOT NULL); INSERT INTO t VALUES (0), (0), (NOW())");
        try (OpenSource source = new OpenSource(database, 1, "t")) {
            source.rows("t");
            assertThat(source.warnings()).containsExactly("t: 2 zero dates in column d became NULL.");
        }
    }

    @Test
    void aResumedCopyCountsTheZeroDatesOfTheChunksThatItReads() throws Exception {
        database.execute("SET sql_mode = ''; CREATE TABLE t (id int PRIMARY KEY, d date NOT NULL);"
                + " INSERT INTO t SELECT n, 0 FROM " + Fixtures.numbers(5000) + "; ANALYZE TABLE t");
        List<Chunk> chunks;
        try (OpenSource source = new OpenSource(database, 1, "t");
                TableReader reader = source.open("t")) {
            chunks = reader.split(32 << 10);
        }
        try (OpenSource source = new OpenSource(database, 1, "t");
                TableReader reader = source.open("t")) {
            Chunk second = reader.adopt(chunks.get(1).range()).orElseThrow();
            Chunk third = reader.adopt(chunks.get(2).range()).orElseThrow();
            int rows = OpenSource.rows(reader, second).size()
                    + OpenSource.rows(reader, third).size();
            assertThat(source.warnings()).containsExactly("t: " + rows + " zero dates in column d became NULL.");
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = " ; ", quoteCharacter = '~', textBlock = """
            a int, b int, PRIMARY KEY (a) ; n, 0
            a bigint, b int, PRIMARY KEY (a) ; IF(n < 3, (2 * n - 3) * 9223372036854775807, n), 0
            a varchar(20) COLLATE latin1_german2_ci, b int, PRIMARY KEY (a, b) ; ELT(1 + n % 5, 'ä', 'AE', 'b', 'Z', ''), n
            a varbinary(20), b int, PRIMARY KEY (a) ; UNHEX(LEFT(SHA2(n, 256), 30)), 0
            a enum('z','m','a'), b int, PRIMARY KEY (a, b) ; 1 + n % 3, n
            a datetime(3), b bit(16), PRIMARY KEY (a, b) ; IF(n < 3000, '0000-00-00', '2020-01-01 00:00:00.5'), n
            """)
    void chunksHoldEachRowOnce(String columns, String values) throws Exception {
        database.execute("SET sql_mode = ''; CREATE TABLE t (" + columns + "); INSERT INTO t SELECT " + values
                + " FROM " + Fixtures.numbers(10_000) + "; ANALYZE TABLE t");
        try (OpenSource source = new OpenSource(database, 2, "t")) {
            List<Chunk> chunks;
            try (TableReader reader = source.open("t")) {
                chunks = reader.split(32 << 10);
            }
            List<String> rows = new ArrayList<>();
            for (Chunk chunk : chunks) {
                List<String> part = source.rows("t", chunk);
                assertThat(part.size()).isLessThan(3000);
                rows.addAll(part);
            }
            assertThat(rows.stream().sorted().toList())
                    .isEqualTo(source.rows("t").stream().sorted().toList())
                    .hasSize(10_000);
        }
    }

    @Test
    @OnMariaDb("uuid and inet6")
    void uuidsAndAddressesAreSpelledAsText() throws Exception {
        database.execute(
                "CREATE TABLE t (u uuid, a inet6); INSERT INTO t VALUES ('0f1e2d3c-4b5a-4978-8695-a4b3c2d1e0ff', 'fe80::2')");
        try (OpenSource source = new OpenSource(database, 1, "t")) {
            assertThat(source.rows("t")).containsExactly("0f1e2d3c-4b5a-4978-8695-a4b3c2d1e0ff|fe80::2");
        }
    }

    @Test
    @OnMariaDb("uuid")
    void chunksOfAUuidKeyHoldEachRowOnce() throws Exception {
        chunksHoldEachRowOnce("a uuid, b int, PRIMARY KEY (a)", "UUID(), n");
    }
}
