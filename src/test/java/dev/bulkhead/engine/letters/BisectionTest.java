package dev.bulkhead.engine.letters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.Batch;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BisectionTest {

    /** Refuses negative numbers, and any that it holds already. */
    private static final class Unique implements Bisection.Target {

        final Set<Integer> stored = new LinkedHashSet<>();
        final List<Integer> refused = new ArrayList<>();
        int attempts;
        int widest;

        @Override
        public Optional<Exception> attempt(Batch batch) {
            attempts++;
            widest = Math.max(widest, batch.rows());
            List<Integer> rows = numbers(batch);
            if (Set.copyOf(rows).size() < rows.size()
                    || rows.stream().anyMatch(row -> row < 0 || stored.contains(row))) {
                return Optional.of(new SQLException("refused"));
            }
            stored.addAll(rows);
            return Optional.empty();
        }

        @Override
        public void refused(Batch row, Exception error) {
            refused.addAll(numbers(row));
        }
    }

    @Test
    void endsAsWritingEachRowAloneWould() throws Exception {
        Random random = new Random(3);
        for (int round = 0; round < 300; round++) {
            Unique bisected = new Unique();
            Unique single = new Unique();
            Bisection bisection = new Bisection(bisected, Integer.MAX_VALUE);
            Bisection oneByOne = new Bisection(single, 1);
            int range = 1 << random.nextInt(1, 16);
            for (int batches = 0; batches < 3; batches++) {
                Batch batch = batch(random.ints(random.nextInt(1, 200), -1 - range / 50, range));
                assertThat(bisection.write(batch)).isEqualTo(oneByOne.write(batch));
            }
            assertThat(single.widest).isEqualTo(1);
            assertThat(bisected.stored).containsExactlyElementsOf(single.stored);
            assertThat(bisected.refused).isEqualTo(single.refused);
        }
    }

    @Test
    void aCleanBatchTakesOneStatementAndABadRowAFewMore() throws Exception {
        Unique target = new Unique();
        Bisection bisection = new Bisection(target, Integer.MAX_VALUE);

        bisection.write(batch(IntStream.range(0, 16_384)));
        assertThat(target.attempts).isEqualTo(1);
        bisection.write(batch(IntStream.range(16_384, 32_768).map(row -> row == 20_000 ? -row : row)));

        assertThat(target.refused).containsExactly(-20_000);
        assertThat(target.attempts).isLessThanOrEqualTo(1 + 14 + 4);
    }

    @Test
    void aBatchOfBadRowsTakesLittleMoreThanAStatementEach() throws Exception {
        Unique target = new Unique();

        new Bisection(target, Integer.MAX_VALUE).write(batch(IntStream.range(-1024, 0)));

        assertThat(target.attempts).isEqualTo(1024 + 10);
    }

    private static Batch batch(IntStream numbers) {
        Batch batch = new Batch();
        numbers.forEach(number -> batch.offer((number + "\n").getBytes(UTF_8)));
        return batch;
    }

    private static List<Integer> numbers(Batch batch) {
        return new String(batch.bytes(), 0, batch.length(), UTF_8)
                .lines()
                .map(Integer::valueOf)
                .toList();
    }
}
