package dev.bulkhead.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PacedTest {
    private long now;
    private int done;
    private final Paced paced = new Paced(
            () -> {
                done++;
                now += 10;
            },
            () -> now);

    @Test
    void aBurstIsServedAtOnceAndOnceMoreAfterARest() {
        IntStream.range(0, 100).forEach(any -> paced.ask());
        assertThat(done).isEqualTo(1);

        now += 89;
        paced.catchUp();
        assertThat(done).isEqualTo(1);

        now += 1;
        paced.catchUp();
        now += 1000;
        paced.catchUp();
        assertThat(done).isEqualTo(2);
    }
}
