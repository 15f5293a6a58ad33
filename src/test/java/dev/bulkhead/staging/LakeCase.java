package dev.bulkhead.staging;

import static dev.bulkhead.staging.Rig.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.errand.JobDrop;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.option.Options;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.staging.Lake.Moment;
import dev.bulkhead.testing.Crash;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A job from two tables in PostgreSQL into a {@link Lake}. */
@Timeout(180)
abstract class LakeCase {
    final TestDatabase source = PostgresServer.shared().database();
    final Lake lake = new Lake();
    TestJob job;
    CompletableFuture<JobReport> run = CompletableFuture.completedFuture(null);

    @BeforeEach
    void tables() {
        source.execute("CREATE TABLE a (id int PRIMARY KEY, note text); INSERT INTO a VALUES (1, 'x');"
                + "CREATE TABLE b (id int PRIMARY KEY, note text); INSERT INTO b VALUES (1, 'y')");
        job = intoLake(TestJob.between(source, source).text("name", "job_" + source.name()));
    }

    TestJob intoLake(TestJob other) {
        return other.typed("sink", "lake").into(lake.connector(Clock.systemUTC()));
    }

    @AfterEach
    void end() throws Exception {
        if (!run.isDone()) {
            stop();
        }
        if (job.job().streaming().isPresent()) {
            JobDrop.atSource(job.job(), new Rig(lake, job.stateDir(), Options.DEFAULTS));
        }
    }

    void follow() {
        Optional<Control> earlier = job.control();
        run = job.set("mode", "streaming")
                .set("checkpoint.interval", "100ms")
                .set("multi_table.heal_interval", "200ms")
                .set("sink.flush.interval", "10ms")
                .start();
        soon().until(() ->
                !job.control().equals(earlier) && job.control().orElseThrow().isReady());
    }

    JobReport stop() throws Exception {
        job.cancel();
        return run.get(Rig.PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    TableStatus status(String table) {
        return job.control().orElseThrow().report().tables().stream()
                .filter(status -> status.table().table().equals(table))
                .findFirst()
                .orElseThrow();
    }

    void awaitRows(String table, String... rows) {
        soon().untilAsserted(() ->
                assertThat(lake.rows(table)).as("%s", job.warnings()).containsExactly(rows));
    }

    boolean isConfirmed(String position) {
        return source.value("SELECT (confirmed_flush_lsn >= '" + position
                        + "')::int FROM pg_replication_slots WHERE database = current_database()")
                .equals("1");
    }

    void enlarge() {
        source.execute("INSERT INTO a SELECT g, md5(g::text) FROM generate_series(2, 900) g; ANALYZE");
        job.set("source.chunk_size", "16kB");
    }

    /** Leaves the table stuck, and the source's position beyond its change. */
    void getStuck() {
        follow();
        awaitRows("a", "I 1|x");
        awaitRows("b", "I 1|y");
        lake.refuse(Moment.WRITING, "a");
        source.execute("INSERT INTO a VALUES (2, 'x')");
        String later = source.value("INSERT INTO b VALUES (2, 'y') RETURNING pg_current_wal_insert_lsn()");
        soon().until(() -> status("a").state() == TableState.QUARANTINED && isConfirmed(later));
        awaitRows("b", "I 1|y", "I 2|y");
    }

    void order(Control.Order order, String table) throws Exception {
        job.control().orElseThrow().order(order, Set.of(status(table).table()));
    }

    void awaitState(String table, TableState state) {
        soon().until(() -> status(table).state() == state);
    }

    /** Both in one look, since a probe may come between two. */
    void awaitQuarantine(String table, Phase phase) {
        soon().until(
                        () -> status(table),
                        status -> status.state() == TableState.QUARANTINED
                                && status.failure().phase() == phase);
    }

    void awaitWarning(String text) {
        soon().untilAsserted(() -> assertThat(job.warnings()).anyMatch(warning -> warning.contains(text)));
    }

    /** Starts a job that gathers its changes for as long as it runs. The answer ends it, as a power cut would. */
    Lake.Script followUntilCrash() {
        AtomicBoolean due = new AtomicBoolean();
        lake.gather(new Publisher.Gathering(1 << 20, Duration.ofHours(1)));
        job.failingAt(new Crash(point -> due.get()));
        follow();
        awaitRows("a", "I 1|x");
        awaitRows("b", "I 1|y");
        return () -> {
            due.set(true);
            stop();
            job.failingAt(FailPoints.NONE);
            lake.gather(Publisher.Gathering.NONE);
        };
    }

    /** Returns once a second row of the table is staged. */
    void stage(String table) {
        source.execute("INSERT INTO " + table + " VALUES (2, 'z')");
        soon().until(() -> status(table).rowsWritten() == 2);
    }
}
