package dev.bulkhead.connector.mysql.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Succession;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.TestDatabase;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever ALTER is followed without doubt gives the catalog's definition, and the rows that a copy then has. */
class RandomAltersTest {
    /** Types that can become each other, and after the bar their defaults. */
    private static final List<String> FAMILIES = List.of(
            "tinyint;bool;tinyint(1) unsigned;smallint(3);int;integer unsigned;mediumint zerofill;bigint;bigint(7) unsigned"
                    + ";decimal(22,2)|0;1;TRUE;'7';-3;+4;1.5;1e2;0x10;(1 + 1)",
            "decimal;numeric(5,2);dec(9,4) unsigned;decimal(7);float;double precision;real;float(30);double(8,2)"
                    + "|1.5;-.25;'2.50';1.005;3;1.5e-3;0.1",
            "char;char(6);varchar(6);character varying(40);varchar(300) CHARSET latin1;varchar(9) BINARY;tinytext;text"
                    + ";varchar(9) CHARACTER SET utf8 COLLATE utf8_bin;mediumtext COLLATE 'utf8mb4_unicode_ci'"
                    + "|'';'a';'é ';'it''s';\"q\\\"\\\\\";'a\\nb';'5%\\_';12;_utf8mb4'x';N'n';'a' 'b';'😀';'?'",
            "enum('a','b');enum('a','b','c''d ');enum('z','b','a');set('a','b');set('a','x','b');set('b','a');varchar(12)"
                    + "|'a';'b';'B';2;'a,b';'b,a';''",
            "binary(3);varbinary(3);varbinary(300);blob;longblob|'ab';x'00ff';0x01;''",
            "bit;bit(5);bit(12)|b'1';0b101;3;0",
            "date;datetime;datetime(3);timestamp;timestamp(6)|'2020-02-29';'2020-02-29 10:00:01';'2020-02-29 10:00:01.25'"
                    + ";20200229;CURRENT_TIMESTAMP;now(3);'0000-00-00'",
            "time;time(2);year|'10:00:01';'100:00:01.5';2001;'1999';5;0",
            "json;longtext|NULL;'[1,2]'");

    private static final List<String> NAMES =
            List.of("a", "b", "c", "value", "date", "first", "comment", "`order`", "`x ``y`", "é", "A", "n", "x", "e1");

    private final Random random = new Random(Long.getLong("seed", 5));
    private final TestDatabase database = MariaDbServer.shared().database();
    private final Map<String, String> families = new HashMap<>();

    @Test
    void randomAlters() throws Exception {
        int rounds = Integer.getInteger("rounds", 30);
        int followed = 0;
        database.execute(
                "CREATE TABLE t (id int PRIMARY KEY, a varchar(5), b int); INSERT INTO t VALUES (1, 'a ', NULL); CREATE TABLE tick (n int)");
        try (OpenLog log = OpenLog.following(database, "t", "tick")) {
            OpenLog.Copied before = log.copy("t", RowFormat.TEXT);
            log.recall("t", before.structure());
            for (int round = 0; round < rounds; round++) {
                String statement = alter(before.structure().schema());
                // The reader would otherwise wait for a heartbeat after a statement that is not handed over.
                database.execute("INSERT INTO tick VALUES (1)");
                List<OpenLog.Entry> entries = log.read().stream()
                        .filter(entry -> entry.table().equals("t"))
                        .toList();
                OpenLog.Copied after = log.copy("t", RowFormat.TEXT);
                try {
                    for (OpenLog.Entry entry : entries) {
                        assertSame(statement, before, log.turn(entry), after);
                        followed++;
                    }
                } catch (TableChangedException doubt) {
                    log.recall("t", after.structure());
                }
                ChangeLog.Coverage.Logged now = (ChangeLog.Coverage.Logged)
                        log.log().publish(List.of(log.whole("t"))).get(log.path("t"));
                assertThat(log.table("t").present(now.shape())).as(statement).isPresent();
                before = insertRow(log, round, statement);
            }
        }
        assertThat(followed).isGreaterThan(rounds / 2);
    }

    private OpenLog.Copied insertRow(OpenLog log, int round, String statement) throws Exception {
        database.execute(
                "SET sql_mode = '' /*M! , check_constraint_checks = 0 */; DELETE FROM t WHERE id < %d; REPLACE t (id) VALUES (%d)"
                        .formatted(round - 2, round + 2));
        List<String> steps = log.steps();
        OpenLog.Copied copied = log.copy("t", RowFormat.TEXT);
        assertThat(copied.rows())
                .as(statement)
                .contains(steps.get(steps.size() - 1).replaceFirst("t \\w+ ", ""));
        return copied;
    }

