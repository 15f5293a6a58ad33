package dev.bulkhead.connector;

import dev.bulkhead.connector.sql.Excerpt;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each sample goes to each sink and back, and either arrives as it is or fails its row by column and key. */
class TypesTest {
    private static final Map<Product, Site> SOURCES = new EnumMap<>(Product.class);

    private final SoftAssertions softly = new SoftAssertions();

    @ParameterizedTest
    @MethodSource("dev.bulkhead.connector.Product#pairings")
    void everyValueArrivesUnchangedOrIsRefused(Product from, Product to) throws SQLException {
        List<Sample> samples = Samples.of(from);
        Site source = SOURCES.computeIfAbsent(from, product -> filled(product, samples));
        Site sink = to.site();

        Copy there = Copy.of(source, sink);
        Map<String, Sample> arrived = new LinkedHashMap<>();
        for (int at = 0; at < samples.size(); at++) {
            Sample sample = samples.get(at);
            if (sample.refusers().contains(to)) {
                softly.assertThat(there.message("t" + at)).as("%s", sample).contains("column v", "id=7");
            } else {
                arrived.put("t" + at, sample);
            }
        }
        compare(there, sink, arrived, "there");
        softly.assertThat(sink.tables()).containsExactlyInAnyOrderElementsOf(arrived.keySet());

        if (from != to) {
            Site home = from.site();
            compare(Copy.of(sink, home), home, arrived, "back");
        } else if (from != Product.GENERIC) {
            arrived.forEach((table, sample) ->
                    softly.assertThat(sink.types(table)).as("%s", sample).isEqualTo(source.types(table)));
        }
        softly.assertAll();
    }

    private void compare(Copy copy, Site site, Map<String, Sample> samples, String way) throws SQLException {
        try (Connection connection = site.database().connect()) {
            for (Map.Entry<String, Sample> entry : samples.entrySet()) {
                Sample sample = entry.getValue();
                String failure = copy.message(entry.getKey());
                if (!failure.isEmpty()) {
                    softly.fail("%s failed on its way %s: %s", sample, way, failure);
                    continue;
                }
                List<Optional<String>> values = Stored.values(site.product(), connection, entry.getKey());
                if (values.size() != 2
                        || values.get(0).filter(sample::matches).isEmpty()
                        || values.get(1).isPresent()) {
                    softly.fail("%s came %s as %s", sample, way, Excerpt.of(values.toString()));
                }
            }
        }
    }

    /** A table {@code t0}, {@code t1}… for each sample, with its value in row 7 and NULL in row 8. */
    static Site filled(Product product, List<Sample> samples) {
        Site site = product.site();
        StringBuilder script = new StringBuilder();
        for (int at = 0; at < samples.size(); at++) {
            Sample sample = samples.get(at);
            String table = product.quote("t" + at);
            script.append("CREATE TABLE " + table + " (" + product.quote("id") + " INTEGER PRIMARY KEY, "
                    + product.quote("v") + " " + sample.type() + ");");
            script.append(
                    "INSERT INTO " + table + " VALUES (7, " + sample.literal().apply(product) + ");");
            script.append("INSERT INTO " + table + " VALUES (8, NULL);");
        }
        site.database().execute(script.toString());
        return site;
    }
}
