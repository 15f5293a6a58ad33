package dev.bulkhead.engine.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetryTest extends ResumeCase {
    @Test
    void retryCopiesOnlyWhatFailedAndAddsItsForeignKeysEvenWithoutTheStateFolder() {
        fill(source, 5, "child", "parent");
        source.execute("ALTER TABLE child ADD FOREIGN KEY (n) REFERENCES parent");
        refuse("parent");
        assertThat(job.failures()).containsOnlyKeys("parent");
        String before = versions("child");
        fill(source, 5, "newcomer");
        accept("parent");

        JobReport report = job.elsewhere().run(Request.Mode.RETRY);

        assertThat(report.status()).isEqualTo(JobStatus.FINISHED);
        assertThat(states(report)).isEqualTo("child DONE, parent DONE");
        assertThat(versions("child")).isEqualTo(before);
        assertSameRows("parent");
        assertSame("SELECT conname FROM pg_constraint WHERE contype = 'f'");
    }

    @Test
    void retryOfNamedTablesStillReportsTheOthersFailures() {
        fill(source, 5, "a", "b");
        List.of("a", "b").forEach(this::refuse);
        job.run();
        List.of("a", "b").forEach(this::accept);

        JobReport report = job.run(Request.Mode.RETRY, "a");

        assertThat(states(report)).isEqualTo("a DONE, b QUARANTINED");
        assertThat(report.failures())
                .singleElement()
                .matches(failure -> failure.message().contains("picky"));
        assertThat(states(job.run(Request.Mode.RETRY))).isEqualTo("a DONE, b DONE");
        assertMirrored();
    }

    @Test
    void retryAfterAFailFastEndingAlsoCopiesWhatWasNotReached() {
        fill(source, 5, "a", "b", "c");
        refuse("b");
        assertThat(states(job.set("multi_table.failure_policy", "FAIL_FAST").run()))
                .isEqualTo("a DONE, b QUARANTINED, c PENDING");
        accept("b");
        assertThat(job.run(Request.Mode.RETRY, "b").isFinished()).isFalse();
        assertThat(job.run(Request.Mode.RETRY).status()).isEqualTo(JobStatus.FINISHED);
        assertMirrored();
        assertThat(job.run().kind()).isEqualTo(RunKind.NEW);
    }

    @Test
    void aFailedTablesOwnRowsDoNotKeepItsRetryOut() {
        fill(source, 5000, "t");
        sink.execute("CREATE TABLE t (id int PRIMARY KEY CONSTRAINT picky CHECK (id < 5000), n int, note text)");
        assertThat(job.set("sink.data_save_mode", "ERROR_WHEN_DATA_EXISTS")
                        .failures()
                        .get("t")
                        .partial())
                .isTrue();
        accept("t");
        source.execute("UPDATE t SET n = -1 WHERE id = 1");
        assertThat(job.run(Request.Mode.RETRY).status()).isEqualTo(JobStatus.FINISHED);
        assertMirrored();
    }

    @Test
    void aTableThatFailsAgainIsStillSaidToBePartial() {
        fill(source, 5000, "t");
        sink.execute("CREATE TABLE t (id int PRIMARY KEY CONSTRAINT picky CHECK (id < 5000), n int, note text)");
        job.run();
        sink.execute("ALTER TABLE t DROP note");

        assertThat(job.run(Request.Mode.RETRY).failures()).singleElement().matches(TableFailure::partial);
    }

    @Test
    void aRetryThatGetsNowhereKeepsTheFailuresInTheStatus() throws IOException {
        fill(source, 5, "a", "b");
        refuse("b");
        job.run();

        assertThat(job.run(Request.Mode.RETRY, "typo").error()).contains("matches typo");

        assertThat(states(StateFolder.readStatus(job.stateDir(), "test").orElseThrow()))
                .isEqualTo("a DONE, b QUARANTINED");
    }

    @Test
    void anEarlierRunsSuccessDoesNotPassForThatOfOneWhichNeverReachedTheSink() {
        fill(source, 5, "a");
        job.succeed();
        job.text("sink.user", "nobody").run();
        job.text("sink.user", sink.user());

        assertThat(job.run(Request.Mode.RETRY).error()).contains("before it reached any table");
        assertThat(job.run(Request.Mode.RETRY).error()).contains("before it reached any table");
    }

    @Test
    void aJobThatNeverRanAndAMistypedNameAreRefused() {
        fill(source, 5, "a");
        assertThat(job.run(Request.Mode.RETRY).error()).contains("nothing to retry");
        assertThat(job.run(Request.Mode.RETRY).error()).contains("nothing to retry");
        assertThat(job.run(Request.Mode.RUN, "A").error()).contains("matches A");
        assertThat(tables(sink)).isEmpty();
    }

    @Test
    void withoutAJournalTheRunWarnsAndRetryGoesByTheStateFolder() {
        fill(source, 5, "a", "b");
        refuse("b");
        sink.execute("CREATE TABLE a (id int PRIMARY KEY, n int, note text); CREATE ROLE clerk_" + sink.name()
                + " LOGIN; REVOKE CREATE ON SCHEMA public FROM public; GRANT ALL ON a, b TO public");
        job.text("sink.user", "clerk_" + sink.name());
        assertThat(job.failures()).containsOnlyKeys("b");
        assertThat(job.warnings()).anyMatch(warning -> warning.contains("no journal"));
        accept("b");
        assertThat(states(job.run(Request.Mode.RETRY))).isEqualTo("b DONE");
        assertMirrored();
    }

    @Test
    void aRunOfSomeTablesKeepsTheOthersFailuresForRetry() {
        fill(source, 5, "a", "b");
        refuse("b");
        job.run();
        assertThat(states(job.run(Request.Mode.RUN, "a"))).isEqualTo("a DONE");
        accept("b");
        assertThat(states(job.run(Request.Mode.RETRY))).isEqualTo("a DONE, b DONE");
        assertMirrored();
    }

    @Test
    void runsOfSomeTablesNeitherEndNorWaitForAnUnfinishedWiderOne() {
        fill(source, 5, "a", "hot", "z");
        crashAfterTables(1);
        String before = versions("a");
        for (int round = 0; round < 2; round++) {
            source.execute("UPDATE hot SET n = n + 1");
            assertThat(job.run(Request.Mode.RUN, "h*").status()).isEqualTo(JobStatus.FINISHED);
            assertSameRows("hot");
        }
        assertThat(job.succeed().kind()).isEqualTo(RunKind.RESUMED);
        assertThat(versions("a")).isEqualTo(before);
        assertMirrored();
    }
}