    private static void assertSame(
            String statement, OpenLog.Copied before, Succession succession, OpenLog.Copied after) {
        TableSchema actual = after.structure().schema();
        TableSchema told = succession.next().schema();
        assertThat(told.columns().stream().map(RandomAltersTest::definition))
                .as(statement)
                .containsExactlyElementsOf(actual.columns().stream()
                        .map(RandomAltersTest::definition)
                        .toList());
        assertThat(told.primaryKey()).as(statement).isEqualTo(actual.primaryKey());
        for (String name : succession.added().keySet()) {
            if (actual.require(name).generator() instanceof Generator.Constant constant) {
                assertThat(told.require(name).generator())
                        .as(statement)
                        .isInstanceOfSatisfying(
                                Generator.Constant.class,
                                own -> assertThat(plain(own.text()))
                                        .as(statement)
                                        .isEqualTo(plain(constant.text())));
            }
        }
        List<String> former = before.structure().schema().columnNames();
        Map<String, String> origins = new HashMap<>();
        succession.renamed().forEach((from, to) -> origins.put(to, from));
        List<List<String>> expected = new ArrayList<>();
        for (String row : before.rows()) {
            List<String> values = values(row);
            expected.add(told.columnNames().stream()
                    .map(name -> succession.added().containsKey(name)
                            ? succession
                                    .added()
                                    .get(name)
                                    .map(fill ->
                                            plain(fill.replace("\\", "\\\\").replace("\n", "\\n")))
                                    .orElse("\\N")
                            : values.get(former.indexOf(origins.getOrDefault(name, name))))
                    .toList());
        }
        assertThat(after.rows().stream().map(RandomAltersTest::values))
                .as(statement)
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    private static String definition(Column column) {
        return column.name() + " " + column.nativeType() + " " + column.collation() + " " + column.nullability();
    }

    private static List<String> values(String row) {
        return Stream.of(row.split("\\|", -1)).map(RandomAltersTest::plain).toList();
    }

    /** More decimal places leave a value the same. */
    private static String plain(String value) {
        return value.matches("-?\\d+(\\.\\d+)?(E-?\\d+)?")
                ? new BigDecimal(value).stripTrailingZeros().toPlainString()
                : value.replaceFirst("(:\\d\\d)\\.?(\\d*?)0*(\\+00)?$", "$1.$2$3");
    }

    /** Tries until the server takes one. */
    private String alter(TableSchema table) {
        while (true) {
            String statement = pick(List.of("", "", "SET sql_mode = ''; "))
                    + Stream.generate(() -> clause(table))
                            .limit(1 + random.nextInt(3))
                            .collect(joining(", ", "ALTER TABLE t ", ""));
            try {
                database.execute(statement);
                return statement;
            } catch (IllegalStateException refused) {
                assertThat(refused).hasMessageNotContaining("onnection");
            }
        }
    }

    private String clause(TableSchema table) {
        List<Column> others = table.columns().stream()
                .filter(column -> !column.name().equals("id"))
                .toList();
        String old = others.isEmpty() ? "a" : Syntax.NAMES.quote(pick(others).name());
        String name = pick(NAMES);
        String column = pick(List.of("", "COLUMN "));
        String perhaps = MariaDbServer.isMySql() || random.nextInt(6) > 0 ? "" : "IF EXISTS ";
        String place = pick(List.of("", "", "", " FIRST", " AFTER id", " AFTER " + old, " AFTER " + pick(NAMES)));
        String family = families.getOrDefault(old, pick(FAMILIES));
        return switch (others.size() > 7 ? 4 : random.nextInt(13)) {
            case 0, 1, 2 ->
                "ADD " + column + perhaps.replace("IF", "IF NOT") + name + definition(name, pick(FAMILIES)) + place;
            case 3 -> "ADD (" + name + definition(name, pick(FAMILIES)) + ", z" + random.nextInt(9) + " int)";
            case 4 -> "DROP " + column + perhaps + pick(List.of(old, old, name));
            case 5, 6 -> "MODIFY " + column + perhaps + old + definition(old, family) + place;
            case 7 -> "CHANGE " + column + perhaps + old + " " + name + definition(name, family) + place;
            case 8 -> "RENAME COLUMN " + old + " TO " + name;
            case 9 -> "ALTER " + column + old + pick(List.of(" DROP DEFAULT", " SET DEFAULT " + part(family, 1)));
            case 10 ->
                pick(List.of(
                        "DROP PRIMARY KEY",
                        "ADD PRIMARY KEY (ID)",
                        "DROP PRIMARY KEY, ADD PRIMARY KEY (id DESC, " + old + ")"));
            case 11 ->
                pick(List.of(
                        "CHARSET latin1",
                        "DEFAULT CHARACTER SET = utf8mb4 COLLATE = utf8mb4_bin",
                        "COMMENT 'x' CHARSET utf8"));
            default -> pick(List.of("FORCE", "ENGINE = InnoDB", "ALGORITHM = COPY", "COMMENT 'DROP a'"));
        };
    }

    private String definition(String name, String family) {
        families.put(name.startsWith("`") ? name : Syntax.NAMES.quote(name), family);
        return " " + part(family, 0) + pick(List.of("", " NULL", " NOT NULL"))
                + pick(List.of("", " DEFAULT " + part(family, 1))) + pick(List.of("", "", " COMMENT 'FIRST'"));
    }

    private String part(String family, int place) {
        return pick(List.of(family.split("\\|", -1)[place].split(";", -1)));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
