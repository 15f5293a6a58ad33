package dev.bulkhead.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TableState;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ThrowingRunnable;

/** A streaming job between two PostgreSQL databases, with its endpoint. */
final class Served implements AutoCloseable {
    final TestDatabase source = PostgresServer.shared().database();
    final TestDatabase sink = PostgresServer.shared().database();
    final TestJob job = TestJob.between(source, sink)
            .text("name", "job_" + source.name())
            .set("mode", "streaming")
            .set("checkpoint.interval", "100ms")
            .set("source.discovery_interval", "200ms");

    private CompletableFuture<JobReport> run;
    private Endpoint endpoint;

    /** Returns once it has copied these tables, which have ten rows each. */
    Caller start(String... tables) throws IOException {
        for (String table : tables) {
            source.execute(
                    "CREATE TABLE %s (id int PRIMARY KEY, note text); INSERT INTO %1$s SELECT generate_series(1, 10)"
                            .formatted(table));
        }
        run = job.start();
        until(() -> assertThat(job.control().map(control -> control.report().count(TableState.STREAMING)))
                .contains((long) tables.length));
        endpoint = Endpoint.open(job.job().http().orElseThrow(), job.watched().orElseThrow());
        return Caller.of(endpoint);
    }

    /** Has the target refuse a row that the source then gets. */
    void spoil(String table) {
        sink.execute("ALTER TABLE " + table + " ADD CONSTRAINT picky CHECK (note IS NULL)");
        source.execute("INSERT INTO " + table + " VALUES (11, '<b>bold</b>')");
    }

    void mend(String table) {
        sink.execute("ALTER TABLE " + table + " DROP CONSTRAINT picky");
    }

    static void until(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptions()
                .untilAsserted(assertion);
    }

    JobReport stop() {
        job.cancel();
        return run.join();
    }

    @Override
    public void close() {
        if (endpoint != null) {
            endpoint.close();
        }
        if (run != null) {
            stop();
        }
    }
}
