package dev.bulkhead.connector.sql.dialect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.model.TablePath;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class LiftedKeyTest {
    private static final TablePath CHILD = new TablePath("s", "child");

    @Test
    void readsACatalogsSpelling() {
        assertThat(LiftedKey.in("FOREIGN KEY (a, \"B c\") REFERENCES s.\"P.q\"(x, y) ON DELETE CASCADE", CHILD))
                .contains(new LiftedKey(CHILD, List.of("a", "B c"), new TablePath("s", "P.q"), List.of("x", "y")));
    }

    @Test
    void anyNamesComeBackAsTheyWereWritten() {
        Random random = new Random(5);
        String letters = "a\"`.,() $\\\né";
        Supplier<String> name = () -> random.ints(1 + random.nextInt(6), 0, letters.length())
                .mapToObj(at -> letters.substring(at, at + 1))
                .collect(joining());
        for (int turn = 0; turn < 500; turn++) {
            LiftedKey key = new LiftedKey(
                    CHILD, List.of(name.get(), name.get()), new TablePath(name.get(), name.get()), List.of(name.get()));
            String sql = key.into(
                    "FOREIGN KEY (a) REFERENCES p(b) NOT VALID", new Identifiers(turn % 2 == 0 ? "\"" : "`", 63));
            assertThat(LiftedKey.in(sql, CHILD)).contains(key);
            assertThat(sql).endsWith(") NOT VALID");
        }
    }
}
