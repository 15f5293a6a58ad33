package dev.bulkhead.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the soak does follows from its seed. */
class ScheduleTest {
    private static final List<SourceTable> TABLES = SourceTable.plan(SourceTable.FEWEST);

    private static Schedule schedule(long seed) {
        return Schedule.of(
                new Settings(
                        seed,
                        Dialect.POSTGRES,
                        Optional.of(Dialect.MYSQL),
                        3,
                        SourceTable.FEWEST,
                        64,
                        40,
                        List.of(Kind.values()),
                        Optional.empty(),
                        false),
                TABLES);
    }

    private static List<Script.Transaction> writes(long seed) {
        List<SourceTable> written =
                TABLES.stream().filter(table -> table.shape() != Shape.CANARY).toList();
        return Stream.generate(new Script(written, Dialect.POSTGRES, seed)::next)
                .limit(2_000)
                .toList();
    }

    @Test
    void aSeedRepeatsItsFaultsAndItsWrites() {
        assertThat(schedule(7)).isEqualTo(schedule(7)).isNotEqualTo(schedule(8));
        assertThat(writes(7)).isEqualTo(writes(7)).isNotEqualTo(writes(8));
    }

    @Test
    void everyKindComesAndTheLastThirdEndsNoProcess() {
        for (long seed = 0; seed < 50; seed++) {
            Schedule schedule = schedule(seed);
            List<Fault> rough = schedule.rough().stream().flatMap(List::stream).toList();
            List<Fault> gentle =
                    schedule.gentle().stream().flatMap(List::stream).toList();

            assertThat(rough).hasSize(43).extracting(Fault::kind).contains(Kind.values());
            assertThat(gentle).hasSize(21).noneMatch(fault -> fault.kind().mayEndProcess());
            assertThat(rough).noneMatch(fault -> fault.subject().endsWith("canary"));
        }
    }
}
