package dev.bulkhead.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityTest {
    @ParameterizedTest
    @CsvSource({
        "2, 0, 90, 4",
        "2, 3, 90, 4",
        "64, 0, 90, 16",
        "2, 4, 90, 8",
        "2, 40, 90, 24",
        "2, 40, 20, 10",
        "8, 40, 10, 8"
    })
    void distanceAddsWorkersWithinHalfOfTheFreeConnections(int cores, int millis, int free, int workers) {
        assertThat(Capacity.byDefault(cores, Duration.ofMillis(millis), free)).isEqualTo(workers);
    }
}
