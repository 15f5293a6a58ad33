package dev.bulkhead.connector.postgres.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.postgres.log.publication.Publication;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresDecodingTest extends LogCase {
    private static final String LARGE = "(SELECT string_agg(md5(g::text), '') FROM generate_series(1, 500) g)";

    @Test
    void valuesAreSpelledAsInACopyWhateverTheDatabasesSettings() throws Exception {
        source.execute("""
                ALTER DATABASE %1$s SET timezone = 'Asia/Kathmandu'; ALTER DATABASE %1$s SET datestyle = 'German';
                ALTER DATABASE %1$s SET bytea_output = escape; ALTER DATABASE %1$s SET extra_float_digits = -3;
                ALTER DATABASE %1$s SET intervalstyle = iso_8601;
                CREATE TYPE size AS ENUM ('s', 'x l'); CREATE DOMAIN price AS money; CREATE TYPE spot AS (x int, label text);
                CREATE TABLE t (id int PRIMARY KEY, a text, b bytea, c money, d price, e float8, f timestamptz, g date, h interval,
                                i size[], j spot, k jsonb, l char(4), m bit(3), n numeric, o bool, p regclass, q xml, r money[])
                """.formatted(source.name()));
        try (LogTap later = new LogTap(source)
                .select(LogTap.part("t", "t IS NOT NULL OR id > 0"))
                .start()) {
            source.execute("""
                    INSERT INTO t VALUES (1, E'\\b\\t\\n\\013\\f\\r\\\\N "é😀'' \\\\U', '\\x005c0a', -1234567.89, 0.5, 0.1::float8 + 0.2,
                        '2024-06-01 12:00+02', '0044-03-15 BC', '1 mon -2 days', '{s,"x l"}', '(1,"a b")', '{"a": "\\n"}', 'ab', '101',
                        'NaN', true, 't', '<a/>', '{1000}');
                    INSERT INTO t (id, a) VALUES (2, ''), (3, repeat(E'\\t', 70000))""");
            assertThat(later.steps("t"))
                    .hasSize(3)
                    .isEqualTo(
                            later.copy("t").stream().map(row -> "INSERT " + row).toList());
        }
    }

    @Test
    void everyBuiltInTypeIsSpelledAsInACopy() throws Exception {
        List<String> values = """
                int2 -32768; int8 9223372036854775807; float4 1e-45; float8 -0; float8 -Infinity; numeric(9,3) -0.5; money -0.01;
                oid 4294967295; "char" a; name é; varchar(3) a b; bpchar a; varbit 0101; uuid A0EEBC999C0B4EF8BB6D6BB9BD380A11;
                date infinity; time 24:00; timetz 01:02:03.5-07:30; timestamp 0001-01-01 BC; timestamptz 1890-01-01 12:00 +01;
                interval -1 year 3 seconds; json { "a" :1 , "a":2}; jsonpath $.a[*]; point (0.1,1e300); line {1,2,3};
                lseg (0,0),(1,1); box (0,0),(1,1); path [(0,0),(1,1)]; polygon (0,0),(1,1),(2,0); circle 0,0,1; inet ::1/64;
                cidr 10/8; macaddr 08002b010203; macaddr8 08002b0102030405; tsvector a:1B b; tsquery a & !b; pg_lsn 1/A;
                int4range [1,2]; tstzrange [2020-01-01,); int4multirange {[1,2),[5,6)}; int[] [0:1][2:2]={{1},{NULL}};
                text[] {"a\\\\b",""}; bytea[] {a}; tid (1,2); xid 7; regtype int; regproc now; txid_snapshot 1:5:2""".lines()
                .flatMap(line -> Stream.of(line.split(";")))
                .map(String::strip)
                .toList();
        String columns = IntStream.range(0, values.size())
                .mapToObj(at -> {
                    String[] typed = values.get(at).split(" ", 2);
                    return "'" + typed[1] + "'::" + typed[0] + " AS c" + at;
                })
                .collect(joining(", "));
        source.execute("CREATE TABLE t AS SELECT " + columns + " WITH NO DATA; ALTER TABLE t REPLICA IDENTITY FULL");
        tap.select(LogTap.part("t", "t IS NOT NULL")).start();
        source.execute("INSERT INTO t SELECT " + columns);
        String row = tap.copy("t").get(0);
        source.execute("DELETE FROM t");

        assertThat(tap.steps("t")).containsExactly("INSERT " + row, "DELETE " + row);
    }

    @Test
    void oddNamesAreOnlyNames() throws Exception {
        String table = "a.b \"; DROP TABLE x; --'%s\\I";
        source.execute(
                "CREATE TABLE " + Pg.quote(table)
                        + " (\"i\"\"d\" int PRIMARY KEY, \"?%\" text, \"select\" int GENERATED ALWAYS AS (\"i\"\"d\" + 1) STORED)");
        tap.select(LogTap.part(table, "\"?%\" <> '%s'")).start();
        source.execute("INSERT INTO " + Pg.quote(table) + " VALUES (1, 'a\"\\'), (2, '%s')");

        assertThat(tap.steps(table)).containsExactly("INSERT 1|a\"\\\\|2");
    }

    @Test
    void equalRowsWithoutAKeyChangeOneByOneAndHaveTheDefaultsOfAddedColumns() throws Exception {
        source.execute("""
                CREATE TABLE t (a int, gone int); INSERT INTO t VALUES (1), (1), (NULL);
                ALTER TABLE t DROP gone, ADD b text DEFAULT 'old', REPLICA IDENTITY FULL""");
        tap.select("t").start();
        source.execute("UPDATE t SET b = 'new' WHERE a IS NULL; DELETE FROM t WHERE a = 1");

        assertThat(tap.steps("t")).containsExactly("BEFORE \\N|old", "UPDATE \\N|new", "DELETE 1|old", "DELETE 1|old");
    }

    @Test
    void aLargeKeyThatHasNotChangedIsKnown() throws Exception {
        source.execute("""
                CREATE TABLE t (id text PRIMARY KEY, n int); ALTER TABLE t ALTER id SET STORAGE EXTERNAL;
                INSERT INTO t VALUES (repeat('k', 2500), 1)""");
        tap.select("t").start();
        source.execute("UPDATE t SET n = 2");

        assertThat(tap.steps("t")).containsExactly("UPDATE " + "k".repeat(2500) + "|2");
    }

    @Test
    void aGeneratedColumnOfAnUnchangedLargeValueIsNeverStale() throws Exception {
        source.execute("""
                CREATE TABLE t (id int PRIMARY KEY, n int, body text, size int GENERATED ALWAYS AS (n + length(body)) %s);
                INSERT INTO t VALUES (1, 0, %s)""".formatted(version() >= Publication.GENERATED_VERSION ? "VIRTUAL" : "STORED", LARGE));
        tap.select(LogTap.part("t", "", "id", "size")).start();
        source.execute("UPDATE t SET n = 1; UPDATE t SET body = 'abc'");

        assertThat(tap.steps("t")).containsExactly("REREAD 1|\\U", "UPDATE 1|4");
    }

    @Test
    void aTableThatWasChangedUnderAnotherNameIsInDoubt() throws Exception {
        source.execute("CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY)");
        tap.select("a", "b").start();
        source.execute("""
                ALTER TABLE a RENAME TO c; ALTER TABLE b RENAME TO a; INSERT INTO a VALUES (1);
                ALTER TABLE a RENAME TO b; ALTER TABLE c RENAME TO a""");

        assertThat(tap.steps("a")).isEmpty();
        assertThat(tap.steps("b")).containsExactly("doubt: it was changed under the name public.a");
    }

    @Test
    void anOldIdentityIsGivenOnlyWhereItChanges() throws Exception {
        source.execute("""
                CREATE TABLE t (id int PRIMARY KEY, n int); CREATE TABLE whole (LIKE t INCLUDING ALL);
                ALTER TABLE whole REPLICA IDENTITY FULL""");
        tap.select("t", "whole").start();
        source.execute(
                "INSERT INTO t VALUES (1, 1); UPDATE t SET n = 2; UPDATE t SET id = 2; DELETE FROM t; TRUNCATE t");
        source.execute("INSERT INTO whole VALUES (1, 1); UPDATE whole SET n = 2; UPDATE whole SET id = 2");

        assertThat(tap.steps("t"))
                .containsExactly("INSERT 1|1", "UPDATE 1|2", "BEFORE 1|\\U", "UPDATE 2|2", "DELETE 2|\\U", "TRUNCATE");
        assertThat(tap.steps("whole")).containsExactly("INSERT 1|1", "UPDATE 1|2", "BEFORE 1|2", "UPDATE 2|2");
    }

    @Test
    void anUnchangedLargeValueIsUnknownUnlessTheOldRowHasIt() throws Exception {
        source.execute("""
                CREATE TABLE t (id int PRIMARY KEY, n int, body text); INSERT INTO t VALUES (1, 1, %s);
                CREATE TABLE whole AS TABLE t; ALTER TABLE whole REPLICA IDENTITY FULL""".formatted(LARGE));
        tap.select("t", "whole").start();
        source.execute("UPDATE t SET n = 2; UPDATE whole SET n = 2");
        String body = source.value("SELECT body FROM t");

        assertThat(tap.steps("t")).containsExactly("UPDATE 1|2|\\U");
        assertThat(tap.steps("whole")).containsExactly("BEFORE 1|1|" + body, "UPDATE 1|2|" + body);
    }

    @Test
    void theIdentityIsWhatTheLogAndTheSelectionBothHave() throws Exception {
        source.execute("""
                CREATE TABLE indexed (id int PRIMARY KEY, mail text NOT NULL CONSTRAINT by_mail UNIQUE);
                ALTER TABLE indexed REPLICA IDENTITY USING INDEX by_mail;
                CREATE TABLE deferred (id int PRIMARY KEY DEFERRABLE); ALTER TABLE deferred REPLICA IDENTITY FULL;
                CREATE TABLE cut (id int PRIMARY KEY, a int, b int); ALTER TABLE cut REPLICA IDENTITY FULL""");
        tap.select(LogTap.part("indexed", ""), LogTap.part("deferred", ""), LogTap.part("cut", "", "b", "a"))
                .start();
        source.execute("""
                INSERT INTO indexed VALUES (1, 'a'); UPDATE indexed SET id = 2; UPDATE indexed SET mail = 'b';
                INSERT INTO cut VALUES (1, 2, NULL); UPDATE cut SET a = 3; DELETE FROM cut""");

        assertThat(tap.table("indexed").identity()).containsExactly("mail");
        assertThat(tap.table("deferred").identity()).isEmpty();
        assertThat(tap.table("cut").identity()).isEmpty();
        assertThat(tap.steps("indexed")).containsExactly("INSERT 1|a", "UPDATE 2|a", "BEFORE \\U|a", "UPDATE 2|b");
        assertThat(tap.steps("cut")).containsExactly("INSERT \\N|2", "BEFORE \\N|2", "UPDATE \\N|3", "DELETE \\N|3");
    }

    @Test
    void rowsEnterAndLeaveAConditionThatTheSourceEvaluates() throws Exception {
        source.execute("""
                CREATE TYPE level AS ENUM ('low', 'high');
                CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
                CREATE TABLE t (id int PRIMARY KEY, l level, "Tag" text COLLATE blind);
                CREATE TABLE bag (LIKE t); ALTER TABLE bag REPLICA IDENTITY FULL""");
        String where = "L > 'low' AND \"Tag\" = 'a''{' -- ?";
        tap.select(LogTap.part("t", where, "id"), LogTap.part("bag", where, "id"))
                .start();
        for (String table : List.of("t", "bag")) {
            source.execute("""
                    INSERT INTO %1$s VALUES (1, 'high', 'A''{'), (2, 'low', 'a''{'), (3, NULL, NULL);
                    UPDATE %1$s SET l = 'high' WHERE id = 2; UPDATE %1$s SET id = 5, l = 'low' WHERE id = 1;
                    UPDATE %1$s SET id = 6 WHERE id = 2; DELETE FROM %1$s WHERE id = 3""".formatted(table));
        }

        assertThat(tap.steps("t"))
                .containsExactly("INSERT 1", "UPDATE 2", "DELETE 1", "BEFORE 2", "UPDATE 6", "DELETE 3");
        assertThat(tap.steps("bag")).containsExactly("INSERT 1", "INSERT 2", "DELETE 1", "BEFORE 2", "UPDATE 6");
    }

    @Test
    void aRowIsRereadWhereTheLogCannotTellEnough() throws Exception {
        source.execute("""
                CREATE TABLE t (id int PRIMARY KEY, n int, body text); INSERT INTO t VALUES (1, 0, %s), (2, 0, '');
                CREATE TABLE risky (id int PRIMARY KEY, n int)""".formatted(LARGE));
        tap.select(LogTap.part("t", "t.n > 0"), LogTap.part("risky", "10 / n > 1"))
                .start();
        source.execute(
                "UPDATE t SET n = 1, id = 3 WHERE id = 1; INSERT INTO risky VALUES (1, 0); UPDATE risky SET n = 1");

        assertThat(tap.steps("t")).containsExactly("DELETE 1|\\U|\\U", "REREAD 3|1|\\U");
        assertThat(tap.steps("risky")).containsExactly("REREAD 1|0", "REREAD 1|1");
        Batch rows = new Batch();
        tap.decoder("t").fetch(List.of(List.of("1"), List.of("2"), List.of("3")), rows);
        assertThat(LogTap.spell(rows, 3)).containsExactly("3|1|" + source.value("SELECT body FROM t WHERE id = 3"));
    }

    @Test
    void generatedColumnsGetTheirValues() throws Exception {
        source.execute("""
                CREATE TABLE t (id int PRIMARY KEY, n int, half numeric(4,1) GENERATED ALWAYS AS (n / 2.0) STORED,
                                raw bytea GENERATED ALWAYS AS (int4send(n)) STORED);
                CREATE TABLE bag (n int, odd bool GENERATED ALWAYS AS (n % 2 = 1) STORED); ALTER TABLE bag REPLICA IDENTITY FULL""");
        tap.select(LogTap.part("t", "half IS DISTINCT FROM 1"), LogTap.part("bag", ""))
                .start();
        source.execute(
                "INSERT INTO t VALUES (1, 1), (2, 2), (3, NULL); INSERT INTO bag VALUES (1); UPDATE bag SET n = 2");

        assertThat(tap.steps("t")).containsExactly("INSERT 1|1|0.5|\\\\x00000001", "INSERT 3|\\N|\\N|\\N");
        assertThat(tap.steps("bag")).containsExactly("INSERT 1|t", "BEFORE 1|t", "UPDATE 2|f");
    }

    @Test
    void partitionsAreOneTableWhateverTheOrderOfTheirColumns() throws Exception {
        source.execute("""
                CREATE TABLE t (id int PRIMARY KEY, note text) PARTITION BY RANGE (id);
                CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10);
                CREATE TABLE high (note text, id int NOT NULL); ALTER TABLE t ATTACH PARTITION high DEFAULT;
                CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE child () INHERITS (parent)""");
        tap.select("t", "high", "parent").start();
        source.execute("INSERT INTO t VALUES (1, 'a'); UPDATE t SET id = 11; TRUNCATE t");
        source.execute("INSERT INTO child VALUES (1); UPDATE parent SET id = 2");
        assertThat(tap.steps("t")).containsExactly("INSERT 1|a", "DELETE 1|\\U", "INSERT 11|a", "TRUNCATE");
        assertThat(tap.steps("parent")).isEmpty();

        source.execute("TRUNCATE high");
        assertThat(tap.steps("t")).containsExactly("doubt: one of its partitions was truncated");
        assertThat(tap.steps("high")).containsExactly("INSERT a|11", "TRUNCATE", "TRUNCATE");
    }

    @Test
    void aChangeUnderAnotherStructureIsNotDecoded() throws Exception {
        source.execute("CREATE TABLE a (id int PRIMARY KEY, n int); CREATE TABLE b (LIKE a INCLUDING ALL)");
        tap.select("a", "b").start();
        source.execute("""
                INSERT INTO a VALUES (1, 1); ALTER TABLE a ALTER n TYPE text; INSERT INTO b VALUES (1, 1); ALTER TABLE b ADD m int""");

        assertThat(tap.steps("a")).containsExactly("another structure");
        assertThat(tap.steps("b")).containsExactly("another structure");
    }

    @Test
    void damagedChangesAreDecodedOrRefusedButNeverCrashTheDecoder() throws Exception {
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, note text, cost money); ALTER TABLE t REPLICA IDENTITY FULL");
        tap.select("t").start();
        source.execute("INSERT INTO t VALUES (1, 'a', 1); UPDATE t SET id = 2, note = NULL; DELETE FROM t");
        tap.catchUp();
        LoggedTable table = tap.table("t");
        List<LogTap.Event> events = List.copyOf(tap.events);
        Random random = new Random(7);
        int refused = 0;
        for (int turn = 0; turn < 3000; turn++) {
            LogTap.Event event = events.get(random.nextInt(events.size()));
            byte[] layout = event.layout().clone();
            byte[] bytes = event.bytes().clone();
            byte[] damaged = random.nextBoolean() ? layout : bytes;
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            try (ChangeDecoder decoder =
                    table.decoder(new RowLayout(RowFormat.TEXT, table.schema().columns()))) {
                boolean taken = decoder.add(event.transaction(), layout, bytes, 0, bytes.length - random.nextInt(2));
                assertThat(decoder.drain().ops().isEmpty()).isEqualTo(!taken);
                refused += taken ? 0 : 1;
            } catch (TableChangedException expected) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1500, 2999);
    }

    @ParameterizedTest
    @CsvSource({"WIN1252, e9", "SQL_ASCII, c3a9"})
    void aByteThatIsNoCharacterConcernsOnlyItsTable(String encoding, String accent) throws Exception {
        TestDatabase other = PostgresServer.shared().database();
        admin.execute("DROP DATABASE " + other.name() + " WITH (FORCE)");
        admin.execute("CREATE DATABASE " + other.name() + " TEMPLATE template0 LC_COLLATE 'C' LC_CTYPE 'C' ENCODING "
                + encoding);
        other.execute("CREATE TABLE bad (id int PRIMARY KEY, s text); CREATE TABLE é (id int PRIMARY KEY, è text)");
        try (LogTap encoded = new LogTap(other).select("bad", "é").start()) {
            other.execute("""
                    INSERT INTO bad VALUES (1, convert_from('\\x81', '%1$s')); INSERT INTO é VALUES (1, convert_from('\\x%2$s', '%1$s'))
                    """.formatted(encoding, accent));
            assertThat(encoded.steps("é")).containsExactly("INSERT 1|é");
            assertThatThrownBy(() -> encoded.steps("bad"))
                    .isInstanceOf(TableChangedException.class)
                    .hasMessageContaining("encoding");
        }
    }

    @Test
    void aTableThatComesBackUnderItsNameHasLostNothingUnnoticed() throws Exception {
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        Map<String, String> before = tap.select("t").start().publish();
        source.execute("ALTER TABLE t RENAME TO u");
        tap.select("u").publish();

        source.execute("INSERT INTO u VALUES (1)");
        source.execute("ALTER TABLE u RENAME TO t");
        source.execute("INSERT INTO t VALUES (2)");
        tap.catchUp();

        assertThat(tap.select("t").publish()).isEqualTo(before);
        assertThat(tap.steps("t")).containsExactly("doubt: it was changed under the name public.u", "INSERT 2");
    }
}
