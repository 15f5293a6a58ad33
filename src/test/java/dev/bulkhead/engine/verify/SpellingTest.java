package dev.bulkhead.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {

    private final Random random = new Random(7);

    @Test
    void twoDecimalsAreAlikeJustIfTheyAreOneNumber() {
        for (int round = 0; round < 20_000; round++) {
            BigDecimal left = decimal();
            BigDecimal right = decimal();
            assertThat(Spelling.DECIMAL
                            .normal(left.toPlainString())
                            .equals(Spelling.DECIMAL.normal(right.toPlainString())))
                    .as("%s and %s", left, right)
                    .isEqualTo(left.compareTo(right) == 0);
        }
    }

    private BigDecimal decimal() {
        return BigDecimal.valueOf((random.nextInt(5) - 2) * (long) Math.pow(10, random.nextInt(4)), random.nextInt(4));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CLOCK | 2024-03-01 10:00:00.500+00 BC | 2024-03-01 10:00:00.5+00 BC | 2024-03-01 10:00:00.05+00 BC
            CLOCK | 10:00:10.000 | 10:00:10 | 10:00:01
            REAL | 1.0E10 | 10000000000 | 1.0000001E10
            DOUBLE | -0 | 0.0 | 4.9E-324
            UUID | {A0EEBC99-9C0B} | a0eebc999c0b | a0eebc999c0c
            JSON | {"b": [1.0, "\\u00e9"], "a": null} | {"a":null,"b":[1,"é"]} | {"a":null,"b":["é",1]}
            JSON | ["a","b"] | [ "a" , "b" ] | ["a\\",\\"b"]
            JSON | [1,2] | [1e0,2] | [12]
            JSON | {"a":"1"} | {"a":0,"a":"1"} | {"a":1}
            JSON | 1 | 1.0 | 1 2
            """)
    void onlyTheSpellingIsIgnored(Spelling spelling, String value, String same, String other) {
        assertThat(spelling.normal(value)).isEqualTo(spelling.normal(same)).isNotEqualTo(spelling.normal(other));
    }

    @Test
    void aBrokenDocumentEqualsOnlyItself() {
        String document = "{\"a\":[1,{\"b\":\"c\"},true],\"d\":-1.5e3}";
        Set<String> seen = new HashSet<>();
        for (int end = 0; end <= document.length(); end++) {
            assertThat(seen.add(NormalJson.of(document.substring(0, end)))).isTrue();
        }
        assertThat(NormalJson.of("[".repeat(100_000))).endsWith("[[");
    }
}
