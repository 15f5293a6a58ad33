package dev.bulkhead.engine.resume;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.PostgresCase;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.testing.Crash;
import dev.bulkhead.testing.TestJob;

/** A job with one worker, so that tables arrive in the order of their sizes and names. */
abstract class ResumeCase extends PostgresCase {
    final TestJob job = job().set("parallelism", "1").set("source.chunk_size", "32kB");

    /** Changes whenever any row of the sink's table is written again. */
    String versions(String table) {
        return sink.value("SELECT '" + table + "'::regclass::oid, sum(xmin::text::bigint) FROM " + table);
    }

    void dropKey(String table) {
        source.execute("ALTER TABLE " + table + " DROP CONSTRAINT " + table + "_pkey");
    }

    void crashAfterTables(int count) {
        Crash.after(Step.ARRIVE, count).end(job);
    }

    void refuse(String table) {
        sink.execute(
                "CREATE TABLE " + table + " (id int PRIMARY KEY CONSTRAINT picky CHECK (id <> 3), n int, note text)");
    }

    void accept(String table) {
        sink.execute("ALTER TABLE " + table + " DROP CONSTRAINT picky");
    }

    static String states(JobReport report) {
        return report.tables().stream()
                .map(table -> table.table().table() + " " + table.state())
                .collect(joining(", "));
    }
}
