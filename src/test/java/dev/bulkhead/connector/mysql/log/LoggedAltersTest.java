package dev.bulkhead.connector.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.mysql.Fixtures;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.Succession;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.OnMariaDb;
import dev.bulkhead.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a table's structure is followed through the binary log, by a user who may only read. */
class LoggedAltersTest {
    private static final String UNLOGGED = "SET sql_log_bin = 0; ";

    private final TestDatabase database = MariaDbServer.shared().database();
    private OpenLog log;
    private Structure copied;

    @BeforeEach
    void open() throws Exception {
        database.execute(
                "CREATE TABLE t (id int PRIMARY KEY, a varchar(5), b int); INSERT INTO t VALUES (1, 'one', NULL)");
        log = new OpenLog(
                Fixtures.userWith(database, "SELECT ON DB.*", "REPLICATION SLAVE, REPLICATION CLIENT ON *.*"));
        follow(log.whole("t"));
    }

    private void follow(Selection selection) throws Exception {
        log.follow(selection);
        copied = log.copy("t", RowFormat.TEXT).structure();
        log.recall("t", copied);
    }

    @AfterEach
    void close() {
        log.close();
    }

    private List<String> run(String statements) throws Exception {
        database.execute(statements);
        return log.steps();
    }

    private TableSchema present() throws Exception {
        return log.table("t").present(log.shape("t")).orElseThrow().next().schema();
    }

    @Test
    void severalChangesAreFollowedOneAfterTheOther() throws Exception {
        assertThat(run("""
                ALTER TABLE t ADD first_one int NOT NULL DEFAULT 5 FIRST; INSERT INTO t VALUES (6, 2, 'two', 2);
                /* by hand */ ALTER TABLE `t` CHANGE a label varchar(50), DROP b, ADD b text NOT NULL;
                INSERT INTO t VALUES (7, 3, 'much longer', 'b');
                ALTER TABLE t RENAME COLUMN id TO b, RENAME COLUMN b TO id, ADD INDEX (label); DELETE FROM t WHERE b = 3;
                ALTER TABLE t DROP PRIMARY KEY; DELETE FROM t WHERE b = 2;
                ALTER TABLE t ADD CONSTRAINT k PRIMARY KEY USING BTREE (label(3)); DELETE FROM t"""))
                .containsExactly(
                        "t +first_one=5",
                        "t INSERT 6|2|two|2",
                        "t +b= a>label",
                        "t INSERT 7|3|much longer|b",
                        "t b>id id>b",
                        "t DELETE \\U|3|\\U|\\U",
                        "t DELETE 6|2|two|",
                        "t DELETE \\U|\\U|one|\\U");
        assertThat(present().primaryKey()).isEqualTo(log.table("t").schema().primaryKey());
    }

