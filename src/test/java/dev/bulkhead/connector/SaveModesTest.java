package dev.bulkhead.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What happens to targets that are already there, on every sink. */
class SaveModesTest {
    private static final String KEYED = " (id INTEGER PRIMARY KEY, v VARCHAR(9));";
    private static final String KEYLESS = " (id INTEGER, v VARCHAR(9));";
    private static final List<String> OLD = List.of("1|old", "3|old");
    private static final List<String> NEW = List.of("1|new", "2|new");

    @ParameterizedTest
    @MethodSource("dev.bulkhead.connector.Product#pairings")
    void eachModeDoesWhatItSays(Product from, Product to) {
        List<String> keyed = List.of("upserted", "mirrored", "recreated", "guarded", "custom", "ignored");
        List<String> keyless = List.of("doubled", "appended", "replaced");
        Site source = from.site()
                .run(tables(keyed, KEYED, "(1, 'new'), (2, 'new')")
                        + tables(keyless, KEYLESS, "(1, 'new'), (2, 'new')")
                        + tables(List.of("vacant", "absent", "unignored", "shaded", "lacking"), KEYED, "(1, 'new')"));
        Site sink = to.site()
                .run(tables(keyed, KEYED, "(1, 'old'), (3, 'old')")
                        + tables(keyless, KEYLESS, "(1, 'old'), (3, 'old')")
                        + "ALTER TABLE recreated ADD COLUMN extra INTEGER; CREATE TABLE vacant" + KEYED
                        + "CREATE TABLE lacking (id INTEGER); CREATE VIEW shaded AS SELECT * FROM mirrored");

        Copy copy = Copy.of(source, sink, """
                sink.custom_sql: DELETE FROM ${table} WHERE %s = 3
                source.tables:
                  - upserted
                  - doubled
                  - shaded
                  - lacking
                  - {name: appended, sink.data_save_mode: APPEND_DATA}
                  - {name: mirrored, sink.data_save_mode: DROP_DATA}
                  - {name: replaced, sink.data_save_mode: DROP_DATA}
                  - {name: guarded, sink.data_save_mode: ERROR_WHEN_DATA_EXISTS}
                  - {name: vacant, sink.data_save_mode: ERROR_WHEN_DATA_EXISTS}
                  - {name: custom, sink.data_save_mode: CUSTOM_PROCESSING}
                  - {name: recreated, sink.schema_save_mode: RECREATE_SCHEMA}
                  - {name: absent, sink.schema_save_mode: ERROR_WHEN_SCHEMA_NOT_EXIST}
                  - {name: ignored, sink.schema_save_mode: IGNORE}
                  - {name: unignored, sink.schema_save_mode: IGNORE}
                """.formatted(to.quote("id")));

        assertThat(copy.failed())
                .containsOnly(
                        Map.entry("doubled", Phase.SAVE_MODE),
                        Map.entry("guarded", Phase.SAVE_MODE),
                        Map.entry("absent", Phase.SAVE_MODE),
                        Map.entry("unignored", Phase.SAVE_MODE),
                        Map.entry("shaded", Phase.SAVE_MODE),
                        Map.entry("lacking", Phase.SINK_INIT));
        assertThat(Stream.of("upserted", "ignored").map(sink::all)).containsOnly(List.of("1|new", "2|new", "3|old"));
        assertThat(Stream.of("mirrored", "shaded", "replaced", "recreated", "custom")
                        .map(sink::all))
                .containsOnly(NEW);
        assertThat(Stream.of("doubled", "guarded").map(sink::all)).containsOnly(OLD);
        assertThat(sink.all("appended")).containsExactlyInAnyOrder("1|old", "3|old", "1|new", "2|new");
        assertThat(sink.all("vacant")).containsExactly("1|new");
        assertThat(sink.tables()).noneMatch(table -> table.startsWith("_bulkhead"));
    }

    @ParameterizedTest
    @EnumSource(Product.class)
    void oldRowsSurviveAFailedReplacementWhateverItsSize(Product to) {
        StringBuilder sources = new StringBuilder();
        StringBuilder entries = new StringBuilder("source.chunk_size: 64kB\nsource.tables:\n");
        List<String> tables = new ArrayList<>();
        for (String mode : List.of("drop", "recreate")) {
            for (int rows : List.of(10, 6000)) {
                for (String outcome : List.of("good", "bad")) {
                    String table = outcome + "_" + mode + "_" + rows;
                    tables.add(table);
                    sources.append(
                            "CREATE TABLE %1$s (id integer PRIMARY KEY, v text); INSERT INTO %1$s SELECT n, CASE n WHEN %3$s THEN 'far too long' ELSE 'new' END FROM generate_series(1, %2$s) n; ANALYZE %1$s;"
                                    .formatted(table, rows, outcome.equals("bad") ? rows : 0));
                    entries.append("  - {name: " + table + ", column_types: {v: VARCHAR(9)}, "
                            + (mode.equals("drop")
                                    ? "sink.data_save_mode: DROP_DATA}\n"
                                    : "sink.schema_save_mode: RECREATE_SCHEMA}\n"));
                }
            }
        }
        Site source = Product.POSTGRES.site();
        source.database().execute(sources.toString());
        Site sink = to.site().run(tables(tables, KEYED, "(1, 'old'), (3, 'old')"));

        Copy copy = Copy.of(source, sink, entries.toString());

        for (String table : tables) {
            if (table.startsWith("bad")) {
                assertThat(copy.message(table)).as(table).contains("far too long");
                assertThat(sink.all(table)).as(table).isEqualTo(OLD);
            } else {
                assertThat(sink.all(table)).as(table).isEqualTo(source.all(table));
            }
        }
        assertThat(copy.report().failures()).hasSize(4).noneMatch(TableFailure::partial);
        assertThat(sink.tables()).containsExactlyInAnyOrderElementsOf(tables);
    }

