package dev.bulkhead.engine.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScaleTest {

    @ParameterizedTest
    @CsvSource({
        "BIGINT, 0, 0, 1",
        "DECIMAL, 20, 2, 0.01",
        "DECIMAL, 20, -2, 100",
        "DATE, 0, 0, 86400",
        "TIMESTAMP, 0, 6, 1",
        "INSTANT, 0, 0, 1"
    })
    void aValueIsNeverAfterItsPlaceAndLessThanAStepBefore(Kind kind, int size, int digits, BigDecimal step) {
        Scale scale = new Scale(new DataType(kind, size, digits));
        Random random = new Random(7);
        for (int round = 0; round < 2000; round++) {
            BigDecimal place = BigDecimal.valueOf(random.nextLong(-62_000_000_000_000L, 253_000_000_000_000L), 3);
            String value = scale.atOrBefore(place).orElseThrow();
            assertThat(place.subtract(scale.place(value).orElseThrow()))
                    .as(value)
                    .isNotNegative()
                    .isLessThan(step);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "DECIMAL, NaN",
        "DECIMAL, -Infinity",
        "DATE, infinity",
        "DATE, 0044-03-15 BC",
        "INSTANT, 12345-01-01 00:00:00+00"
    })
    void anExtraordinaryValueHasNoPlace(Kind kind, String value) {
        assertThat(new Scale(DataType.of(kind)).place(value)).isEmpty();
    }
}
