package dev.bulkhead.engine.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestCluster.Member;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Terms that do not end in step. */
@Tag("soak")
class SharedEndingTest {
    private static final String KEYS = "SELECT conname FROM pg_constraint WHERE contype = 'f'";

    @ParameterizedTest
    @CsvSource({"true, 0", "true, 250", "false, 250"})
    void workersThatAreTerminatedTogetherRestoreTheForeignKeys(boolean leaderFirst, int millisApart) {
        try (SharedCase shared = new SharedCase(PostgresServer.shared().database())) {
            String role = "owner_" + shared.sink.name();
            shared.sink.execute("CREATE ROLE " + role + " LOGIN; ALTER SCHEMA public OWNER TO " + role);
            shared.sink.as(role).execute("""
                    CREATE TABLE t1 (id int PRIMARY KEY, n int);
                    CREATE TABLE t2 (id int PRIMARY KEY, n int CONSTRAINT up REFERENCES t1)""");
            shared.job.text("sink.user", role);
            List<Member> workers = shared.cluster.start(3);
            shared.awaitShared(workers.toArray(Member[]::new));
            assertThat(shared.sink.rows(KEYS)).isEmpty();
            Member leader = shared.leader(workers);

            workers.stream()
                    .filter(worker -> worker.equals(leader) == leaderFirst)
                    .forEach(worker -> worker.job().cancel());
            CompletableFuture.delayedExecutor(millisApart, TimeUnit.MILLISECONDS)
                    .execute(() -> workers.forEach(worker -> worker.job().cancel()));
            workers.forEach(Member::end);

            assertThat(shared.sink.rows(KEYS)).as("%s", shared.cluster).containsExactly("up");
        }
    }

    @Test
    void aWorkerThatCannotEndItsTryLetsTheOthersGoOnAndComesBack() {
        CompletableFuture<Void> freed = new CompletableFuture<>();
        AtomicBoolean sticks = new AtomicBoolean();
        try (SharedCase shared = new SharedCase(PostgresServer.shared().database())) {
            shared.job.set("checkpoint.timeout", "3s").set("cluster.session_timeout", "3s");
            Member first = shared.cluster.join();
            shared.awaitShared(first);
            FailPoints held = point -> {
                if (point.step() == Step.CHECKPOINT && sticks.get()) {
                    freed.join();
                }
            };
            Member stuck = shared.cluster.join(own -> own.failingAt(held), Request.Mode.RUN);
            shared.awaitShared(first, stuck);
            Member late;
            try {
                sticks.set(true);
                late = shared.cluster.join();
                shared.source.execute(shared.forAll("INSERT INTO %s VALUES (1, 1)"));

                shared.awaitShared(late, first);
                shared.awaitSame();
                assertThat(stuck.job().warnings()).anyMatch(said -> said.contains("lets the others go on"));
            } finally {
                freed.complete(null);
            }
            shared.awaitShared(stuck, first, late);
            shared.source.execute(shared.forAll("INSERT INTO %s VALUES (2, 2)"));
            shared.awaitSame();
        }
    }
}
