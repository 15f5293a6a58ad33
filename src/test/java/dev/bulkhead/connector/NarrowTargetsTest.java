package dev.bulkhead.connector;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An existing column that is narrower than its source takes the values that fit, and refuses those it would change. */
class NarrowTargetsTest {
    private record Narrowing(String from, String to, String fits, String misfit) {}

    private static final List<Narrowing> CASES = List.of(
            new Narrowing("DECIMAL(10,3)", "DECIMAL(10,2)", "1.25", "1.255"),
            new Narrowing("DECIMAL(10,2)", "DECIMAL(4,2)", "99.99", "100"),
            new Narrowing("DECIMAL(10,1)", "INTEGER", "3", "3.5"),
            new Narrowing("BIGINT", "SMALLINT", "32767", "32768"),
            new Narrowing("BIGINT", "DOUBLE PRECISION", "4", "9007199254740993"),
            new Narrowing("DOUBLE PRECISION", "DECIMAL(10,2)", "0.25", "0.125"),
            new Narrowing("DOUBLE PRECISION", "SINGLE", "0.5", "0.123456789012"),
            new Narrowing("VARCHAR(10)", "VARCHAR(3)", "'abc'", "'abcd'"),
            new Narrowing("VARCHAR(10)", "VARCHAR(3)", "'ab '", "'abc '"),
            new Narrowing("VARCHAR(10)", "CHAR(5)", "'abcde'", "'ab '"),
            new Narrowing("VARCHAR(10)", "INTEGER", "'12'", "'12abc'"),
            new Narrowing("TIME(6)", "TIME(0)", "'10:00:00'", "'10:00:00.6'"),
            new Narrowing("MOMENT(6)", "MOMENT(0)", "'2024-03-01 10:00:00'", "'2024-03-01 10:00:00.000001'"),
            new Narrowing("MOMENT(6)", "DATE", "'2024-03-01 00:00:00'", "'2024-03-01 00:00:01'"),
            new Narrowing("INTEGER", "INTEGER NOT NULL", "1", "NULL"));

    @ParameterizedTest
    @MethodSource("dev.bulkhead.connector.Product#pairings")
    void nothingIsRoundedOrCut(Product from, Product to) {
        // HSQLDB has no floating-point type that is narrower than a double.
        List<Narrowing> cases = CASES.stream()
                .filter(narrowing -> to != Product.GENERIC || !narrowing.to().equals("SINGLE"))
                .toList();
        StringBuilder sources = new StringBuilder();
        StringBuilder targets = new StringBuilder();
        StringBuilder expected = new StringBuilder();
        for (int at = 0; at < cases.size(); at++) {
            Narrowing narrowing = cases.get(at);
            sources.append(table(from, "fits" + at, narrowing.from(), narrowing.fits()))
                    .append(table(from, "misfit" + at, narrowing.from(), narrowing.misfit()));
            targets.append(table(to, "fits" + at, narrowing.to())).append(table(to, "misfit" + at, narrowing.to()));
            expected.append(expected.isEmpty() ? "" : " UNION ALL ")
                    .append("SELECT " + at + " FROM fits" + at + " WHERE v = "
                            + (narrowing.to().equals("DATE") ? "'2024-03-01'" : narrowing.fits()));
        }
        Site sink = to.site().run(targets.toString());

        Copy copy = Copy.of(from.site().run(sources.toString()), sink);

        SoftAssertions.assertSoftly(softly -> {
            for (int at = 0; at < cases.size(); at++) {
                softly.assertThat(copy.message("fits" + at))
                        .as("%s", cases.get(at))
                        .isEmpty();
                softly.assertThat(copy.message("misfit" + at))
                        .as("%s", cases.get(at))
                        .containsPattern("column \\W?v\\b")
                        .contains("id=7");
            }
            softly.assertThat(sink.rows(expected.toString())).hasSameSizeAs(cases);
        });
    }

    private static String table(Product product, String name, String type, String... values) {
        boolean mysql = product == Product.MYSQL;
        String spelled =
                type.replace("MOMENT", mysql ? "DATETIME" : "TIMESTAMP").replace("SINGLE", mysql ? "FLOAT" : "REAL");
        return "CREATE TABLE " + name + " (id INTEGER PRIMARY KEY, v " + spelled + ");"
                + Arrays.stream(values)
                        .map(value -> "INSERT INTO " + name + " VALUES (7, " + value + ");")
                        .collect(joining());
    }
}
