package dev.bulkhead.connector.sql.fit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueFitTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DECIMAL       | DECIMAL 5 2   | 1.500                      | 1.5
            DECIMAL       | DECIMAL 5 2   | NaN                        | NaN
            DECIMAL       | INTEGER       | 12.00                      | 12
            DOUBLE        | DECIMAL       | 1.5e3                      | 1500
            DOUBLE        | REAL          | 0.5                        | 0.5
            DECIMAL       | DOUBLE        | 0.1                        | 0.1
            BOOLEAN       | SMALLINT      | t                          | 1
            SMALLINT      | BOOLEAN       | 0                          | f
            VARCHAR       | BOOLEAN       | TRUE                       | t
            BIT 4         | INTEGER       | 0101                       | 5
            INTEGER       | BIT 4         | 5                          | 0101
            VARCHAR       | VARCHAR 2     | 😀é                        | 😀é
            CHAR 4        | VARCHAR 2     | 'ab  '                     | ab
            VARBINARY     | VARCHAR       | \\xc3a9                    | é
            VARCHAR       | VARBINARY     | é                          | \\xc3a9
            UUID          | BINARY 16     | 00000000-0000-0000-0000-0000000000ff | \\x000000000000000000000000000000ff
            TIMESTAMP 0 6 | DATE          | 0044-03-15 00:00:00 BC     | 0044-03-15 BC
            DATE          | INSTANT 0 0   | 0044-03-15 BC              | 0044-03-15 00:00:00+00 BC
            INSTANT 0 6   | TIMESTAMP 0 1 | 2024-03-01 13:45:00.500+00 | 2024-03-01 13:45:00.5
            DATE          | TIMESTAMP     | infinity                   | infinity
            DURATION 0 6  | TIME          | 24:00:00.000               | 24:00:00
            """)
    void respellsAValueThatStaysTheSame(String from, String to, String value, String expected) {
        assertThat(fit(from, to, value)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DECIMAL       | DECIMAL 5 2   | 1.005                     | rounded to 2 decimal places
            DECIMAL       | BIGINT        | 1.5                       | whole number
            DOUBLE        | INTEGER       | NaN                       | not a number
            VARCHAR       | INTEGER       | 1e999999999               | too many digits
            DOUBLE        | REAL          | 0.123456789012            | floating-point
            DOUBLE        | REAL          | 1e300                     | floating-point
            DOUBLE        | REAL          | 1e-300                    | floating-point
            BIGINT        | DOUBLE        | 9007199254740993          | floating-point
            INTEGER       | REAL          | 16777217                  | floating-point
            SMALLINT      | BOOLEAN       | 2                         | neither 0 nor 1
            INTEGER       | BIT 2         | 5                         | does not fit
            VARBIT        | BIT 4         | 01                        | padded
            VARCHAR       | VARCHAR 2     | 'ab '                     | too long
            VARCHAR       | CHAR 5        | 'ab '                     | trailing spaces
            VARBINARY     | BINARY 2      | \\x00                     | has 1 bytes
            VARBINARY     | VARCHAR       | \\xff                     | not UTF-8
            TIMESTAMP 0 6 | DATE          | 2024-03-01 00:00:00.001   | time of day
            TIMESTAMP 0 6 | TIMESTAMP 0 2 | 2024-03-01 00:00:00.001   | decimal places of a second
            VARCHAR       | INSTANT       | 2024-03-01 00:00:00+02    | UTC
            DURATION      | TIME          | -00:00:01                 | not a time of day
            DURATION      | TIME          | 24:00:01                  | not a time of day
            """)
    void refusesAValueThatWouldChange(String from, String to, String value, String reason) {
        assertThatThrownBy(() -> fit(from, to, value))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({"DATE, INTEGER", "TIME, TIMESTAMP", "INTEGER, VARBINARY", "UNSUPPORTED, VARCHAR"})
    void refusesTypesThatHaveNothingInCommon(String from, String to) {
        assertThatThrownBy(() -> between(from, to)).isInstanceOf(Refusal.class).hasMessageContaining("column c");
    }

    @ParameterizedTest
    @CsvSource({"SMALLINT, BIGINT", "VARCHAR 5, VARCHAR", "TIME 0 3, TIME 0 6", "DECIMAL 5 2, DECIMAL 9 4"})
    void aWiderTypeCostsNothing(String from, String to) {
        assertThat(between(from, to)).isEmpty();
    }

    @Test
    void aDecimalIsEitherTheSameNumberOrRefused() {
        Random random = new Random(4);
        for (int round = 0; round < 2000; round++) {
            BigDecimal number = BigDecimal.valueOf(random.nextInt(4001) - 2000L, random.nextInt(7) - 2);
            int scale = random.nextInt(5) - 1;
            String target = "DECIMAL 20 " + scale;
            if (number.signum() == 0 || number.stripTrailingZeros().scale() <= scale) {
                assertThat(new BigDecimal(fit("DECIMAL", target, number.toPlainString())))
                        .isEqualByComparingTo(number);
            } else {
                assertThatThrownBy(() -> fit("DECIMAL", target, number.toPlainString()))
                        .hasMessageContaining("rounded");
            }
        }
    }

    @Test
    void everyDoubleSurvivesADecimalAndTheWayBack() {
        new Random(5).longs(2000).mapToDouble(Double::longBitsToDouble).forEach(number -> {
            String decimal = fit("DOUBLE", "DECIMAL", Double.toString(number));
            assertThat(Double.valueOf(fit("DECIMAL", "DOUBLE", decimal))).isEqualTo(Double.valueOf(number));
        });
    }

    @ParameterizedTest
    @CsvSource({"DOUBLE", "REAL", "DECIMAL 30 3", "DECIMAL 30 -1", "BIGINT", "BOOLEAN"})
    void aValueThatPassesAtAGlanceIsOneThatWouldStayAsItIs(String target) {
        ValueFit fit = between("DECIMAL", target).orElseThrow();
        Random random = new Random(6);
        for (int round = 0; round < 20_000; round++) {
            String value = number(random, target.equals("REAL"));
            byte[] bytes = ("9" + value + "9").getBytes(UTF_8);
            if (fit.passes(bytes, 1, bytes.length - 1)) {
                assertThat(fit.apply(value)).isEqualTo(value);
            }
        }
    }

    /** Many lie next to a floating-point number or a power of two, and some are no numbers. */
    private static String number(Random random, boolean single) {
        double near = random.nextBoolean()
                ? Math.scalb(1 + (random.nextInt(9) - 4) * (single ? 0x1p-24 : 0x1p-53), random.nextInt(90) - 30)
                : random.nextGaussian() * Math.pow(10, random.nextInt(26) - 8);
        int digits = random.nextInt(4) == 0 ? 1 + random.nextInt(19) : (single ? 6 : 15) + random.nextInt(4);
        BigDecimal rounded = new BigDecimal(single ? (float) near : near).round(new MathContext(digits));
        char[] text = rounded.add(rounded.ulp().multiply(BigDecimal.valueOf(random.nextInt(3) - 1L)))
                .toPlainString()
                .toCharArray();
        if (random.nextInt(4) == 0) {
            text[random.nextInt(text.length)] = "00-.et".charAt(random.nextInt(6));
        }
        return new String(text);
    }

    @Test
    void theUsualNumbersPassAtAGlance() {
        ValueFit toDouble = between("DECIMAL", "DOUBLE").orElseThrow();
        ValueFit toCents = between("DECIMAL", "DECIMAL 12 2").orElseThrow();
        for (int number = -3000; number < 3000; number++) {
            byte[] seventh = new BigDecimal(number / 7.0)
                    .round(new MathContext(17))
                    .toPlainString()
                    .getBytes(UTF_8);
            byte[] price = BigDecimal.valueOf(number, 2).toPlainString().getBytes(UTF_8);
            assertThat(toDouble.passes(seventh, 0, seventh.length))
                    .as("%d / 7", number)
                    .isTrue();
            assertThat(toCents.passes(price, 0, price.length)).isTrue();
        }
    }

    @Test
    void aTimestampIsRespelledAsItsTextWouldBe() {
        for (String day : List.of("2024-03-01", "12024-03-01")) {
            for (String time : List.of("", " 13:45:00", " 13:45:00.120", " 13:45:00.000", " 13:45:00.1234")) {
                for (String ending : time.isEmpty() ? List.of("", " BC") : List.of("", "+00", " BC", "+00 BC")) {
                    for (String target : List.of("TIMESTAMP 0 4", "INSTANT 0 4")) {
                        String value = day + time + ending;
                        assertThat(fit("TIMESTAMP 0 6", target, value)).isEqualTo(fit("VARCHAR", target, value));
                    }
                }
            }
        }
    }

    private static String fit(String from, String to, String value) {
        return between(from, to).map(fit -> fit.apply(value)).orElse(value);
    }

    private static Optional<ValueFit> between(String from, String to) {
        return ValueFit.between(Column.plain("c", type(from), from), TargetColumn.of("c", type(to), to));
    }

    /** A kind, its size and its scale. */
    private static DataType type(String text) {
        String[] parts = (text + " 0 0").split(" ", -1);
        return new DataType(Kind.valueOf(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
    }
}
