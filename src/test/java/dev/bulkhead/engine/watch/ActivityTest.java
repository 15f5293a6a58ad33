package dev.bulkhead.engine.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.TablePath;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ActivityTest {
    private static final TablePath A = new TablePath("s", "a");
    private static final TablePath B = new TablePath("s", "b");

    @Test
    void aCopyThatWritesHoldsItsReadingBack() {
        Activity activity = Activity.ofJob(List.of(new Sample(
                4, List.of(copy(A, Stage.READ), copy(B, Stage.WRITE), copy(B, Stage.WRITE)), Optional.empty())));

        assertThat(activity.stages().get(Stage.READ)).isEqualTo(new Activity.Shares(0.25, 0.5));
        assertThat(activity.stages().get(Stage.WRITE).idle()).isEqualTo(0.5);
        assertThat(activity.bottleneck()).contains(Stage.WRITE);
    }

    @Test
    void aStreamWithTimeToSpareHasNoBottleneck() {
        assertThat(stream(4, Sample.Log.IDLE).bottleneck()).isEmpty();
        assertThat(Activity.ofJob(List.of()).bottleneck()).isEmpty();
    }

    @Test
    void aReaderThatIsBehindIsTheBottleneckUnlessTheWorkersAre() {
        assertThat(stream(4, Sample.Log.BUSY).bottleneck()).contains(Stage.READ);
        assertThat(stream(1, Sample.Log.BUSY).bottleneck()).contains(Stage.TRANSFORM);
        assertThat(stream(4, Sample.Log.HELD_BACK).bottleneck()).contains(Stage.TRANSFORM);
    }

    @Test
    void aTablesWorkersCountAsOne() {
        Sample both = new Sample(
                4, List.of(copy(A, Stage.READ), copy(A, Stage.WRITE), copy(B, Stage.WRITE)), Optional.empty());

        Activity activity = Activity.ofTable(List.of(both, new Sample(4, List.of(), Optional.empty())), A);

        assertThat(activity.stages().get(Stage.READ)).isEqualTo(new Activity.Shares(0.25, 0.25));
        assertThat(activity.bottleneck()).isEmpty();
    }

    private static Activity stream(int workers, Sample.Log log) {
        return Activity.ofJob(List.of(
                new Sample(workers, List.of(new Sample.Step(List.of(A), Stage.TRANSFORM, false)), Optional.of(log))));
    }

    private static Sample.Step copy(TablePath table, Stage stage) {
        return new Sample.Step(List.of(table), stage, true);
    }
}
