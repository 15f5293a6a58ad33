package dev.bulkhead.connector.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.mysql.RandomValues;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.OnMariaDb;
import dev.bulkhead.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A value is the same whether it comes by copy or by log. */
class LoggedValuesTest {

    private final TestDatabase database = MariaDbServer.shared().database();
    private final RandomValues values = new RandomValues(Long.getLong("seed", 4));

    @Test
    void numbers() throws Exception {
        assertSameAsCopied(values.numbers(), 400);
    }

    @Test
    void times() throws Exception {
        assertSameAsCopied(values.times(), 200);
    }

    @Test
    void strings() throws Exception {
        assertSameAsCopied(values.strings(), 200);
    }

    @Test
    void everyCharacterSet() throws Exception {
        assertSameAsCopied(
                values.characterSets(database.rows("SELECT character_set_name FROM information_schema.character_sets")),
                30);
    }

    @Test
    void theTypesOfThisServerAlone() throws Exception {
        assertSameAsCopied(MariaDbServer.isMySql() ? values.ofMySql() : values.ofMariaDb(), 300);
    }

    @Test
    @OnMariaDb("the old format of times")
    void timesInTheOldFormat() throws Exception {
        database.execute("SET GLOBAL mysql56_temporal_format = 0");
        try {
            Map<String, Supplier<String>> types = values.times();
            types.keySet().removeIf(type -> !type.contains("(0)"));
            assertSameAsCopied(types, 100);
        } finally {
            database.execute("SET GLOBAL mysql56_temporal_format = 1");
        }
    }

    @Test
    void aValueThatACopyWouldRefuseIsRereadSoThatAFixAtTheSourceHeals() throws Exception {
        database.execute(
                "CREATE TABLE t (id int PRIMARY KEY, day date, word varchar(5) CHARSET cp1250, mood enum('😀'))");
        try (OpenLog log = OpenLog.following(database, "t")) {
            database.execute("""
                    SET sql_mode = 'ALLOW_INVALID_DATES';
                    INSERT INTO t VALUES (1, '2023-02-30', NULL, NULL), (2, NULL, x'81', NULL), (3, NULL, NULL, 1)""");
            assertThat(log.steps())
                    .containsExactly("t REREAD 1|\\U|\\U|\\U", "t REREAD 2|\\U|\\U|\\U", "t REREAD 3|\\U|\\U|\\U");
            ChangeDecoder decoder = log.decoder("t", RowFormat.TEXT);
            assertThatThrownBy(() -> decoder.fetch(List.of(List.of("1")), new Batch()))
                    .hasMessageContaining("no day of the calendar");
            Batch rows = new Batch();
            decoder.fetch(List.of(List.of("3"), List.of("4")), rows);
            assertThat(new String(rows.bytes(), 0, rows.length(), UTF_8)).isEqualTo("3\t\\N\t\\N\t😀\n");
        }
    }

    /** The table has no key, so that no row can be reread instead. */
    private void assertSameAsCopied(Map<String, Supplier<String>> types, int rows) throws Exception {
        List<String> names = List.copyOf(types.keySet());
        database.execute(IntStream.range(0, names.size())
                .mapToObj(at -> "c" + at + " " + names.get(at))
                .collect(joining(", ", "CREATE TABLE t (", ")")));
        try (OpenLog log = OpenLog.following(database, "t")) {
            database.execute(IntStream.range(0, rows)
                    .mapToObj(row -> types.values().stream()
                            .map(value ->
                                    values.oneOf("", "", "", "", "", "NULL").isEmpty() ? value.get() : "NULL")
                            .collect(joining(", ", "(", ")")))
                    .collect(joining(", ", "SET sql_mode = ''; INSERT INTO t VALUES ", "")));
            List<OpenLog.Entry> entries = log.read();
            for (RowFormat format : List.of(RowFormat.TEXT, Syntax.OWN_FORMAT)) {
                List<String> copied = log.copy("t", format).rows();
                List<String> logged = log.decode("t", entries, format);
                assertThat(logged).hasSize(rows).hasSameSizeAs(copied);
                List<String> differences = new ArrayList<>();
                for (int row = 0; row < rows; row++) {
                    String[] expected = copied.get(row).split("\\|", -1);
                    String[] actual =
                            logged.get(row).substring("INSERT ".length()).split("\\|", -1);
                    for (int at = 0; at < expected.length; at++) {
                        if (!expected[at].equals(actual[at])) {
                            differences.add(names.get(at) + ": " + actual[at] + " instead of " + expected[at]);
                        }
                    }
                }
                assertThat(differences).isEmpty();
            }
        }
    }
}
