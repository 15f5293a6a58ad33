package dev.bulkhead.connector.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.connector.Verified;
import dev.bulkhead.engine.verify.Difference;
import dev.bulkhead.engine.verify.Findings;
import dev.bulkhead.engine.verify.TableVerdict;
import dev.bulkhead.engine.verify.Verdict;
import dev.bulkhead.engine.verify.Verification;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verifying between two PostgreSQL databases, and what is the same for all pairs. */
class PostgresVerifyTest extends PostgresCase {

    /** A table that fails as soon as any of its rows is fetched. */
    private static final String UNCOPYABLE = "[{name: t, where: \"1 / (current_query() !~ '^COPY')::int = 1\"}]";

    private static Verified compare(TestJob job, String... tables) {
        return Verified.of(job.verification(tables).compare());
    }

    private static Verified repair(TestJob job, String... tables) {
        return Verified.of(job.verification(tables).repair());
    }

    @Test
    void valuesThatEqualityTakesForTheSameDiffer() {
        source.execute("""
                CREATE EXTENSION citext; CREATE TYPE mood AS ENUM ('sad', 'ok');
                CREATE TABLE t (id int PRIMARY KEY, n numeric, f float8, span interval, word citext, doc json, list int[], m mood);
                INSERT INTO t SELECT g, 1.0, 0, '1 day', 'a', '{"a":1}', '{1}', 'ok' FROM generate_series(1, 9) g;
                CREATE TABLE loose AS SELECT n, f, span, word, doc, list, m FROM t""");
        sink.execute("CREATE EXTENSION citext");
        job().succeed();
        sink.execute("""
                UPDATE t SET n = 1.00 WHERE id = 1; UPDATE t SET n = -1.0 WHERE id = 2; UPDATE t SET f = '-0' WHERE id = 3;
                UPDATE t SET span = '24 hours' WHERE id = 4; UPDATE t SET word = 'A' WHERE id = 5;
                UPDATE t SET doc = '{"a": 1}' WHERE id = 6; UPDATE t SET list = '[0:0]={1}' WHERE id = 7;
                UPDATE t SET m = 'sad' WHERE id = 8;
                TRUNCATE loose; INSERT INTO loose SELECT n, f, span, word, doc, list, m FROM t""");

        Verified found = compare(job());

        assertThat(found.table("t").found().named())
                .flatMap(Difference::columns)
                .containsExactly("n", "n", "f", "span", "word", "doc", "list", "m");
        assertThat(found.table("loose").found().count(Difference.Sort.EXTRA)).isEqualTo(8);
        repair(job()).isEqual();
        assertSameRows("t");
        assertSameRows("loose");
    }

    @Test
    void aLargeTableIsComparedByRangesAndOnlyItsWrongRowsAreRewritten() {
        fill(source, 60_000, "big");
        TestJob job = job().set("source.chunk_size", "1MB");
        job.succeed();
        sink.execute("""
                DELETE FROM big WHERE id IN (1, 60000); INSERT INTO big (id) VALUES (-5), (70000);
                UPDATE big SET n = -1 WHERE id % 2000 = 7""");
        String versions = "SELECT sum(xmin::text::int8) FROM big WHERE id BETWEEN 2 AND 59999 AND id % 2000 <> 7";
        String before = sink.value(versions);

        Findings found = repair(job).table("big").repaired().orElseThrow();

        assertThat(Arrays.stream(Difference.Sort.values()).map(found::count)).containsExactly(2L, 2L, 30L);
        assertThat(found.rows()).isEqualTo(60_000);
        assertThat(found.named()).hasSize(14);
        assertSameRows("big");
        assertThat(sink.value(versions)).isEqualTo(before);
    }

    @Test
    void keysMaySortDifferentlyAtTheTwoEnds() {
        source.execute("""
                CREATE TABLE t (k text COLLATE "C" PRIMARY KEY, n int);
                INSERT INTO t SELECT CASE g % 2 WHEN 0 THEN upper(md5(g::text)) ELSE md5(g::text) END, g FROM generate_series(1, 40000) g""");
        sink.execute("CREATE TABLE t (k text COLLATE \"en-x-icu\" PRIMARY KEY, n int)");
        TestJob job = job().set("source.chunk_size", "1MB");
        job.succeed();
        sink.execute("UPDATE t SET n = 0 WHERE n = 1");

        assertThat(compare(job).differences()).containsExactly("t different k=c4ca4238a0b923820dcc509a6f75849b [n]");
    }

