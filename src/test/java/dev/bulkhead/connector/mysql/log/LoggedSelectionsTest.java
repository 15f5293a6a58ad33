package dev.bulkhead.connector.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A table's {@code where} and {@code columns} hold for the log as for the copy. */
class LoggedSelectionsTest {

    private final TestDatabase database = MariaDbServer.shared().database();

    @Test
    void rowsEnterAndLeave() throws Exception {
        database.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v text, n int); CREATE TABLE bag (id int, v text, n int)");
        try (OpenLog log = new OpenLog(database)) {
            log.follow(log.where("t", "n > 5 -- why", "v", "id"), log.where("bag", "bag.n > 5", "v"));
            String script =
                    "INSERT INTO T VALUES (1, 'a', 0); UPDATE T SET n = 6; UPDATE T SET v = 'b'; UPDATE T SET n = NULL, v = 'c';";
            database.execute(script.replace(" T ", " t ") + script.replace(" T ", " bag ") + "DELETE FROM bag");
            assertThat(log.steps())
                    .containsExactly(
                            "t UPDATE a|1",
                            "t UPDATE b|1",
                            "t DELETE \\U|1",
                            "bag INSERT a",
                            "bag BEFORE a",
                            "bag UPDATE b",
                            "bag DELETE b");
        }
    }

    @Test
    void aConditionSeesTheColumnsTypesAndCollations() throws Exception {
        database.execute("""
                CREATE TABLE bag (id int, ci varchar(9) COLLATE utf8mb4_general_ci, cs char(9) CHARSET latin2 COLLATE latin2_bin,
                  big bigint unsigned, money decimal(30, 20), ratio float, day date, moment timestamp(3) NULL, span time(1),
                  mood enum('z', 'a'), tags set('x', 'y'), raw binary(3), flag bit(1), doc json, yr year)""");
        List<String> conditions = List.of(
                "ci = 'E'",
                "ci = 'E' COLLATE utf8mb4_bin",
                "ci = BINARY 'E'",
                "ci = cs",
                "CONCAT(ci, cs) LIKE 'E%'",
                "cs = 'e'",
                "cs LIKE 'č%'",
                "ci < 'f' AND cs IS NOT NULL",
                "big > 18446744073709551614",
                "money = 0.10000000000000000001",
                "ratio = 0.1",
                "ratio > 0.1",
                "day < '2024-1-2'",
                "YEAR(day) = 0",
                "moment > '2024-01-01'",
                "span < '-1:00'",
                "mood IN ('A')",
                "FIND_IN_SET('y', tags)",
                "raw = x'610000'",
                "flag",
                "JSON_EXTRACT(doc, '$.a') = 1",
                "yr >= 2000",
                "id IN (SELECT 2)",
                "ci IS NULL");
        try (OpenLog log = OpenLog.following(database, "bag")) {
            database.execute("""
                    SET sql_mode = ''; INSERT INTO bag VALUES
                      (1, 'é', 'E', 18446744073709551615, 0.1, 0.1, '2024-01-01', '2024-01-01 00:00:00.001', '-2:00', 'a', 'x,y', 'a', 1, '{"a": 1}', 1999),
                      (2, 'E', 'ča', 18446744073709551614, 0.10000000000000000001, 0, '0000-00-00', '2024-01-01', '-0:30', 'z', 'x', 'b', 0, '[]', 2000);
                    INSERT INTO bag (id, cs) VALUES (3, 'e ')""");
            List<OpenLog.Entry> entries = log.read();
            for (String condition : conditions) {
                log.follow(log.where("bag", condition, "id"));
                List<String> expected = database.rows("SELECT CONCAT('INSERT ', id) FROM bag WHERE " + condition);
                assertThat(log.decode("bag", entries, RowFormat.TEXT))
                        .as(condition)
                        .isEqualTo(expected);
                assertThat(log.decode("bag", entries.subList(0, 1), RowFormat.TEXT))
                        .as(condition)
                        .isEqualTo(expected.stream().filter("INSERT 1"::equals).toList());
            }
        }
    }

    @Test
    void whatOnlyTheTableCanJudgeIsRereadOrRefused() throws Exception {
        database.execute(
                "CREATE TABLE t (id int PRIMARY KEY, mood enum('z', 'a')); CREATE TABLE bag (mood enum('z', 'a'))");
        try (OpenLog log = new OpenLog(database)) {
            assertThat(log.log().predict(List.of(log.where("bag", "mood = 2"))).get(log.path("bag")))
                    .hasMessageContaining("column mood");
            log.follow(log.where("t", "mood = 2"));
            database.execute("INSERT INTO t VALUES (1, 'z'), (2, 'a')");
            assertThat(log.steps()).containsExactly("t REREAD 1|\\U", "t REREAD 2|\\U");
            Batch rows = new Batch();
            log.decoder("t", RowFormat.TEXT).fetch(List.of(List.of("1"), List.of("2")), rows);
            assertThat(new String(rows.bytes(), 0, rows.length(), UTF_8)).isEqualTo("2\ta\n");
        }
    }

    @Test
    void whatTheLogLacksIsRefusedAndAChangedIdentityChangesTheMark() throws Exception {
        database.execute("CREATE TABLE t (n int NOT NULL, UNIQUE KEY u (n)); CREATE VIEW v AS SELECT 1");
        try (OpenLog log = OpenLog.following(database, "t")) {
            List<Selection> tables = List.of(log.whole("t"), log.whole("v"), log.whole("none"));
            assertThat(log.log().predict(tables)).containsOnlyKeys(log.path("v"), log.path("none"));
            ChangeLog.Coverage before = log.log().publish(tables).get(log.path("t"));
            database.execute("CREATE INDEX plain ON t (n); INSERT INTO t VALUES (1)");
            log.read();
            assertThat(log.log().publish(tables)).containsEntry(log.path("t"), before);
            database.execute("DROP INDEX u ON t; INSERT INTO t VALUES (1)");
            log.read();
            assertThat(log.log().publish(tables)).doesNotContainEntry(log.path("t"), before);
        }
    }
}
