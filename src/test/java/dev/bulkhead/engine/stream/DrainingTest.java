package dev.bulkhead.engine.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.control.Control;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrainingTest {
    @ParameterizedTest
    @CsvSource({
        "700, 300, TIMED_OUT",
        "700, 1100, STILL_WRITTEN",
        "700, 60000, STILL_WRITTEN",
        "99000, 300, TIMED_OUT",
        "99000, 1100, DONE"
    })
    void onlyAWholeSecondWithoutWritesCountsAsSilence(long writeEvery, long timeout, Control.Drain expected)
            throws Exception {
        SteadyWriter source = new SteadyWriter(writeEvery, timeout);

        assertThat(Draining.run(source)).isEqualTo(expected);
        assertThat(source.readied).isEqualTo(expected == Control.Drain.DONE);
    }

    /** A job that is always caught up. Its times are milliseconds, which pass only in a pause. */
    private static final class SteadyWriter implements Draining.Steps {
        private final long writeEvery;
        private final long timeout;
        private long now;
        private boolean readied;

        SteadyWriter(long writeEvery, long timeout) {
            this.writeEvery = writeEvery;
            this.timeout = timeout;
        }

        @Override
        public void probe() {}

        @Override
        public Draining.Sight settle() {
            return rest();
        }

        @Override
        public Draining.Sight rest() {
            return new Draining.Sight(true, now / writeEvery);
        }

        @Override
        public void readyTargets() {
            readied = true;
        }

        @Override
        public void pause(Duration span) {
            now = Math.min(timeout, now + span.toMillis());
        }

        @Override
        public boolean isOver() {
            return now >= timeout;
        }
    }
}
