package dev.bulkhead.connector.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.mysql.Fixtures;
import dev.bulkhead.connector.mysql.binlog.BinlogPosition;
import dev.bulkhead.connector.mysql.binlog.rows.RowChange;
import dev.bulkhead.connector.mysql.binlog.rows.TableMap;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.OnMariaDb;
import dev.bulkhead.testing.OnMySql;
import dev.bulkhead.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the binary log's transactions and statements come to. */
class LoggedChangesTest {

    private static final String LAST = "; INSERT INTO t VALUES (99, 'end')";
    private static final String END = "t INSERT 99|end";

    private final TestDatabase database = MariaDbServer.shared().database();
    private OpenLog log;

    @BeforeEach
    void follow() throws Exception {
        database.execute("""
                CREATE TABLE t (id int PRIMARY KEY, v text); CREATE TABLE bag (n int, v text);
                CREATE TABLE other (id int) ENGINE = MyISAM""");
        log = OpenLog.following(database, "t", "bag");
    }

    @AfterEach
    void close() {
        log.close();
    }

    private void followOnly(String definition) throws Exception {
        database.execute(definition);
        log.follow(log.whole("x"));
    }

    @Test
    void rowsAreFoundByTheirKeyOrElseByAllValues() throws Exception {
        database.execute("""
                INSERT INTO t VALUES (1, 'a'); UPDATE t SET v = 'b'; UPDATE t SET id = 2; DELETE FROM t; INSERT INTO other VALUES (1);
                INSERT INTO bag VALUES (1, NULL); UPDATE bag SET v = 'b'; DELETE FROM bag; TRUNCATE bag""");
        assertThat(log.steps())
                .containsExactly(
                        "t INSERT 1|a",
                        "t UPDATE 1|b",
                        "t BEFORE 1|\\U",
                        "t UPDATE 2|b",
                        "t DELETE 2|\\U",
                        "bag INSERT 1|\\N",
                        "bag BEFORE 1|\\N",
                        "bag UPDATE 1|b",
                        "bag DELETE 1|b",
                        "bag TRUNCATE");
    }

    @Test
    void whatASavepointTakesBackIsLeftOutAlsoOnceItIsOnDisk() throws Exception {
        database.execute("""
                SET sql_mode = ''; BEGIN; INSERT INTO t VALUES (1, 'a'); SAVEPOINT `É 1`; INSERT INTO t VALUES (2, 'b');
                SAVEPOINT inner1; INSERT INTO bag SELECT n, REPEAT('x', 60000) FROM %s;
                CREATE TEMPORARY TABLE scrap (n int) ENGINE = MyISAM; INSERT INTO other VALUES (1);
                ROLLBACK TO `e 1`; INSERT INTO t VALUES (3, 'c'); COMMIT;
                BEGIN; INSERT INTO t VALUES (4, 'd'); CREATE TEMPORARY TABLE scrap2 (n int); ROLLBACK""".formatted(Fixtures.numbers(50)).replace(
                        "INSERT INTO other", MariaDbServer.isMySql() ? "INSERT INTO scrap" : "INSERT INTO other")
                + LAST);
        assertThat(log.steps()).containsExactly("t INSERT 1|a", "t INSERT 3|c", END);
    }

    @Test
    void anXaTransactionArrivesWhenItCommitsAlsoAfterARestart() throws Exception {
        String id = "'" + database.name() + "'";
        database.execute(
                "XA START %1$s, 'b', 7; INSERT INTO t VALUES (1, 'a'); XA END %1$s, 'b', 7; XA PREPARE %1$s, 'b', 7"
                        .formatted(id));
        database.execute("XA START %1$s; INSERT INTO t VALUES (2, 'b'); XA END %1$s; XA PREPARE %1$s".formatted(id));
        database.execute("XA START 'once'; INSERT INTO t VALUES (3, 'c'); XA END 'once'; XA COMMIT 'once' ONE PHASE");
        assertThat(log.steps()).containsExactly("t INSERT 3|c");

        database.execute("FLUSH LOGS; XA ROLLBACK " + id + "; INSERT INTO t VALUES (4, 'd')");
        assertThat(log.steps()).containsExactly("t INSERT 4|d");

        database.execute("XA COMMIT " + id + ", 'b', 7");
        assertThat(log.steps()).containsExactly("t INSERT 1|a");
        assertThat(((BinlogPosition) log.position()).rewind()).isEmpty();
    }