    @Test
    void equalRowsDoNotLeaveTheirServers() {
        fill(source, 3, "t");
        fill(sink, 3, "t");
        TestJob job = job().set("source.tables", UNCOPYABLE);
        compare(job).isEqual();

        sink.execute("UPDATE t SET n = 0");

        assertThat(compare(job).differences()).containsExactly("t failed: division by zero");
    }

    @Test
    void onlyTheRangeThatDiffersIsRead() {
        fill(source, 60_000, "t");
        fill(sink, 60_000, "t");
        sink.execute("UPDATE t SET n = 0 WHERE id = 1");
        String failsOnALateRow = "1 / (id < 59000 OR current_query() !~ 'GROUP[ ]BY|^COPY')::int = 1";

        Verified result = compare(job().set("source.chunk_size", "1MB")
                .set("source.tables", "[{name: t, where: \"" + failsOnALateRow + "\"}]"));

        assertThat(result.differences()).containsExactly("t different id=1 [n]");
    }

    @Test
    void aTableWhoseCopyIsUnfinishedIsLeftToTheRun() {
        source.execute("CREATE TABLE t AS SELECT 1 AS n");
        sink.execute("CREATE TABLE t (n int CONSTRAINT never CHECK (n = 0))");
        TestJob job = job().set("multi_table.failure_policy", "FAIL_FAST").set("sink.data_save_mode", "APPEND_DATA");
        job.run();
        sink.execute("ALTER TABLE t DROP CONSTRAINT never");

        assertThat(repair(job).differences()).contains("t failed: it was not repaired, because its copy is unfinished");

        job.succeed();
        assertSameRows("t");
    }

    @Test
    void aLockedMissingOrUnreadableTableDoesNotStopTheOthers() throws SQLException {
        fill(source, 3, "locked", "absent", "narrow", "refusing", "fine");
        job().succeed();
        sink.execute("""
                DROP TABLE absent; ALTER TABLE narrow DROP note; DELETE FROM fine WHERE id = 1;
                DELETE FROM refusing WHERE id = 2; UPDATE refusing SET n = 0 WHERE id = 1; ALTER TABLE refusing ADD CHECK (id <> 2)""");
        TestJob job = job().set("multi_table.lock_timeout", "300ms")
                .set("parallelism", "1")
                .set("multi_table.failure_policy", "FAIL_FAST");

        Verified result;
        try (Connection unused = lock(sink, "locked")) {
            result = repair(job);
        }

        assertThat(result.table("fine").result()).isEqualTo(TableVerdict.Result.REPAIRED);
        assertThat(result.differences())
                .anyMatch(line -> line.startsWith("locked failed: still locked at the sink"))
                .anyMatch(line -> line.equals("absent failed: the sink has no table public.absent"))
                .anyMatch(line -> line.startsWith("narrow failed") && line.endsWith("has no column note"))
                .anyMatch(line -> line.startsWith("refusing failed") && line.contains("id=2"));
        assertThat(sink.rows("SELECT id, n FROM refusing ORDER BY id")).containsExactly("1|0", "3|3");
    }

