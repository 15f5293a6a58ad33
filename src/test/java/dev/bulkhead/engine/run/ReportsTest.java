package dev.bulkhead.engine.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.state.History;
import dev.bulkhead.state.PastRun;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportsTest {
    @Test
    void whenOnePlaceCannotTakeTheEndingTheOthersTellOfTheFailure() throws IOException {
        Job job = TestJob.between(TestDatabase.h2(), TestDatabase.h2()).job();
        try (StateFolder state = StateFolder.lock(job.stateDir())) {
            Reports reports = new Reports(job, state, new Ending(), Overview.ALONE, Clock.systemUTC());
            reports.open(RunKind.NEW, List.of());
            Files.createDirectory(job.stateDir().resolve("status.json.next"));

            reports.end(List.of());

            assertThat(new History(state.store(job.store())).runs())
                    .map(PastRun::status)
                    .containsExactly(JobStatus.FAILED);
            assertThat(StateFolder.summaryFile(job.stateDir())).content(UTF_8).contains("FAILED", "cannot be used");
        }
    }
}
