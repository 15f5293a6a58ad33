package dev.bulkhead.connector;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.verify.Difference;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every sample that a sink can hold verifies clean once it is copied, shows when it is changed, and is repaired. */
class VerifyTypesTest {

    private static final Map<Product, Site> SOURCES = new EnumMap<>(Product.class);

    @ParameterizedTest
    @MethodSource("dev.bulkhead.connector.Product#pairings")
    void aCopyIsEqualUntilAValueIsLost(Product from, Product to) {
        Site source = SOURCES.computeIfAbsent(from, product -> TypesTest.filled(product, Samples.of(product)));
        Site sink = to.site();
        List<Sample> samples = Samples.of(from);
        List<String> tables = IntStream.range(0, samples.size())
                .filter(at -> !samples.get(at).refusers().contains(to))
                .mapToObj(at -> "t" + at)
                .toList();
        String only = "source.tables: "
                + tables.stream().map(table -> "'\"" + table + "\"'").toList();
        Copy.of(source, sink, only).succeeded();
        Verified.compare(source, sink, only).isEqual();

        sink.run(tables.stream()
                .map(table -> "UPDATE " + table + " SET id = id + 10; UPDATE " + table + " SET id = 25 - id;")
                .collect(joining()));
        Verified repaired = Verified.repair(source, sink, only);

        repaired.isEqual();
        assertThat(repaired.verdict().tables())
                .hasSameSizeAs(tables)
                .allSatisfy(table -> assertThat(table.repaired().orElseThrow().count(Difference.Sort.DIFFERENT))
                        .isEqualTo(2));
    }

    @ParameterizedTest
    @EnumSource
    void aRowWithoutAKeyIsDeletedByValuesOfAnyType(Product product) {
        List<Sample> samples = Samples.of(product).stream()
                .filter(sample -> sample.refusers().isEmpty())
                .toList();
        Site source = product.site();
        Site sink = product.site();
        source.database()
                .execute(IntStream.range(0, samples.size())
                                .mapToObj(at -> product.quote("c" + at) + " "
                                        + samples.get(at).type())
                                .collect(joining(", ", "CREATE TABLE " + product.quote("t") + " (", ");"))
                        + samples.stream()
                                .map(sample -> sample.literal().apply(product))
                                .collect(joining(", ", "INSERT INTO " + product.quote("t") + " VALUES (", ")")));
        Copy.of(source, sink).succeeded();
        sink.run("INSERT INTO t SELECT * FROM t; INSERT INTO t (c2) VALUES (1)");

        Verified.repair(source, sink).isEqual();

        assertThat(sink.rows("SELECT c2 FROM t")).containsExactly("-32768");
    }
}