    @Test
    void columnsQueriesNamesAndTypesAreThoseOfTheCopy() {
        source.execute("""
                CREATE TABLE "Orders" ("Id" int PRIMARY KEY, "Price" numeric(6,2), secret text, doc text);
                INSERT INTO "Orders" VALUES (1, 1.5, 's', '{"b": 1.0, "a": "\\u00e9"}'), (2, 2, 't', '[]');
                CREATE TABLE sums (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, a int, twice int GENERATED ALWAYS AS (a * 2) STORED);
                INSERT INTO sums (a) VALUES (1), (2)""");
        TestJob job = job().set("sink.lower_case_names", "true").set("source.tables", """
                [sums, {name: Orders, columns: [Id, Price, doc], column_types: {Price: float8, doc: jsonb}},
                  {name: total, query: 'SELECT sum(a) AS a FROM sums'}]""");
        job.succeed();
        source.execute("UPDATE \"Orders\" SET secret = 'changed'");
        compare(job).isEqual();
        source.execute("INSERT INTO sums (a) VALUES (4); UPDATE \"Orders\" SET doc = '[1]' WHERE \"Id\" = 2");

        assertThat(compare(job).differences())
                .containsExactly(
                        "Orders different id=2 [doc]", "sums missing id=3", "total missing a=7", "total extra a=3");
        repair(job).isEqual();
        assertThat(sink.value("INSERT INTO sums (a) VALUES (5) RETURNING id, twice"))
                .isEqualTo("4|10");
    }

    @Test
    void aRowThatTheTargetCannotHoldStaysADifference() {
        source.execute("CREATE TABLE t (id int PRIMARY KEY, price numeric); INSERT INTO t VALUES (1, 1.255), (2, 2)");
        sink.execute("CREATE TABLE t (id int PRIMARY KEY, price numeric(5,2)); INSERT INTO t VALUES (1, 1.26)");

        Verified result = repair(job());

        assertThat(result.differences()).containsExactly("t different id=1 [price]");
        assertThat(result.table("t").found().notes()).singleElement().asString().contains("1.255 would be rounded");
        assertThat(sink.rows("SELECT * FROM t ORDER BY id")).containsExactly("1|1.26", "2|2.00");
    }

    @Test
    void anOwnersForeignKeysAreLiftedAndPutBack() {
        TestDatabase owner = ownerOf(sink);
        fill(source, 2, "parent");
        fill(owner, 3, "parent");
        owner.execute(
                "CREATE TABLE child (up int REFERENCES parent ON DELETE CASCADE); INSERT INTO child VALUES (1), (3)");
        TestJob job = TestJob.between(source, owner);

        assertThat(repair(job.set("sink.lift_foreign_keys", "false")).differences())
                .anyMatch(line -> line.contains("may not be lifted"));
        repair(job.set("sink.lift_foreign_keys", "true")).isEqual();

        assertThat(sink.rows("TABLE child")).containsExactly("1", "3");
        assertThat(sink.value("SELECT convalidated FROM pg_constraint WHERE contype = 'f'"))
                .isEqualTo("f");
        assertThat(job.warnings()).anyMatch(warning -> warning.contains("child_up_fkey"));
    }

    @Test
    void comparingNeedsOnlyTheRightToReadAndSaysNothingOfLoading() {
        fill(source, 2, "parent");
        source.execute("CREATE TABLE child (up int REFERENCES parent)");
        job().succeed();
        String reader = "reader_" + sink.name();
        sink.execute("CREATE ROLE " + reader + " LOGIN CONNECTION LIMIT 3; GRANT SELECT ON parent, child TO " + reader
                + "; ALTER ROLE " + reader + " SET default_transaction_read_only = on");
        TestJob job = TestJob.between(source, sink.as(reader));

        compare(job).isEqual();

        assertThat(job.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"n < 3", "id < 3 AND id NOT IN (SELECT 0)"})
    void aFilterThatMayMeanSomethingElseAtTheTargetClaimsNoRow(String where) {
        fill(source, 4, "t");
        sink.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int DEFAULT 0, note text); INSERT INTO t (id) VALUES (0), (4)");

        Verified result =
                repair(job().set("source.tables", "[{name: t, columns: [id, note], where: '" + where + "'}]"));

