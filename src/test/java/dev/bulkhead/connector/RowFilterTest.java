package dev.bulkhead.connector;

import static dev.bulkhead.connector.OpenTables.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.RowFilter;
import dev.bulkhead.plugin.RowFilter.Above;
import dev.bulkhead.plugin.RowFilter.Below;
import dev.bulkhead.plugin.RowFilter.Either;
import dev.bulkhead.plugin.RowFilter.IsNull;
import dev.bulkhead.plugin.RowFilter.KeyIn;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.TableReader;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RowFilterTest {
    private static final List<String> V = List.of("v");
    private static final List<String> PAIR = List.of("a", "b");
    private static final String PAIRS = """
            CREATE TABLE t (id INTEGER, a INTEGER, b VARCHAR(9), v INTEGER, PRIMARY KEY (a, b));
            INSERT INTO t VALUES (1, 1, 'x', 10), (2, 1, 'y', NULL), (3, 2, 'x', 30), (4, 2, 'y', 40), (5, 3, 'x', 50)
            """;

    @ParameterizedTest
    @EnumSource
    void everyValueThatCanBeAKeyFindsItsRowAsItWasRead(Product product) throws Exception {
        List<Sample> samples = Samples.of(product).stream()
                .filter(sample ->
                        !sample.type().matches("jsonb?|xml|point|clob|blob|java_object|geometry|varchar array"))
                .filter(sample -> !sample.refusers().contains(product))
                .toList();
        Site site = TypesTest.filled(product, samples);
        String[] names =
                IntStream.range(0, samples.size()).mapToObj(at -> "t" + at).toArray(String[]::new);
        SoftAssertions softly = new SoftAssertions();
        try (OpenTables tables = new OpenTables(site, names)) {
            for (int at = 0; at < names.length; at++) {
                int table = at;
                softly.assertThatCode(() -> findsItsRow(tables, table))
                        .as("%s", samples.get(at))
                        .doesNotThrowAnyException();
            }
        }
        softly.assertAll();
    }

    private static void findsItsRow(OpenTables tables, int table) throws Exception {
        try (TableReader reader = tables.open(table)) {
            List<String> value = values(reader, "v", new KeyIn(List.of("id"), List.of(List.of("7"))));
            assertThat(values(reader, "id", new KeyIn(V, List.of(value)))).containsExactly("7");
            assertThat(values(reader, "id", new Above(V, value, true))).containsExactly("7");
            assertThat(values(reader, "id", new Below(V, value, true))).containsExactly("7");
            assertThat(values(reader, "id", new Either(new Above(V, value, false), new Below(V, value, false))))
                    .isEmpty();
            assertThat(values(reader, "id", new IsNull("v"))).containsExactly("8");
            Kind kind = reader.schema().require("v").type().kind();
            if (kind.isInteger() || kind == Kind.DECIMAL || kind.isDated()) {
                assertThat(reader.highest("v", Chunk.WHOLE)).contains(value.get(0));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void severalColumnsAreComparedInTheirOrder(Product product) throws Exception {
        try (OpenTables tables = new OpenTables(product.site().run(PAIRS), "t");
                TableReader reader = tables.open(0)) {
            List<String> third = List.of("2", "x");
            assertThat(values(reader, "id", new Above(PAIR, third, false))).containsExactlyInAnyOrder("4", "5");
            assertThat(values(reader, "id", new Below(PAIR, third, false))).containsExactlyInAnyOrder("1", "2");
            Chunk from = reader.narrow(Chunk.WHOLE, new Above(PAIR, List.of("1", "y"), true));
            assertThat(values(reader, "id", reader.narrow(from, new Below(PAIR, third, true))))
                    .containsExactlyInAnyOrder("2", "3");
            List<List<String>> keys = IntStream.range(0, KeyIn.MOST_KEYS)
                    .mapToObj(at -> List.of(Integer.toString(at), at == 1 ? "y" : "x"))
                    .toList();
            assertThat(values(reader, "id", new KeyIn(PAIR, keys))).containsExactlyInAnyOrder("2", "3", "5");
            assertThat(values(reader, "id", new KeyIn(PAIR, List.of()))).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void filtersAddToAWhereAndApplyToViewsAndQueries(Product product) throws Exception {
        Site site = product.site().run(PAIRS).run("CREATE VIEW w AS SELECT * FROM t WHERE id <> 5");
        String where = product.quote("id") + " < 3 OR " + product.quote("id") + " < 5 -- not the last";
        String query = "SELECT * FROM " + product.quote("t") + " WHERE " + where;
        try (OpenTables tables = new OpenTables(
                site,
                schema -> List.of(
                        new Selection(new TablePath(schema, "t"), Optional.of(where), List.of(), Optional.empty()),
                        Selection.whole(new TablePath(schema, "w")),
                        new Selection(new TablePath(schema, "q"), Optional.empty(), List.of(), Optional.of(query))))) {
            for (int table = 0; table < 3; table++) {
                try (TableReader reader = tables.open(table)) {
                    assertThat(values(reader, "id", new Either(new Above(V, List.of("30"), false), new IsNull("v"))))
                            .containsExactlyInAnyOrder("2", "4");
                    assertThat(values(reader, "id", among("b", "x"))).containsExactlyInAnyOrder("1", "3");
                    assertThat(reader.highest("v", Chunk.WHOLE)).contains("40");
                    assertThat(reader.highest("v", reader.narrow(Chunk.WHOLE, new Below(V, List.of("40"), false))))
                            .contains("30");
                    assertThat(reader.highest("v", reader.narrow(Chunk.WHOLE, new IsNull("v"))))
                            .isEmpty();
                    assertThat(values(reader, "id", Chunk.WHOLE)).hasSize(4);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatTheColumnCannotHoldMatchesNothingAndIsNeverSql(Product product) throws Exception {
        try (OpenTables tables = new OpenTables(product.site().run(PAIRS), "t");
                TableReader reader = tables.open(0)) {
            assertThat(values(reader, "id", among("a", "1 OR 1 = 1", "3", "99999999999999999999", "1x")))
                    .containsExactly("5");
            assertThat(values(reader, "id", among("b", "' OR ''='", "\\' OR 1=1 -- ", "x\0", "x         and more")))
                    .isEmpty();
            assertThatThrownBy(() -> values(reader, "id", new Above(V, List.of("0 OR 1 = 1"), true)))
                    .hasMessageContaining("column v cannot be compared");
        }
    }

    @ParameterizedTest
    @EnumSource(names = "GENERIC", mode = EnumSource.Mode.EXCLUDE)
    void aKeyMatchesExactlyUnderACaseBlindCollation(Product product) throws Exception {
        Site site = product.site();
        site.database()
                .execute(
                        switch (product) {
                            case POSTGRES -> """
                    CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
                    CREATE TABLE t (v text COLLATE blind PRIMARY KEY)""";
                            case MYSQL -> "CREATE TABLE t (v varchar(9) COLLATE latin1_swedish_ci PRIMARY KEY)";
                            default -> "CREATE TABLE \"t\" (\"v\" VARCHAR_IGNORECASE(9) PRIMARY KEY)";
                        });
        try (OpenTables tables = new OpenTables(site.run("INSERT INTO t VALUES ('Ab'), ('é'), ('?'), ('c')"), "t");
                TableReader reader = tables.open(0)) {
            assertThat(values(reader, "v", among("v", "ab", "É", "😀", "c "))).isEmpty();
            assertThat(values(reader, "v", among("v", "Ab", "é"))).containsExactlyInAnyOrder("Ab", "é");
        }
    }

    @ParameterizedTest
    @EnumSource(names = "GENERIC", mode = EnumSource.Mode.EXCLUDE)
    void anEnumIsOrderedAsItsLabelsAreListed(Product product) throws Exception {
        Site site = product.site()
                .run(
                        product == Product.POSTGRES
                                ? "CREATE TYPE e AS ENUM ('z', '1', 'a'); CREATE TABLE t (v e PRIMARY KEY)"
                                : "CREATE TABLE t (v ENUM('z', '1', 'a') PRIMARY KEY)")
                .run("INSERT INTO t VALUES ('z'), ('1'), ('a')");
        try (OpenTables tables = new OpenTables(site, "t");
                TableReader reader = tables.open(0)) {
            assertThat(values(reader, "v", among("v", "1"))).containsExactly("1");
            assertThat(values(reader, "v", new Above(V, List.of("1"), true))).containsExactlyInAnyOrder("1", "a");
            assertThat(values(reader, "v", new Below(V, List.of("1"), false))).containsExactly("z");
        }
    }

    @Test
    void postgresTypesOfTheUsersOwnFindTheirRows() throws Exception {
        Site site = Product.POSTGRES.site();
        site.database().execute("""
                CREATE TYPE e AS ENUM ('z', 'a'); CREATE DOMAIN wrapped AS e; CREATE TYPE pair AS (x int, y text);
                CREATE DOMAIN code AS char(4); CREATE SCHEMA aside; CREATE EXTENSION citext SCHEMA aside;
                CREATE TABLE t0 AS SELECT 'a'::wrapped v; CREATE TABLE t1 AS SELECT (1, 'a "b')::pair v;
                CREATE TABLE t2 AS SELECT 'ab'::code v; CREATE TABLE t3 AS SELECT 'Ab'::aside.citext v;
                CREATE TABLE t4 AS SELECT 1234.5::money v""");
        try (OpenTables tables = new OpenTables(site, "t0", "t1", "t2", "t3", "t4")) {
            for (int table = 0; table < 5; table++) {
                try (TableReader reader = tables.open(table)) {
                    List<String> value = values(reader, "v", Chunk.WHOLE);
                    assertThat(values(reader, "v", new KeyIn(V, List.of(value))))
                            .isEqualTo(value);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void aTableThatWasRewrittenSinceTheSnapshotCanBeFilteredAgainAndAgain(Product product) throws Exception {
        Site site = product.site().run(PAIRS);
        try (OpenTables tables = new OpenTables(site, "t")) {
            site.run("TRUNCATE TABLE t; INSERT INTO t VALUES (6, 6, 'x', 60), (7, 7, 'x', 70)");
            try (TableReader reader = tables.open(0)) {
                RowLayout own = new RowLayout(
                        reader.schema().nativeFormat().orElseThrow(),
                        reader.schema().columns());
                Batch first = new Batch();
                Batch again = new Batch();
                for (Batch batch : List.of(first, again)) {
                    reader.start(reader.narrow(Chunk.WHOLE, among("a", "7")), own);
                    assertThat(reader.fill(batch)).isFalse();
                }
                assertThat(first.rows()).isOne();
                assertThat(again.bytes()).isEqualTo(first.bytes());
            }
        }
    }

    @Test
    void aZeroDateCountsAsNull() throws Exception {
        Site site = Product.MYSQL.site().run("""
                SET SQL_MODE = ''; CREATE TABLE t (id INTEGER, v DATETIME);
                INSERT INTO t VALUES (1, '0000-00-00'), (2, NULL)""");
        try (OpenTables tables = new OpenTables(site, "t");
                TableReader reader = tables.open(0)) {
            assertThat(values(reader, "id", new IsNull("v"))).containsExactlyInAnyOrder("1", "2");
            assertThat(reader.highest("v", Chunk.WHOLE)).isEmpty();
        }
    }

    private static RowFilter among(String column, String... values) {
        return new KeyIn(List.of(column), Stream.of(values).map(List::of).toList());
    }
}
