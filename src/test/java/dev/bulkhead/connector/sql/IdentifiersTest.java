package dev.bulkhead.connector.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.TablePath;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class IdentifiersTest {
    private final Identifiers names = new Identifiers("\"", 63);

    @Test
    void doublesTheMarkInsideAName() {
        assertThat(names.quote(new TablePath("a.b", "c\"d"))).isEqualTo("\"a.b\".\"c\"\"d\"");
        assertThat(new Identifiers("`", 64).list(List.of("a`", "b\""))).isEqualTo("`a```, `b\"`");
    }

    @Test
    void aTableWithoutASchemaIsNotQualified() {
        assertThat(names.quote(new TablePath("", "t"))).isEqualTo("\"t\"");
    }

    @Test
    void aNameThatFitsIsKept() {
        assertThat(names.fit("x".repeat(63))).isEqualTo("x".repeat(63));
    }

    @Test
    void shortenedNamesFitStayApartAndKeepWholeCharacters() {
        List<String> letters = List.of("a", "é", "字", "😀");
        Random random = new Random(3);
        for (int round = 0; round < 500; round++) {
            String stem = random.ints(64 + random.nextInt(40), 0, letters.size())
                    .mapToObj(letters::get)
                    .collect(joining());
            String fitted = names.fit(stem + "1");

            assertThat(fitted.getBytes(UTF_8).length).isLessThanOrEqualTo(63);
            assertThat(stem).startsWith(fitted.substring(0, fitted.indexOf('_')));
            assertThat(new String(fitted.getBytes(UTF_8), UTF_8)).isEqualTo(fitted);
            assertThat(names.fit(fitted)).isEqualTo(fitted).isNotEqualTo(names.fit(stem + "2"));
        }
    }

    @Test
    void anInternalNameDependsOnItsPurposeAlone() {
        assertThat(names.internal("a"))
                .startsWith("_bulkhead_")
                .isEqualTo(names.internal("a"))
                .isNotEqualTo(names.internal("b"));
    }
}