    @Test
    void anXaTransactionThatWasPreparedBeforeTheJobBeganIsNotPassedOver() throws Exception {
        database.execute("XA START 'early'; INSERT INTO t VALUES (1, 'a'); XA END 'early'; XA PREPARE 'early'");
        log.follow(log.whole("t"));
        database.execute("XA COMMIT 'early'");
        assertThat(log.steps()).containsExactly("* doubt");
    }

    @Test
    void compressedTransactionsAndEventsAreRead() throws Exception {
        String setting =
                MariaDbServer.isMySql() ? "SET binlog_transaction_compression = " : "SET GLOBAL log_bin_compress = ";
        String wide = "x".repeat(600);
        database.execute(
                setting + "1; INSERT INTO t VALUES (1, '" + wide + "'); UPDATE t SET v = CONCAT(v, 'y'); DELETE FROM t;"
                        + "TRUNCATE /* " + wide + " */ TABLE bag; " + setting + "0" + LAST);
        assertThat(log.steps())
                .containsExactly(
                        "t INSERT 1|" + wide, "t UPDATE 1|" + wide + "y", "t DELETE 1|\\U", "bag TRUNCATE", END);
    }

    @Test
    void aRowThatTakesSeveralPacketsIsRead() throws Exception {
        followOnly("CREATE TABLE x (id int PRIMARY KEY, v longtext)");
        database.execute("INSERT INTO x VALUES (1, REPEAT('x', 17000000))" + LAST);
        assertThat(log.steps().stream().map(String::length)).containsExactly(17_000_011, END.length());
    }

    @Test
    void rowsThatASessionLogsInPartAreReread() throws Exception {
        database.execute("""
                INSERT INTO t VALUES (1, 'a'); SET binlog_row_image = MINIMAL; UPDATE t SET v = 'b'; INSERT INTO t (id) VALUES (5);
                SET binlog_row_image = NOBLOB; UPDATE t SET id = 2 WHERE id = 1""");
        assertThat(log.steps())
                .containsExactly("t INSERT 1|a", "t UPDATE 1|b", "t REREAD 5|\\U", "t DELETE 1|\\U", "t REREAD 2|\\U");

        database.execute("SET binlog_row_image = MINIMAL; INSERT INTO bag (n) VALUES (1)");
        if (MariaDbServer.isMySql()) {
            assertThatThrownBy(log::steps)
                    .isInstanceOf(TableChangedException.class)
                    .hasMessageContaining("column v");
        } else {
            assertThat(log.steps()).containsExactly("bag INSERT 1|\\N");
        }
    }

    @Test
    void aValueThatIsTooLargeToSendToTheServerIsReread() throws Exception {
        database.execute("CREATE TABLE x (id int PRIMARY KEY, v longtext CHARSET koi8r, w longtext)");
        log.follow(log.where("x", "w IS NOT NULL"));
        database.execute("INSERT INTO x VALUES (1, REPEAT('x', 2000000), ''), (2, '', REPEAT('x', 2000000))");
        assertThat(log.steps()).containsExactly("x REREAD 1|\\U|\\U", "x REREAD 2|\\U|\\U");
    }

    @Test
    void aStatementThatIsTooLongToReadPutsAllInDoubt() throws Exception {
        database.execute(
                "SET binlog_format = STATEMENT; INSERT INTO other VALUES (LENGTH('" + "x".repeat(1 << 20) + "'))");
        database.execute("DO 0" + LAST);
        assertThat(log.steps()).containsExactly("* doubt", END);
    }

    @Test
    void ofVeryManySavepointsTheOldestAreForgotten() throws Exception {
        try (LoggedTransaction transaction = new LoggedTransaction(Path.of("target", "scratch"))) {
            IntStream.range(0, 60_000).forEach(number -> transaction.savepoint("s" + number));
            transaction.change(new TableMap(log.path("t"), new byte[0], List.of()), new byte[] {RowChange.TRUNCATE});
            transaction.rollBackTo("s0");
            OpenLog.Recorder recorder = log.recorder(position -> {});
            transaction.handOver("name", Instant.EPOCH, recorder);
            recorder.commit(log.position());
            assertThat(recorder.entries).last().matches(entry -> entry.change().length == 0);
        }
    }

