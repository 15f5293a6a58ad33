package dev.bulkhead.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.cluster.Closing;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a failure means when a cluster's workers change at about the same time. */
class EndingTest {
    private final Ending ending = new Ending();

    private JobReport report() {
        return ending.report("job", RunKind.STREAM, true, List.of(), Duration.ZERO);
    }

    @Test
    void aFailureThatAChangeOfWorkersExplainsCostsNoRetry() {
        ending.fail(Fault.Shared.passing("Fenced."));
        ending.follow(Closing.ADJOURNED);

        assertThat(ending.isAdjourned()).isTrue();
    }

    @Test
    void oneThatEndsTheTermDoes() {
        ending.fail(Fault.Shared.passing("Away."));
        ending.interrupt();

        assertThat(ending.isAdjourned()).isFalse();
    }

    @Test
    void aLastingOneEndsTheWorker() {
        ending.fail(Fault.Shared.lasting("No rights."));
        ending.follow(Closing.ADJOURNED);

        assertThat(ending.isOver()).isTrue();
    }

    @Test
    void aStopDuringTheChangeIsAsCleanAsAnyOther() throws InterruptedException {
        ending.follow(Closing.ADJOURNED);
        ending.fail(Fault.Shared.passing("Fenced."));
        ending.stop();

        assertThat(ending.isAdjourned()).isTrue();
        assertThat(ending.recover(Duration.ZERO)).isFalse();
        assertThat(report().status()).isEqualTo(JobStatus.CANCELED);
    }

    @Test
    void theLastLeadersFailureToFinishTheSinkIsReported() {
        ending.follow(Closing.ADJOURNED);
        ending.cancel();
        ending.finish();
        ending.fail(Fault.Shared.passing("Away."));

        assertThat(ending.isAdjourned()).isFalse();
        assertThat(report().error()).isEqualTo("Away.");
    }
}
