package dev.bulkhead.connector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a created table gets besides its rows, in every pairing. */
class CreatedTablesTest {
    private static final String PAIRINGS = "dev.bulkhead.connector.Product#pairings";

    @ParameterizedTest
    @MethodSource(PAIRINGS)
    void keysIndexesDefaultsAndCountersArrive(Product from, Product to) {
        Site source = from.site().run("""
                CREATE TABLE customers (
                  id INTEGER COUNTER PRIMARY KEY, mail VARCHAR(40) NOT NULL, city VARCHAR(20) DEFAULT 'It''s',
                  credit DECIMAL(6,2) DEFAULT -1.5, since DATE DEFAULT '2020-02-29',
                  seen TIMESTAMP DEFAULT CURRENT_TIMESTAMP, CONSTRAINT one_mail UNIQUE (mail));
                CREATE INDEX by_city ON customers (city, credit);
                CREATE TABLE orders (
                  customer INTEGER, line INTEGER, PRIMARY KEY (customer, line),
                  CONSTRAINT placed_by FOREIGN KEY (customer) REFERENCES customers (id) ON DELETE CASCADE);
                CREATE TABLE notes (note VARCHAR(10));
                CREATE TABLE nothing (id INTEGER PRIMARY KEY);
                INSERT INTO customers (id, mail) VALUES (1, 'a'), (41, 'b');
                INSERT INTO orders VALUES (1, 1), (41, 1);
                INSERT INTO notes VALUES ('same'), ('same')""");
        Site sink = to.site();

        Copy.of(source, sink).succeeded();

        assertThat(sink.tables()).containsExactlyInAnyOrder("customers", "orders", "notes", "nothing");
        assertThat(sink.all("notes")).containsExactly("same", "same");
        assertThat(sink.key("orders")).containsExactlyInAnyOrder("customer", "line");
        assertThat(sink.indexed("customers")).containsSequence("city", "credit");
        assertThat(sink.forbids("INSERT INTO customers (id, mail) VALUES (2, NULL)"))
                .isTrue();
        assertThat(sink.forbids("INSERT INTO customers (id, mail) VALUES (2, 'a')"))
                .isTrue();
        assertThat(sink.forbids("INSERT INTO orders VALUES (9, 1)")).isTrue();
        sink.run("INSERT INTO customers (mail) VALUES ('c'); DELETE FROM customers WHERE id = 1");
        assertThat(sink.rows("SELECT city, credit, since FROM customers WHERE id > 41 AND seen IS NOT NULL"))
                .containsExactly("It's|-1.50|2020-02-29");
        assertThat(sink.all("orders")).containsExactly("41|1");
    }

    @ParameterizedTest
    @MethodSource(PAIRINGS)
    void selectionsOverridesAndAwkwardNamesAreHonoured(Product from, Product to) {
        String stem = "n".repeat(59);
        Site source = from.site().run("""
                CREATE TABLE some (id INTEGER PRIMARY KEY, a INTEGER, b INTEGER);
                INSERT INTO some VALUES (1, 10, 100), (2, 20, 200);
                CREATE TABLE typed (id INTEGER PRIMARY KEY, a SMALLINT, b DECIMAL(6,2));
                INSERT INTO typed VALUES (1, 2, 3.25);
                CREATE TABLE rounded (id INTEGER PRIMARY KEY, b DECIMAL(6,2));
                INSERT INTO rounded VALUES (1, 3.25);
                CREATE TABLE "Odd ""é"" `;.%_?'" ("select" INTEGER PRIMARY KEY, "a ""b"" ?{c}" INTEGER);
                INSERT INTO "Odd ""é"" `;.%_?'" VALUES (1, 2);
                CREATE TABLE a_b (one INTEGER);
                CREATE TABLE axb (other INTEGER);
                CREATE TABLE STEM1 (id INTEGER PRIMARY KEY);
                CREATE TABLE STEM2 (id INTEGER PRIMARY KEY);
                INSERT INTO STEM2 VALUES (2)""".replace("STEM", stem));
        Site sink = to.site();

        Copy copy = Copy.of(
                source, sink, """
                sink.table: copied_${table_name}
                sink.types: {smallint: BIGINT}
                source.tables:
                  - {name: some, where: '%s > 10 -- large', columns: [b, id]}
                  - {name: summed, query: 'SELECT MAX(%s) AS %s FROM %s'}
                  - {name: typed, column_types: {b: VARCHAR(10)}}
                  - {name: rounded, column_types: {b: 'DECIMAL(6,1)'}}
                  - 'Odd*'
                  - 'a?b'
                  - 'nnn*'
                """.formatted(from.quote("a"), from.quote("b"), from.quote("most"), from.quote("some")));

        assertThat(copy.failed()).containsOnlyKeys("rounded");
        assertThat(copy.message("rounded")).contains("column b", "id=1");
        assertThat(sink.all("copied_some")).containsExactly("200|2");
        assertThat(sink.rows("SELECT most FROM copied_summed")).containsExactly("200");
        assertThat(sink.all("copied_typed")).containsExactly("1|2|3.25");
        assertThat(String.join(" ", sink.types("copied_typed"))).matches("(?i)\\w+ (bigint|int8) .*(varchar|varying)");
        assertThat(sink.rows("SELECT \"select\", \"a \"\"b\"\" ?{c}\" FROM \"copied_Odd \"\"é\"\" `;.%_?'\""))
                .containsExactly("1|2");
        assertThat(sink.columns("copied\\_a\\_b")).containsExactly("one");
        assertThat(sink.tables().stream()
                        .filter(table -> table.startsWith("copied_nnn"))
                        .map(sink::all))
                .containsExactlyInAnyOrder(List.of(), List.of("2"));
    }