        result.isEqual();
        assertThat(result.table("t").found().unclaimed()).isEqualTo(2);
        assertThat(sink.rows("SELECT id FROM t ORDER BY id")).containsExactly("0", "1", "2", "4");
    }

    @Test
    void mergedTablesThatShareAKeyAreReportedAndNotRewrittenInTurns() {
        fill(source, 2, "east", "west");
        source.execute("UPDATE west SET id = 3 WHERE id = 1; UPDATE west SET note = 'west'");
        TestJob job = job().text("sink.table", "merged");
        job.succeed();

        Verified result = repair(job);

        assertThat(result.differences()).containsExactly("east missing id=2");
        assertThat(result.table("east").repaired()).isEmpty();
        assertThat(compare(job, "west").table("west").found().unclaimed()).isEqualTo(1);
    }

    @Test
    void aStopEndsTheWaitForAServer() {
        fill(source, 1, "t");
        fill(sink, 1, "t");
        Verification verification = job().set("source.tables", "[{name: t, query: 'SELECT id FROM t, pg_sleep(600)'}]")
                .verification();
        CompletableFuture<Verdict> running =
                CompletableFuture.supplyAsync(verification::compare, task -> new Thread(task).start());
        String sleepers =
                "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
        await().until(() -> source.value(sleepers).equals("1"));

        verification.cancel();

        assertThat(running.join().error()).startsWith("Stopped");
        await().until(() -> source.value(sleepers).equals("0"));
    }

    @Test
    void valuesThatChangeRowsOrColumnsShow() {
        String columns = "id int PRIMARY KEY, a int, b int, c date, d date, e bytea, f money";
        source.execute(
                "CREATE TABLE rows (" + columns
                        + "); INSERT INTO rows VALUES (1, 1, 2, '2024-01-01', NULL, '', 1), (2, 3, 4, NULL, NULL, NULL, 2);"
                        + "CREATE TABLE numbers AS TABLE rows; CREATE TABLE dates AS TABLE rows; CREATE TABLE bytes AS TABLE rows; CREATE TABLE same AS TABLE rows");
        job().succeed();
        sink.execute(
                "UPDATE rows SET a = 4 - a; UPDATE numbers SET a = b, b = a; UPDATE dates SET c = d, d = c; UPDATE bytes SET e = NULL");

        assertThat(compare(job()).verdict().tables())
                .filteredOn(table -> table.result() != TableVerdict.Result.DIFFERENT)
                .singleElement()
                .satisfies(table -> assertThat(table.tables().get(0).table()).isEqualTo("same"))
                .satisfies(table -> assertThat(table.result()).isEqualTo(TableVerdict.Result.EQUAL));
    }

    @Test
    void serversWithDifferentEncodingsAgreeOnTheSameLetters() {
        String name = sink.name() + "_latin";
        sink.execute("CREATE DATABASE " + name + " ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
        TestDatabase latin = PostgresServer.shared().database(name);
        source.execute("CREATE TABLE t (id int PRIMARY KEY, word text); INSERT INTO t VALUES (1, 'é'), (2, NULL)");
        TestJob job = TestJob.between(source, latin);
        job.succeed();
        compare(TestJob.between(source, latin).set("source.tables", UNCOPYABLE)).isEqual();

        latin.execute("UPDATE t SET word = 'Ã©' WHERE id = 1");

        assertThat(compare(job).differences()).containsExactly("t different id=1 [word]");
    }

    @Test
    void aTableMayHaveAsManyColumnsAsTheServerAllows() {
        String table = IntStream.range(0, 1600)
                .mapToObj(at -> "c" + at + " int2")
                .collect(joining(", ", "CREATE TABLE t (", ");"));
        source.execute(table + "INSERT INTO t (c1599) VALUES (1)");
        sink.execute(table + "INSERT INTO t (c1598) VALUES (1)");

        repair(job()).isEqual();

        assertSameRows("t");
    }

    @Test
    void secretsAndWithheldValuesAreNotShown() {
        source.execute("CREATE TABLE t (password text, n numeric); INSERT INTO t VALUES ('tulip-4410', 1.5)");
        sink.execute("CREATE TABLE t (password text, n int)");

        assertThat(compare(job().text("source.password", "tulip-4410")).differences())
                .containsExactly("t missing password='***', n=1.5");
        Verified discreet =
                compare(job().set("dead_letters.enabled", "true").set("dead_letters.include_data", "false"));
        assertThat(discreet.differences().toString()
                        + discreet.table("t").found().notes())
                .contains("missing", "cannot hold")
                .doesNotContain("tulip", "1.5");
    }
}
