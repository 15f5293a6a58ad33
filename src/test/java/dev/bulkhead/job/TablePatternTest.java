package dev.bulkhead.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.TablePath;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablePatternTest {

    @ParameterizedTest
    @CsvSource(textBlock = """
            orders, public, orders, true
            orders, sales, orders, false
            Orders, public, orders, false
            *.o?d*, sales, orders, true
            '"a.b"."why?"', a.b, why?, true
            '"why?"', public, whyx, false
            ?, public, 😀, true
            """)
    void matchesNamesAsTheCatalogSpellsThem(String pattern, String schema, String table, boolean matches) {
        assertThat(TablePattern.parse(pattern).matches(new TablePath(schema, table), "public"))
                .isEqualTo(matches);
    }

    @Test
    void aGlobMatchesWhatItsRegularExpressionMatches() {
        Random random = new Random(3);
        for (int round = 0; round < 3000; round++) {
            String glob = word(random, "ab*?");
            String name = word(random, "ab");

            assertThat(TablePattern.parse(glob).matches(new TablePath("s", name), "s"))
                    .as(glob + " on " + name)
                    .isEqualTo(name.matches(glob.replace('?', '.').replace("*", ".*")));
        }
    }

    @Test
    void aPrintedPathNamesItsTable() {
        Random random = new Random(4);
        for (int round = 0; round < 1000; round++) {
            TablePath path = new TablePath(word(random, "a.\" "), word(random, "a.\" "));

            assertThat(TablePattern.parse(path.toString()).literal("s")).isEqualTo(path);
        }
    }

    private static String word(Random random, String letters) {
        return random.ints(1 + random.nextInt(6), 0, letters.length())
                .mapToObj(at -> letters.substring(at, at + 1))
                .collect(joining());
    }
}
