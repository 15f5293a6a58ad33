package dev.bulkhead.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The soak's verdict overlooks nothing but order and a number's spelling. */
class ContentsTest {
    private static Contents column(String name, Object... values) {
        Contents contents = Contents.withColumns(List.of(name));
        for (Object value : values) {
            contents.add(any -> value);
        }
        return contents;
    }

    @Test
    void orderAndSpellingDoNotCount() {
        assertThat(column("a", 1, new BigDecimal("2.50")).differences(column("a", 2.5, 1L)))
                .isEmpty();
    }

    @Test
    void aDoubledRowALostOneAndAnotherColumnDo() {
        assertThat(column("a", 1, "NULL").differences(column("a", 1, 1, null)))
                .containsExactly(
                        "1 at the source, 0 at the sink: a='NULL'",
                        "1 at the source, 2 at the sink: a=1",
                        "0 at the source, 1 at the sink: a=NULL");
        assertThat(column("a").differences(column("b")))
                .containsExactly("the source has the columns [a], and the sink [b]");
    }
}
