package dev.bulkhead.connector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.model.TableStatus;
import dev.bulkhead.testing.TestJob;
import java.util.List;

/** One job that runs again and again, with the table {@code t} copied incrementally by its column {@code v}. */
record Nights(Site source, Site sink, TestJob job) {

    static Nights between(Product from, Product to, String script) {
        Site source = from.site().run(script);
        Site sink = to.site();
        return new Nights(source, sink, TestJob.between(source.database(), sink.database())).with("");
    }

    /** Gives the table's entry these further settings. */
    Nights with(String settings) {
        job.set("source.tables", "[{name: t, incremental.column: v, " + settings + "}]");
        return this;
    }

    /** Runs the job, and says how many rows it wrote. */
    long run() {
        return job.succeed().tables().stream()
                .mapToLong(TableStatus::rowsWritten)
                .sum();
    }

    /** The same, after a day on which this happened at the source. */
    long runAfter(String script) {
        source.run(script);
        return run();
    }

    /** Runs the job, and says why the table failed. */
    String failure() {
        return job.failures().get("t").message();
    }

    void assertIds(int... ids) {
        assertThat(sink.rows("SELECT id FROM t ORDER BY id").stream()
                        .mapToInt(Integer::parseInt)
                        .toArray())
                .containsExactly(ids);
    }

    void assertMirrored() {
        List<String> expected = source.rows("SELECT id FROM t ORDER BY id");
        assertThat(sink.rows("SELECT id FROM t ORDER BY id")).isEqualTo(expected);
    }

    String warnings() {
        return String.join("\n", job.warnings());
    }
}