    @Test
    @OnMySql("indexes on arrays")
    void anIndexOnAJsonArrayHidesNoRow() throws Exception {
        followOnly(
                "CREATE TABLE x (id int PRIMARY KEY, doc json, INDEX ((CAST(doc AS UNSIGNED ARRAY))), INDEX ((CAST(doc->'$.a' AS CHAR(9) ARRAY))))");
        database.execute("INSERT INTO x VALUES (1, '[1, 2]'); UPDATE x SET doc = '[3]'; DELETE FROM x");
        assertThat(log.steps()).containsExactly("x INSERT 1|[1, 2]", "x UPDATE 1|[3]", "x DELETE 1|\\U");
    }

    @Test
    @OnMariaDb("virtual columns that read the clock")
    void aColumnThatChangesWithoutAWriteIsNamed() throws Exception {
        followOnly(
                "CREATE TABLE x (id int PRIMARY KEY, born date, age int AS (DATEDIFF(NOW(), born)), twice int AS (id * 2))");
        assertThat(log.warnings()).singleElement().asString().startsWith("x: Column age changes without a write");
    }

    @Test
    @OnMySql("partial JSON")
    void aRowWithPartialJsonIsReread() throws Exception {
        followOnly(
                "CREATE TABLE x (id int PRIMARY KEY, a json, b json, n int); INSERT INTO x VALUES (1, '[1]', JSON_ARRAY(1, REPEAT('x', 99)), 0)");
        database.execute(
                "SET binlog_row_value_options = PARTIAL_JSON; UPDATE x SET b = JSON_SET(b, '$[0]', 2), n = 1" + LAST);
        assertThat(log.steps()).containsExactly("x REREAD 1|\\U|\\U|\\U", END);
    }

    @Test
    @OnMySql("tagged GTIDs")
    void aTransactionWithATagIsReadOnce() throws Exception {
        database.execute("SET gtid_next = 'AUTOMATIC:Tag_1'; INSERT INTO t VALUES (1, 'a')");
        assertThat(log.steps()).containsExactly("t INSERT 1|a");
        database.execute("DO 0" + LAST);
        assertThat(log.steps()).containsExactly(END);
    }

    @Test
    void generatedAndHiddenColumnsAreToldApart() throws Exception {
        followOnly(
                "CREATE TABLE x (n int, v text, twice int AS (n * 2) VIRTUAL, more int AS (n + 1) STORED, secret int INVISIBLE, "
                        + (MariaDbServer.isMySql() ? "INDEX ((n + 5), (LENGTH(v))))" : "UNIQUE (v))"));
        database.execute(
                "INSERT INTO x (n, v, secret) VALUES (1, 'a', 7); UPDATE x SET n = 2; UPDATE x SET secret = 8; DELETE FROM x");
        assertThat(log.steps())
                .containsExactly(
                        "x INSERT 1|a|2|2|7",
                        "x BEFORE 1|a|2|2|7",
                        "x UPDATE 2|a|4|3|7",
                        "x BEFORE 2|a|4|3|7",
                        "x UPDATE 2|a|4|3|8",
                        "x DELETE 2|a|4|3|8");
    }

    @Test
    @OnMySql("generated primary keys")
    void aGeneratedKeyIsTheIdentity() throws Exception {
        followOnly("SET sql_generate_invisible_primary_key = 1; CREATE TABLE x (n int)");
        database.execute("INSERT INTO x VALUES (7); DELETE FROM x");
        assertThat(log.steps()).containsExactly("x INSERT 1|7", "x DELETE 1|\\U");
    }

    @Test
    @OnMariaDb("system versioning")
    void onlyCurrentRowsOfAVersionedTableArrive() throws Exception {
        followOnly("""
                CREATE TABLE x (id int PRIMARY KEY, v text, UNIQUE (v)) WITH SYSTEM VERSIONING;
                SET system_versioning_alter_history = KEEP; ALTER TABLE x ADD n int""");
        database.execute("INSERT INTO x VALUES (1, 'a', 0); UPDATE x SET v = 'b'; DELETE FROM x" + LAST);
        assertThat(log.steps()).containsExactly("x INSERT 1|a|0", "x UPDATE 1|b|0", "x DELETE 1|\\U|\\U", END);
    }