    @ParameterizedTest
    @EnumSource(Product.class)
    void targetsLoadInSpiteOfACycleOfForeignKeysAndKeepThem(Product to) {
        String tables = """
                CREATE TABLE hens (id INTEGER PRIMARY KEY, egg INTEGER, mother INTEGER);
                CREATE TABLE eggs (id INTEGER PRIMARY KEY, hen INTEGER);
                """;
        String keys = """
                ALTER TABLE hens ADD CONSTRAINT hatched FOREIGN KEY (egg) REFERENCES eggs (id) ON DELETE CASCADE;
                ALTER TABLE hens ADD CONSTRAINT raised FOREIGN KEY (mother) REFERENCES hens (id);
                ALTER TABLE eggs ADD CONSTRAINT laid FOREIGN KEY (hen) REFERENCES hens (id) ON DELETE CASCADE;
                """;
        Site source = Product.H2
                .site()
                .run(tables + "INSERT INTO hens VALUES (1, 1, 2), (2, 1, NULL); INSERT INTO eggs VALUES (1, 2);"
                        + keys);
        Site sink = to.site()
                .run(
                        tables + keys
                                + "CREATE TABLE coops (hen INTEGER, CONSTRAINT houses FOREIGN KEY (hen) REFERENCES hens (id) ON DELETE CASCADE)");

        Copy.of(source, sink).succeeded();
        sink.run("INSERT INTO coops VALUES (1)");

        for (String mode : List.of("sink.data_save_mode: DROP_DATA", "sink.schema_save_mode: RECREATE_SCHEMA")) {
            Copy.of(source, sink, mode).succeeded();
            assertThat(sink.all("hens")).as(mode).isEqualTo(source.all("hens"));
            assertThat(sink.all("coops")).as(mode).containsExactly("1");
            assertThat(Stream.of("hens", "eggs", "coops").flatMap(table -> sink.foreignKeys(table).stream()))
                    .as(mode)
                    .containsExactlyInAnyOrder("hatched", "raised", "laid", "houses");
            assertThat(sink.forbids("INSERT INTO eggs VALUES (9, 9)")).isTrue();
            assertThat(sink.tables()).containsExactlyInAnyOrder("hens", "eggs", "coops");
        }
    }

    @ParameterizedTest
    @EnumSource(Product.class)
    void anExistingCounterMovesPastTheLoadedRows(Product to) {
        Site source = Product.H2.site().run(tables(List.of("t"), KEYED, "(41, 'new')"));
        Site sink = to.site().run("CREATE TABLE t (id INTEGER COUNTER PRIMARY KEY, v VARCHAR(9))");

        Copy.of(source, sink).succeeded();

        assertThat(sink.run("INSERT INTO t (v) VALUES ('next')").rows("SELECT v FROM t WHERE id > 41"))
                .containsExactly("next");
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, VARCHAR(9)", "H2, VARCHAR_IGNORECASE(9)", "GENERIC, VARCHAR(9) COLLATE SQL_TEXT_UCC"})
    void aKeyThatTheTargetWouldMergeWithAnotherIsRefused(Product to, String caseBlind) {
        Site source = Product.H2
                .site()
                .run("CREATE TABLE t (k VARCHAR(9) PRIMARY KEY, v INTEGER); INSERT INTO t VALUES ('A', 2)");
        Site sink = to.site()
                .run("CREATE TABLE t (k " + caseBlind + " PRIMARY KEY, v INTEGER); INSERT INTO t VALUES ('a', 1)");

        assertThat(Copy.of(source, sink).message("t")).contains("for the same as");
        assertThat(sink.all("t")).containsExactly("a|1");
    }

    private static String tables(List<String> names, String columns, String rows) {
        return names.stream()
                .map(name -> "CREATE TABLE " + name + columns + "INSERT INTO " + name + " VALUES " + rows + ";")
                .collect(joining());
    }
}