    @Test
    void theDefinitionsThatFrameworksWriteAreUnderstood() throws Exception {
        assertThat(run("""
                CREATE TABLE p (id bigint unsigned PRIMARY KEY);
                ALTER TABLE t ADD c varchar(255) character set utf8mb4 not null default 'x' collate 'utf8mb4_unicode_ci' after `a`,
                  ADD d datetime(6) NULL ON UPDATE CURRENT_TIMESTAMP(6), ADD e timestamp NULL, ADD f timestamp,
                  ADD g bigint UNSIGNED NULL UNIQUE, ADD CONSTRAINT fk FOREIGN KEY (g) REFERENCES p (id),
                  ADD h dec(3,0) unsigned DEFAULT 0 NOT NULL CHECK (h >= 0), ADD i json, ADD j tinyint(1) DEFAULT '1' NOT NULL COMMENT 'j';
                ALTER TABLE t ALTER COLUMN h DROP DEFAULT, MODIFY id bigint, CHANGE i k json, /*!50100 LOCK = DEFAULT, */ FORCE;
                SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'; ALTER TABLE "t" ADD "l m" varchar(3) DEFAULT '\\n'"""))
                .containsExactly("t +c=x +d=NULL +e=NULL +f=NULL +g=NULL +h=0 +i=NULL +j=1", "t i>k", "t +l m=\\n");
        assertThat(present().columns()).isEqualTo(log.table("t").schema().columns());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE t ADD c datetime DEFAULT CURRENT_TIMESTAMP",
                "ALTER TABLE t ADD c int DEFAULT (id + 1)",
                "ALTER TABLE t ADD c int AUTO_INCREMENT UNIQUE",
                "ALTER TABLE t ADD c int AS (id + 1) STORED",
                "ALTER TABLE t ADD c timestamp NULL DEFAULT '2020-01-01 00:00:00'",
                "ALTER TABLE t MODIFY id int AUTO_INCREMENT",
                "ALTER TABLE t MODIFY b text",
                "ALTER TABLE t ADD c enum('漢') CHARSET latin1 NOT NULL",
                "SET sql_mode = ''; ALTER TABLE t MODIFY a varchar(2)",
                "SET sql_mode = ''; ALTER TABLE t MODIFY b int NOT NULL",
                "SET sql_mode = ''; ALTER TABLE t MODIFY b tinyint",
                "ALTER TABLE t CONVERT TO CHARACTER SET ascii",
                "ALTER TABLE t COMMENT 'x' ENGINE = MyISAM",
                "ALTER TABLE t DROP b PARTITION BY HASH (id)",
                "SET session_track_system_variables = ''; SET NAMES latin1; ALTER TABLE t ADD c varchar(5) DEFAULT 'é'"
            })
    void whatMayChangeValuesIsInDoubt(String statement) throws Exception {
        assertThat(run(statement)).containsExactly("t doubt");
    }

    @Test
    @OnMariaDb("an ALTER in two phases, and SET STATEMENT")
    void mariaDbsOwnWaysAreInDoubt() throws Exception {
        assertThat(run("""
                SET STATEMENT lock_wait_timeout = 9 FOR ALTER TABLE t ADD c int;
                SET STATEMENT sql_mode = '' FOR ALTER TABLE t MODIFY b int NOT NULL;
                SET binlog_alter_two_phase = 1; ALTER TABLE t RENAME COLUMN b TO c, RENAME COLUMN c TO b, FORCE""")).containsExactly("t +c=NULL", "t doubt", "t doubt", "t doubt");
    }

    @Test
    void onlySelectedColumnsAndThoseOfTheConditionMatter() throws Exception {
        database.execute("ALTER TABLE t ADD c int");
        follow(log.where("t", "b > 0", "id", "a"));
        assertThat(run("""
                ALTER TABLE t ADD d datetime DEFAULT CURRENT_TIMESTAMP FIRST, MODIFY c text;
                INSERT INTO t (id, a, b) VALUES (2, 'in', 1), (3, 'out', 0)""")).containsExactly("t INSERT 2|in");
        for (String change : List.of("RENAME COLUMN a TO e", "RENAME COLUMN b TO f")) {
            assertThat(run("ALTER TABLE t " + change)).containsExactly("t doubt");
        }
    }

    @Test
    void aUniqueIndexThatWasGoneForAWhileIsInDoubt() throws Exception {
        database.execute("ALTER TABLE t DROP PRIMARY KEY, ADD UNIQUE u (id), ADD INDEX other (b)");
        follow(log.whole("t"));
        assertThat(run("DROP INDEX other ON t; ALTER TABLE t RENAME COLUMN id TO n; DELETE FROM t; DROP INDEX u ON t"))
                .containsExactly("t id>n", "t DELETE 1|\\U|\\U", "t doubt");
    }

    @Test
    void aRowIsNotRereadFromColumnsThatHaveChangedSince() throws Exception {
        database.execute("ALTER TABLE t ADD c int");
        follow(log.whole("t"));
        try (ChangeDecoder decoder = log.decoder("t", RowFormat.TEXT)) {
            database.execute("ALTER TABLE t ADD d int FIRST");
            Batch batch = new Batch();
            decoder.fetch(List.of(List.of("1")), batch);
            assertThat(batch.rows()).isOne();
            for (String later : List.of("ALTER TABLE t RENAME COLUMN b TO c, RENAME COLUMN c TO b", "DROP TABLE t")) {
                database.execute(later);
                assertThatThrownBy(() -> decoder.fetch(List.of(List.of("1")), new Batch()))
                        .isInstanceOf(TableChangedException.class);
            }
        }
    }

    @Test
    void anAlterAfterTheSnapshotIsPartOfTheCopyAndNotRepeated() throws Exception {
        try (Source source = log.log().snapshot()) {
            SourceTable table = source.describe(List.of(log.whole("t")), 1).get(0);
            database.execute("ALTER TABLE t MODIFY a varchar(6)");
            try (TableReader reader = table.open()) {
                Structure structure = reader.structure();
                assertThat(structure.schema().require("a").nativeType()).isEqualTo("varchar(6)");
                log.recall("t", structure);
                OpenLog.Entry alter = log.read().get(0);
                assertThat(reader.seam().holds(alter.transaction())).isTrue();
                assertThatThrownBy(() -> log.turn(alter)).hasMessageContaining("just as its copy began");
            }
        }
    }

    @Test
    void theCatalogBringsWhatTheLogHasNotShown() throws Exception {
        database.execute(UNLOGGED + "ALTER TABLE t ALTER b SET DEFAULT 2");
        String shape = log.shape("t");
        database.execute(UNLOGGED + "ALTER TABLE t ALTER b SET DEFAULT 3");
        assertThat(log.table("t").present(shape)).isEmpty();
        assertThat(present().require("b").generator()).isEqualTo(new Generator.Constant("3", "DEFAULT 3"));

        database.execute(UNLOGGED + "ALTER TABLE t MODIFY b int unsigned");
        assertThatThrownBy(this::present)
                .isInstanceOf(TableChangedException.class)
                .hasMessageContaining("column b");
    }

    @Test
    void aRefusedRowBringsWhatTheSourceHasComeToAllow() throws Exception {
        database.execute("ALTER TABLE t MODIFY a varchar(5) NOT NULL");
        follow(log.whole("t"));
        assertThat(log.table("t").loosened()).isEmpty();

        database.execute(UNLOGGED + "ALTER TABLE t MODIFY a varchar(9)");
        Column loosened =
                log.table("t").loosened().orElseThrow().next().schema().require("a");
        assertThat(loosened.nativeType() + " " + loosened.nullability()).isEqualTo("varchar(9) NULLABLE");
    }

    @Test
    void neitherRowsNorCountersNorIndexesChangeTheShape() throws Exception {
        database.execute("ALTER TABLE t MODIFY id int AUTO_INCREMENT");
        String shape = log.shape("t");
        database.execute("INSERT INTO t (a) VALUES ('x'); ALTER TABLE t ADD UNIQUE (a), AUTO_INCREMENT = 50, FORCE");
        assertThat(log.shape("t")).isEqualTo(shape);
    }

    @Test
    void aRenamedJsonColumnStaysOne() throws Exception {
        assertThat(run("ALTER TABLE t ADD c json; ALTER TABLE t RENAME COLUMN c TO d"))
                .containsExactly("t +c=NULL", "t c>d");
        assertThat(present().require("d").nativeType()).isEqualTo("json");
    }

    @Test
    void aColumnIsRelatedToOneWhoseNameDiffersOnlyInCase() throws Exception {
        database.execute("ALTER TABLE t CHANGE a A text, CHANGE b c int");
        Succession related =
                log.log().relate(copied, log.copy("t", RowFormat.TEXT).structure());
        assertThat(related.renamed()).isEqualTo(Map.of("a", "A"));
        assertThat(related.added()).containsOnlyKeys("c");
    }

    @Test
    void aRenamedTableIsFoundByWayOfNamesThatAreNotFollowed() throws Exception {
        Map<TablePath, Structure> gone = Map.of(log.path("t"), copied);
        assertThat(run("RENAME TABLE t TO u, u TO v; ALTER TABLE v ADD c int, RENAME AS w"))
                .containsExactly("t doubt");
        assertThat(log.log().successors(gone)).isEqualTo(Map.of(log.path("t"), log.path("w")));

        run("DROP TABLE w; CREATE TABLE w (n int)");
        assertThat(log.log().successors(gone)).isEmpty();
    }

    @Test
    void aSwappedTableIsInDoubtAndHasNoSuccessor() throws Exception {
        assertThat(run("CREATE TABLE _t_gho LIKE t; ALTER TABLE _t_gho ADD c int; ALTER TABLE t RENAME _t_del"))
                .containsExactly("t doubt");
        assertThat(log.log().successors(Map.of(log.path("t"), copied))).isEmpty();
        assertThat(run("RENAME TABLE _t_gho TO t")).containsExactly("t doubt");
    }

    @Test
    void globsPassOverTheWorkTablesOfOnlineSchemaChanges() throws Exception {
        database.execute(Stream.of("_t_gho", "_t_ghc", "__t_new", "_t_20240101120000_del", "_other_new")
                .map(name -> "CREATE TABLE " + name + " LIKE t")
                .collect(Collectors.joining("; ")));
        assertThat(log.log().list())
                .filteredOn(table -> table.path().schema().equals(database.name()) && !table.byNameOnly())
                .extracting(table -> table.path().table())
                .containsExactlyInAnyOrder("t", "_other_new");
    }
}
