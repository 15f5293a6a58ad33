package dev.bulkhead.connector.mysql.catalog;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.mysql.Fixtures;
import dev.bulkhead.connector.mysql.OpenSource;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.OnMariaDb;
import dev.bulkhead.testing.TestDatabase;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest {
    private final TestDatabase database = MariaDbServer.shared().database();

    private TableSchema schemaOf(String table) throws Exception {
        try (OpenSource source = new OpenSource(database, 1, table);
                TableReader reader = source.open(table)) {
            return reader.schema();
        }
    }

    @Test
    void tablesThatDifferOnlyByCaseStayApart() throws Exception {
        database.execute("CREATE TABLE item (a int); CREATE TABLE Item (b int PRIMARY KEY)");
        assertThat(schemaOf("item").columnNames()).containsExactly("a");
        assertThat(schemaOf("item").key()).isEmpty();
        assertThat(schemaOf("Item").key()).containsExactly("b");
    }

    @Test
    void viewsAreCopiedOnlyByNameAndBulkheadsOwnTablesNever() throws Exception {
        database.execute("""
                CREATE TABLE t (a int); CREATE TABLE _bulkhead_x (a int); CREATE VIEW v AS SELECT a FROM t;
                CREATE PROCEDURE p() SELECT 1;
                CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.a = 1""");
        try (OpenSource source = new OpenSource(database, 1, "t")) {
            assertThat(source.source().list())
                    .filteredOn(listed -> listed.path().schema().equals(database.name()))
                    .extracting(listed -> listed.path().table() + ":" + listed.byNameOnly())
                    .containsExactly("t:false", "v:true");
            assertThat(source.source().leftBehind(List.of(new TablePath(database.name(), "t"))))
                    .map(line -> line.replace(database.name() + ".", ""))
                    .containsExactly("procedure p", "trigger g", "view v");
        }
    }

    @Test
    void aUserWhoMayOnlyReadIsToldThatTriggersMayBeHidden() throws Exception {
        database.execute("CREATE TABLE t (a int); CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.a = 1");
        try (OpenSource source = new OpenSource(Fixtures.userWith(database, "SELECT ON DB.*"), 1, "t")) {
            assertThat(source.source().leftBehind(List.of(new TablePath(database.name(), "t"))))
                    .containsExactly("whatever triggers and routines of " + database.name() + " this user may not see");
        }
    }

    @Test
    void aUserWhoMayOnlyReadGetsTheActionsOfForeignKeys() throws Exception {
        database.execute("""
                CREATE TABLE p (id int PRIMARY KEY);
                CREATE TABLE t (a int, b int, c int,
                    CONSTRAINT `a``k` FOREIGN KEY (a) REFERENCES p (id) ON DELETE CASCADE,
                    CONSTRAINT b FOREIGN KEY (b) REFERENCES p (id) ON DELETE SET NULL ON UPDATE CASCADE,
                    CONSTRAINT c FOREIGN KEY (c) REFERENCES p (id))""");
        try (OpenSource source = new OpenSource(Fixtures.userWith(database, "SELECT ON DB.*"), 1, "t");
                TableReader reader = source.open("t")) {
            assertThat(reader.schema().foreignKeys())
                    .extracting(key -> key.name() + "|" + key.onDelete() + "|" + key.onUpdate())
                    .containsExactlyInAnyOrder("a`k|CASCADE|NO ACTION", "b|SET NULL|CASCADE", "c|NO ACTION|NO ACTION");
        }
    }

    @Test
    @OnMariaDb("sequences")
    void aSequenceIsCopiedOnlyByName() throws Exception {
        database.execute("CREATE TABLE t (a int); CREATE SEQUENCE s");
        try (OpenSource source = new OpenSource(database, 1, "t")) {
            assertThat(source.source().list())
                    .filteredOn(listed -> listed.path().equals(new TablePath(database.name(), "s")))
                    .singleElement()
                    .matches(listed -> listed.byNameOnly());
            assertThat(source.source().leftBehind(List.of(new TablePath(database.name(), "t"))))
                    .containsExactly("sequence " + database.name() + ".s");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "INVISIBLE"})
    void aTableWithHiddenColumnsIsNotCopiedNarrower(String visibility) throws Exception {
        database.execute("CREATE TABLE t (a int, b int " + visibility + ")");
        try (OpenSource source = new OpenSource(Fixtures.userWith(database, "SELECT (a) ON DB.t"), 1, "t")) {
            assertThatThrownBy(() -> source.open("t")).hasMessageContaining("not the whole table");
        }
    }

    @Test
    void invisibleColumnsAreRead() throws Exception {
        assertOnlyTheLatestRowIsRead("");
        assertThat(schemaOf("t").omissions()).hasSize(1);
    }

    @Test
    @OnMariaDb("system versioning")
    void historyIsNotRead() throws Exception {
        assertOnlyTheLatestRowIsRead("WITH SYSTEM VERSIONING");
        assertThat(schemaOf("t").omissions()).hasSize(2);
    }

    private void assertOnlyTheLatestRowIsRead(String options) throws Exception {
        database.execute("CREATE TABLE t (a int PRIMARY KEY, b int INVISIBLE) " + options
                + "; INSERT INTO t (a, b) VALUES (1, 2); UPDATE t SET b = 3");
        try (OpenSource source = new OpenSource(database, 1, "t")) {
            assertThat(source.rows("t")).containsExactly("1|3");
        }
    }

    @Test
    void constantDefaultsAreSpelledForAnySink() throws Exception {
        database.execute("""
                SET sql_mode = '';
                CREATE TABLE t (a varchar(9) DEFAULT 'NULL', b varchar(9) DEFAULT 'o''\\\\', c bit(4) DEFAULT 2,
                  d decimal(4,1) DEFAULT -1.5, e timestamp NULL DEFAULT '2020-01-02 03:04:05', f varbinary(2) DEFAULT 'A',
                  g date DEFAULT '0000-00-00', h datetime(3) DEFAULT NOW(3), i int DEFAULT (1 + c), j int)""");
        assertThat(schemaOf("t").columns())
                .extracting(Column::generator)
                .map(generator -> generator instanceof Generator.Constant constant
                        ? constant.text()
                        : generator == null ? "none" : generator.getClass().getSimpleName())
                .containsExactly(
                        "NULL",
                        "o'\\",
                        "0010",
                        "-1.5",
                        "2020-01-02 03:04:05+00",
                        "\\x41",
                        "Expression",
                        "Now",
                        "Expression",
                        "none");
    }

    @Test
    void anExpressionOfMySqlsCatalogKeepsItsBytes() {
        assertThat(StoredExpression.toSql("concat(`Ã¶`,_utf8mb4\\'Ã¼\\\\\\'\\',_latin1\\'ü\\',_latin1\\'u\\')"))
                .isEqualTo("concat(`ö`,_utf8mb4'ü\\'',_latin1 x'fc',_latin1'u')");
    }

    @Test
    void anyLabelSurvivesBeingQuotedAndParsed() {
        Random random = new Random(11);
        String alphabet = "a',\\()\0\n% é";
        for (int round = 0; round < 500; round++) {
            List<String> labels = Stream.generate(() -> random.ints(random.nextInt(6), 0, alphabet.length())
                            .mapToObj(at -> alphabet.substring(at, at + 1))
                            .collect(joining()))
                    .limit(1 + random.nextInt(4))
                    .toList();
            String type = labels.stream().map(Syntax::literal).collect(joining(",", "enum(", ")"));
            assertThat(NativeType.parse(type).labels()).isEqualTo(labels);
        }
    }
}
