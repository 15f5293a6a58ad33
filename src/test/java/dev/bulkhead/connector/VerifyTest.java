package dev.bulkhead.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.verify.Difference;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@code verify} finds and repairs, with every product at either end. */
class VerifyTest {

    private static final String ITEMS = "CREATE TABLE items (id INTEGER PRIMARY KEY, a VARCHAR(9), b VARCHAR(9));";

    static Stream<Arguments> eachWithItselfAndTheNext() {
        Product[] all = Product.values();
        return IntStream.range(0, 2 * all.length)
                .mapToObj(at -> Arguments.of(all[at / 2], all[(at / 2 + at % 2) % all.length]));
    }

    private static String moment(Product product) {
        return product == Product.MYSQL ? "DATETIME(6)" : "TIMESTAMP(6)";
    }

    @ParameterizedTest
    @MethodSource("dev.bulkhead.connector.Product#pairings")
    void namesAndRepairsTheSmallestDifferences(Product from, Product to) {
        Site source = from.site()
                .run("CREATE TABLE t (id INTEGER PRIMARY KEY, a VARCHAR(9), b VARCHAR(9), seen " + moment(from)
                        + ", n BIGINT, f DOUBLE PRECISION);"
                        + IntStream.rangeClosed(1, 11)
                                .mapToObj(id -> "INSERT INTO t VALUES (" + id
                                        + ", 'xy', '', '2024-03-01 10:00:00.000001', 1, 0.3);")
                                .collect(joining())
                        + "CREATE TABLE words (word VARCHAR(9) PRIMARY KEY, n INTEGER);"
                        + "INSERT INTO words VALUES ('a', 1), ('B', 2), ('é', 3), ('_', 4)");
        Site sink = to.site();
        Copy.of(source, sink).succeeded();
        sink.run("""
                UPDATE t SET a = '', b = 'xy' WHERE id = 1; UPDATE t SET b = NULL WHERE id = 2;
                UPDATE t SET seen = '2024-03-01 10:00:00.000002' WHERE id = 3; UPDATE t SET a = 'xY' WHERE id = 4;
                UPDATE t SET a = 'xy ' WHERE id = 5; UPDATE t SET a = 'x', b = 'y' WHERE id = 6;
                UPDATE t SET n = 4294967296 WHERE id = 7; UPDATE t SET f = 0.30000000000000004 WHERE id = 8;
                DELETE FROM t WHERE id = 9; INSERT INTO t (id) VALUES (12);
                DELETE FROM words WHERE n = 1; INSERT INTO words VALUES ('A', 1)""");
        List<String> before = sink.all("t");

        assertThat(Verified.compare(source, sink).differences())
                .containsExactly(
                        "t missing id=9",
                        "t extra id=12",
                        "t different id=1 [a, b]",
                        "t different id=2 [b]",
                        "t different id=3 [seen]",
                        "t different id=4 [a]",
                        "t different id=5 [a]",
                        "t different id=6 [a, b]",
                        "t different id=7 [n]",
                        "t different id=8 [f]",
                        "words missing word=a",
                        "words extra word=A");
        assertThat(sink.all("t")).isEqualTo(before);

        Verified.repair(source, sink).isEqual();
        assertThat(sink.rows("SELECT a, b, n FROM t")).hasSize(11).containsOnly("xy||1");
        assertThat(sink.rows("SELECT word FROM words ORDER BY n")).containsExactly("a", "B", "é", "_");
    }

    @ParameterizedTest
    @MethodSource("eachWithItselfAndTheNext")
    void aTableWithoutAKeyIsAMultiset(Product from, Product to) {
        String table = "CREATE TABLE t (a VARCHAR(9), n INTEGER);";
        Site source = from.site()
                .run(table + "INSERT INTO t VALUES ('a', 1), ('a', 1), ('b', NULL), ('c', 3), ('c', 3), ('c', 3)");
        Site sink = to.site()
                .run(
                        table
                                + "INSERT INTO t VALUES ('a', 1), ('a', 1), ('A', 1), ('a ', 1), ('b', NULL), ('b', NULL), ('b', NULL), ('c', 3)");

        assertThat(Verified.compare(source, sink).differences())
                .containsExactlyInAnyOrder(
                        "t missing a=c, n=3 x2", "t extra a=A, n=1", "t extra a='a ', n=1", "t extra a=b, n=NULL x2");

        Verified.repair(source, sink).isEqual();
        assertThat(sink.all("t")).containsExactlyInAnyOrderElementsOf(source.all("t"));
    }

