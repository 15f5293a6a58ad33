package dev.bulkhead.engine.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.JobStatus;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.testing.Crash;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Merged targets and custom SQL tie tables together that a resumed or limited run takes one by one. */
class SharedTargetsTest extends ResumeCase {

    @Test
    void aChangedFilterDoesNotDoubleRowsInAMergedTargetWithoutAKey() {
        mergeWithoutKeys();
        crashAfterTables(1);
        job.set("source.tables", "[b, {name: a, where: 'id > 7'}]");

        assertThat(job.failures().get("a").message()).contains("would double");
        assertThat(job.run(Request.Mode.RETRY).failures()).hasSize(1);
        assertThat(sink.value("SELECT count(*) FROM merged")).isEqualTo("18");

        sink.execute("TRUNCATE merged");
        assertThat(job.run(Request.Mode.FRESH).status()).isEqualTo(JobStatus.FINISHED);
        assertThat(sink.value("SELECT count(*) FROM merged")).isEqualTo("11");
    }

    @Test
    void aFreshRunOfOneTableDoesNotDoubleItsRowsThere() {
        mergeWithoutKeys();
        crashAfterTables(1);

        assertThat(job.run(Request.Mode.FRESH, "a").failures()).hasSize(1);
        assertThat(sink.value("SELECT count(*) FROM merged")).isEqualTo("9");
    }

    @Test
    void chunksThatWereEmptiedFromAMergedTargetAreCopiedAgainThoughAnotherTableIsFirst() {
        fill(source, 5000, "b");
        source.execute("ANALYZE");
        job.set("sink.table", "merged");
        fill(source, 0, "a");
        Crash.after(Step.CHUNK, 2).end(job);
        sink.execute("TRUNCATE merged");
        source.execute("INSERT INTO a SELECT -g, 0, '' FROM generate_series(1, 6000) g; ANALYZE");
        job.set("source.tables", "[b, {name: a, where: 'id < 0'}]").set("source.chunk_size", "1MB");

        job.succeed();

        assertThat(sink.value("SELECT count(*) FROM merged")).isEqualTo("11000");
    }

    @ParameterizedTest
    @CsvSource({"${table_name}, DELETE FROM b", "b, DELETE FROM ${table}"})
    void sqlThatConcernsOtherTablesIsNotRunForOne(String target, String sql) {
        fill(source, 9, "a", "b");
        fill(sink, 3, "a", "b");
        runSql(sql);
        job.text("sink.table", target);

        assertThat(job.run(Request.Mode.RUN, "a").error()).contains("sink.custom_sql", "nothing was copied");
        assertThat(sink.value("SELECT count(*) FROM b")).isEqualTo("3");
    }

    @Test
    void aRetryOfOneTableDoesNotRepeatTheSqlThatOpenedTheRun() {
        fill(source, 9, "a", "b");
        fill(sink, 0, "a", "b", "audit");
        runSql("INSERT INTO audit SELECT count(*) FROM audit");
        Crash.after(Step.RUN_ONCE, 1).end(job);

        assertThat(states(job.run(Request.Mode.RETRY, "a"))).isEqualTo("a DONE, b PENDING");

        assertThat(sink.value("SELECT count(*) FROM audit")).isEqualTo("1");
    }

    private void runSql(String sql) {
        job.set("sink.data_save_mode", "CUSTOM_PROCESSING").text("sink.custom_sql", sql);
    }

    private void mergeWithoutKeys() {
        fill(source, 9, "a", "b");
        dropKey("a");
        dropKey("b");
        job.set("sink.table", "merged");
    }
}
