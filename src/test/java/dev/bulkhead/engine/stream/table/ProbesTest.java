package dev.bulkhead.engine.stream.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProbesTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofSeconds(30);

    private final Probes probes = new Probes();

    @Test
    void aTableThatFailsAloneHasTheShortestPause() {
        assertThat(book(1)).containsExactly(NOW.plus(SHORTEST));
    }

    @Test
    void tablesThatFailTogetherTakeTurns() {
        assertThat(book(100)).doesNotHaveDuplicates().isSorted().endsWith(NOW.plusMillis(1000 + 99 * 250));
    }

    @Test
    void noPauseOutlastsTheLongestHoweverManyFail() {
        Map<Instant, Long> together =
                book(1170).stream().collect(Collectors.groupingBy(time -> time, Collectors.counting()));

        assertThat(together.keySet()).allMatch(time -> !time.isAfter(NOW.plus(LONGEST)));
        assertThat(together.values()).containsOnly(10L);
    }

    private List<Instant> book(int tables) {
        return Stream.generate(() -> probes.book(NOW, SHORTEST, LONGEST))
                .limit(tables)
                .toList();
    }
}