    @ParameterizedTest
    @EnumSource
    void uniqueValuesTradePlacesAndTheTargetsOwnColumnsStay(Product product) {
        Site source =
                product.site().run(ITEMS + "INSERT INTO items VALUES (1, 'x', 'p'), (2, 'y', 'q'), (3, 'z', 'r')");
        Site sink = product.site().run("""
                CREATE TABLE items (own INTEGER, b VARCHAR(9), id INTEGER PRIMARY KEY, a VARCHAR(9) UNIQUE);
                CREATE TABLE uses (id INTEGER PRIMARY KEY, item INTEGER, FOREIGN KEY (item) REFERENCES items (id) ON DELETE CASCADE);
                INSERT INTO items VALUES (10, 'p', 1, 'y'), (20, 'q', 2, 'x'), (40, 's', 4, 'z');
                INSERT INTO uses VALUES (1, 1), (2, 2)""");

        Verified.repair(source, sink).isEqual();

        assertThat(sink.rows("SELECT id, a, own FROM items ORDER BY id"))
                .containsExactly("1|x|10", "2|y|20", "3|z|NULL");
        assertThat(sink.all("uses")).containsExactly("1|1", "2|2");
        assertThat(sink.forbids("INSERT INTO uses VALUES (3, 99)")).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void foreignKeysNeitherBlockARepairNorCascadeIt(Product product) {
        Site source = product.site().run("""
                CREATE TABLE parent (id INTEGER PRIMARY KEY);
                CREATE TABLE child (id INTEGER PRIMARY KEY, up INTEGER, FOREIGN KEY (up) REFERENCES parent (id) ON DELETE CASCADE);
                INSERT INTO parent VALUES (1), (2); INSERT INTO child VALUES (1, 1), (2, 2)""");
        Site sink = product.site();
        Copy.of(source, sink).succeeded();
        sink.run("""
                ALTER TABLE child ADD COLUMN own INTEGER; UPDATE child SET own = 5; DELETE FROM parent WHERE id = 2;
                INSERT INTO parent VALUES (3); UPDATE child SET up = 3""");

        Verified.repair(source, sink).isEqual();

        assertThat(sink.all("child")).containsExactly("1|1|5", "2|2|NULL");
        assertThat(sink.forbids("INSERT INTO child (id, up) VALUES (3, 3)")).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void rowsOutsideTheFilterAreNotTheJobs(Product product) {
        Site source =
                product.site().run(ITEMS + "INSERT INTO items VALUES (1, 'in', 'p'), (2, 'in', 'q'), (3, 'out', 'r')");
        Site sink = product.site()
                .run(
                        ITEMS
                                + "INSERT INTO items VALUES (1, 'in', 'p'), (2, 'out', 'q'), (3, 'out', 'old'), (4, 'out', 's'), (5, 'in', 't')");
        String filtered = "source.tables: [{name: '\"items\"', where: '" + product.quote("a") + " = ''in'''}]";
        boolean asksTheTarget = product != Product.GENERIC;

        Verified found = Verified.compare(source, sink, filtered);
        Verified.repair(source, sink, filtered).isEqual();

        assertThat(found.differences())
                .isEqualTo(
                        asksTheTarget
                                ? List.of("items extra id=5", "items different id=2 [a]")
                                : List.of("items different id=2 [a]"));
        assertThat(found.table("items").found().unclaimed()).isEqualTo(asksTheTarget ? 0 : 3);
        assertThat(sink.all("items"))
                .startsWith("1|in|p", "2|in|q", "3|out|old", "4|out|s")
                .hasSize(asksTheTarget ? 4 : 5);

        Verified.repair(source, sink, filtered, "sink.data_save_mode: DROP_DATA")
                .isEqual();
        assertThat(sink.all("items")).containsExactly("1|in|p", "2|in|q");
    }

    @ParameterizedTest
    @EnumSource
    void aMergedTargetIsComparedWithAllItsTablesAndLosesNoRow(Product product) {
        Site source = product.site()
                .run(
                        ITEMS + ITEMS.replace("items", "items2")
                                + "INSERT INTO items VALUES (1, 'x', 'p'); INSERT INTO items2 VALUES (2, 'y', 'q'), (3, 'z', 'r')");
        Site sink = product.site();
        String merged = "sink.table: merged";
        Copy.of(source, sink, merged).succeeded();
        Verified.compare(source, sink, merged).isEqual();
        sink.run("UPDATE merged SET a = 'no' WHERE id = 1; UPDATE merged SET id = 9 WHERE id = 3");

        assertThat(Verified.repair(source, sink, merged).differences()).containsExactly("items extra id=9");

        assertThat(sink.all("merged")).containsExactly("1|x|p", "2|y|q", "3|z|r", "9|z|r");
    }

    @ParameterizedTest
    @EnumSource
    void aKeyThatTheTargetDoesNotEnforceMayBeThereTwice(Product product) {
        Site source =
                product.site().run(ITEMS + "INSERT INTO items VALUES (1, 'x', 'p'), (2, 'y', 'q'), (3, 'z', 'r')");
        Site sink = product.site()
                .run(
                        ITEMS.replace("PRIMARY KEY", "")
                                + "INSERT INTO items VALUES (1, 'x', 'p'), (1, 'x', 'p'), (2, 'y', 'q'), (2, 'n', 'n'), (3, 'n', 'r'), (NULL, 'n', 'n')");

        Verified repaired = Verified.repair(source, sink);

        repaired.isEqual();
        assertThat(repaired.table("items").repaired().orElseThrow().count(Difference.Sort.EXTRA))
                .isEqualTo(3);
        assertThat(sink.all("items")).isEqualTo(source.all("items"));
    }

    @ParameterizedTest
    @MethodSource("eachWithItselfAndTheNext")
    void aValueInAWiderOrOtherTypeIsTheSameValue(Product from, Product to) {
        Site source = from.site().run("""
                CREATE TABLE t (id INTEGER PRIMARY KEY, price DECIMAL(5,2), n SMALLINT, code CHAR(4), born DATE, digits VARCHAR(9), ok BOOLEAN);
                INSERT INTO t VALUES (1, 1.50, 7, 'ab', '2024-03-01', '042', TRUE), (2, 100, 0, 'abcd', '2024-03-02', '1.0', FALSE)""");
        Site sink = to.site()
                .run(
                        "CREATE TABLE t (id DECIMAL(12,1) PRIMARY KEY, price DECIMAL(12,4), n DOUBLE PRECISION, code VARCHAR(9), born "
                                + moment(to) + ", digits BIGINT, ok INTEGER)");
        Copy.of(source, sink).succeeded();
        Verified.compare(source, sink).isEqual();
        sink.run("UPDATE t SET price = 1.5001 WHERE id = 1; UPDATE t SET price = 10 WHERE id = 2");

        assertThat(Verified.compare(source, sink).differences())
                .containsExactly("t different id=1 [price]", "t different id=2 [price]");
        Verified.repair(source, sink).isEqual();
    }
}