    @Test
    void harmlessStatementsCostNoCopy() throws Exception {
        database.execute("""
                CREATE INDEX i ON t (v(3)); ALTER TABLE t ADD INDEX (id, v(2)), DROP INDEX i, COMMENT = 'DROP t'; ANALYZE TABLE t;
                OPTIMIZE TABLE t; CREATE TABLE twin LIKE t; CREATE TABLE child AS SELECT * FROM t; ALTER TABLE twin ADD t int;
                CREATE VIEW seen AS SELECT * FROM t; DROP TABLE twin; TRUNCATE other; FLUSH TABLES t;
                CREATE TRIGGER noop BEFORE INSERT ON t FOR EACH ROW SET @a = 1""");
        Fixtures.userWith(database, "SELECT ON DB.t");
        database.execute("DO 0" + LAST);
        assertThat(log.steps()).containsExactly(END);
    }

    @Test
    void aStatementThatMayChangeRowsPutsItsTablesInDoubt() throws Exception {
        followOnly("""
                CREATE TABLE x (n int, v text) PARTITION BY RANGE (n) (PARTITION a VALUES LESS THAN (5), PARTITION b VALUES LESS THAN (9))""");
        database.execute("INSERT INTO x VALUES (1, 'a'); UPDATE x SET n = 6");
        assertThat(log.steps()).containsExactly("x INSERT 1|a", "x BEFORE 1|a", "x UPDATE 6|a");

        database.execute("""
                ALTER TABLE x TRUNCATE PARTITION a; ALTER TABLE x EXCHANGE PARTITION a WITH TABLE bag;
                /* why */ ALTER TABLE `t` ADD INDEX (v(1)), ADD n int AS (id); RENAME TABLE bag TO gone; DROP TABLE t""");
        assertThat(log.steps())
                .containsExactlyInAnyOrder("x doubt", "x doubt", "bag doubt", "t doubt", "bag doubt", "t doubt");
    }

    @Test
    void aWriteThatIsLoggedAsAStatementPutsWhatItMayReachInDoubt() throws Exception {
        database.execute("SET binlog_format = STATEMENT; INSERT INTO t VALUES (1, 'a')");
        assertThat(log.steps()).containsExactly("t doubt");

        database.execute("""
                CREATE TABLE door (n int); CREATE TRIGGER fill AFTER INSERT ON door FOR EACH ROW INSERT INTO bag VALUES (1, 'a');
                SET binlog_format = STATEMENT; INSERT INTO door VALUES (1)""");
        assertThat(log.steps()).contains("bag doubt");
    }

    @Test
    void aChangeUnderAnotherStructureIsNotDecoded() throws Exception {
        database.execute(
                "SET sql_log_bin = 0; ALTER TABLE t MODIFY v int; SET sql_log_bin = 1; INSERT INTO t VALUES (1, 2)");
        assertThatThrownBy(log::steps).isInstanceOf(TableChangedException.class).hasMessageContaining("column v");
    }

    @Test
    void aCascadeIsNamedAtTheStartAndPutsTheChildInDoubt() throws Exception {
        database.execute("""
                CREATE TABLE top (name text, id int PRIMARY KEY);
                CREATE TABLE middle (id int PRIMARY KEY, top int, FOREIGN KEY (top) REFERENCES top (id) ON DELETE CASCADE ON UPDATE CASCADE);
                CREATE TABLE x (id int PRIMARY KEY, middle int, top int, FOREIGN KEY (middle) REFERENCES middle (id) ON DELETE SET NULL,
                  FOREIGN KEY (top) REFERENCES top (id) ON UPDATE SET NULL);
                INSERT INTO top VALUES ('a', 1), ('b', 2); INSERT INTO middle VALUES (1, 1); INSERT INTO x VALUES (1, 1, 2)""");
        TestDatabase reader =
                Fixtures.userWith(database, "SELECT ON DB.*", "REPLICATION SLAVE, REPLICATION CLIENT ON *.*");
        try (OpenLog own = OpenLog.following(reader, "x")) {
            database.execute(
                    "UPDATE top SET name = 'c'; UPDATE top SET id = 3 WHERE id = 2; DELETE FROM top WHERE id = 1");
            if (database.rows("SHOW VARIABLES LIKE 'innodb_native_foreign_keys'")
                    .contains("innodb_native_foreign_keys|OFF")) {
                assertThat(own.steps()).containsExactly("x UPDATE 1|1|\\N", "x UPDATE 1|\\N|\\N");
            } else {
                assertThat(own.warnings())
                        .singleElement()
                        .asString()
                        .startsWith("x: The binlog omits what foreign keys do");
                assertThat(own.steps()).containsExactly("x doubt", "x doubt");
            }
        }
    }
}