    @ParameterizedTest
    @MethodSource(PAIRINGS)
    void namesCanBeLowerCased(Product from, Product to) {
        Site source = from.site().run("""
                CREATE TABLE "ITEMS" ("ID" INTEGER PRIMARY KEY, "Price" INTEGER, CONSTRAINT "PAID" CHECK ("Price" > 0));
                CREATE INDEX "BY_PRICE" ON "ITEMS" ("Price");
                CREATE TABLE "Lines" ("ITEM" INTEGER, CONSTRAINT "OF_ITEM" FOREIGN KEY ("ITEM") REFERENCES "ITEMS" ("ID"));
                INSERT INTO "ITEMS" VALUES (1, 5)""");
        Site sink = to.site();

        Copy copy = Copy.of(source, sink, "sink.lower_case_names: true");

        copy.succeeded();

        assertThat(sink.tables()).containsExactlyInAnyOrder("items", "lines");
        assertThat(sink.columns("items")).containsExactly("id", "price");
        assertThat(sink.indexed("items")).contains("price");
        assertThat(sink.foreignKeys("lines")).containsExactly("of_item");
        if (from != Product.GENERIC) {
            assertThat(sink.forbids("INSERT INTO items VALUES (2, 0)"))
                    .as("the check is kept, or else a warning names it")
                    .isEqualTo(copy.warnings().stream().noneMatch(warning -> warning.contains("PAID")));
        }
    }

    @ParameterizedTest
    @EnumSource(Product.class)
    void aTableIsNeverCopiedOntoItself(Product product) {
        Site site = product.site().run("CREATE TABLE t (id INTEGER); INSERT INTO t VALUES (1)");

        assertThat(Copy.of(site, site, "sink.data_save_mode: DROP_DATA").message("t"))
                .contains("same database");
        Copy.of(site, site, "sink.table: ${table_name}_copy").succeeded();

        assertThat(site.all("t")).containsExactly("1");
        assertThat(site.all("t_copy")).containsExactly("1");
    }

    @ParameterizedTest
    @EnumSource(Product.class)
    void twoTablesThatMeetInOneTargetBothFailUnlessTheyAreMerged(Product to) {
        Site source = Product.POSTGRES.site().run("""
                CREATE TABLE twin (id INTEGER PRIMARY KEY); INSERT INTO twin VALUES (1);
                CREATE TABLE "TWIN" (id INTEGER PRIMARY KEY); INSERT INTO "TWIN" VALUES (2)""");
        Site sink = to.site();

        assertThat(Copy.of(source, sink, "sink.lower_case_names: true").failed())
                .containsOnlyKeys("twin", "TWIN");
        assertThat(sink.tables()).isEmpty();

        Copy.of(source, sink, "sink.table: merged").succeeded();
        Copy.of(source, sink, "sink.table: merged").succeeded();
        assertThat(sink.tables()).containsExactly("merged");
        assertThat(sink.all("merged")).containsExactly("1", "2");
    }
}
