package dev.bulkhead.engine.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.event.RedactingListener;
import dev.bulkhead.job.EndSpec;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.testing.MariaDbServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TcpProxy;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestServer;
import dev.bulkhead.testing.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Servers that crash, are replaced by their replicas, or lose commits. */
class FailoverTest {
    private static final String CHURN = "INSERT INTO t VALUES (%1$d, 0); UPDATE t SET n = n + 1 WHERE id = 1";

    private static TestDatabase withTable(TestServer server) {
        TestDatabase source = server.database();
        source.execute("CREATE TABLE t (id int, n int); INSERT INTO t VALUES (1, 0)");
        if (server instanceof PostgresServer) {
            source.execute("ALTER TABLE t REPLICA IDENTITY FULL");
        }
        return source;
    }

    private static void churn(TestDatabase source) {
        IntStream.range(2, 12).forEach(turn -> source.execute(CHURN.formatted(turn)));
    }

    private static void assertNoCopy(Followed job) {
        assertThat(job.job().warnings()).noneMatch(warning -> warning.contains("fresh"));
        assertThat(job.job().announced()).isEmpty();
    }

    @Test
    void theJobOutlastsACrashOfEitherServer() {
        try (PostgresServer own = PostgresServer.start("synchronous_commit=off")) {
            TestDatabase far = withTable(PostgresServer.shared());
            TestDatabase near = withTable(own);
            near.execute("ALTER DATABASE " + near.name() + " SET synchronous_commit = on");
            try (Followed inward = new Followed(far, own.database())
                            .set("job.retry.times", "30")
                            .start();
                    Followed outward = new Followed(
                                    near, PostgresServer.shared().database())
                            .set("job.retry.times", "30")
                            .start()) {
                inward.awaitSame("t");
                outward.awaitSame("t");
                try (Traffic unused = new Traffic(far, CHURN::formatted)) {
                    churn(near);
                    own.crash();
                    own.start();
                    churn(near);
                }
                inward.awaitSame("t");
                outward.awaitSame("t");
                assertNoCopy(inward);
                assertNoCopy(outward);
            }
        }
    }

    @Test
    void aPromotedSinkGoesOnIfTheLogStillHasWhatItLacks() {
        TestDatabase postgres = withTable(PostgresServer.shared());
        TestDatabase mysql = withTable(MariaDbServer.shared());
        try (PostgresServer primary = PostgresServer.start("max_connections=30");
                PostgresServer behind = primary.replica();
                PostgresServer level = primary.replica()) {
            TestDatabase first = primary.database();
            TestDatabase second = primary.database();
            try (Followed slotted = new Followed(postgres, first).start();
                    Followed logged = new Followed(mysql, second).start()) {
                slotted.awaitSame("t");
                logged.awaitSame("t");
                behind.catchUpWith(primary);
                behind.promote();
                churn(postgres);
                churn(mysql);
                slotted.awaitSame("t");
                logged.awaitSame("t");
            }
            level.catchUpWith(primary);
            level.promote();
            churn(postgres);

            try (Followed job = new Followed(postgres, level.database(first.name())).start()) {
                job.awaitSame("t");
                assertNoCopy(job);
            }
            try (Followed job = new Followed(mysql, behind.database(second.name())).start()) {
                job.awaitSame("t");
                assertNoCopy(job);
            }
            try (Followed job = new Followed(postgres, behind.database(first.name())).start()) {
                assertThat(job.ending().error()).contains("--fresh");
            }
        }
    }

    @Test
    void aSinkThatLosesCommitsUnderARunningJobIsNotWrittenOnBlindly() {
        TestDatabase source = withTable(PostgresServer.shared());
        TestDatabase sink = PostgresServer.shared().database();
        try (Followed job = new Followed(source, sink)
                .set("job.retry.times", "3")
                .set("checkpoint.interval", "50s")
                .start()) {
            job.awaitSame("t");
            sink.execute(
                    "CREATE TABLE rows_then AS TABLE t; CREATE TABLE notes_then AS TABLE _bulkhead._bulkhead_journal");
            churn(source);
            job.awaitSame("t");
            sink.execute("""
                    DELETE FROM t; INSERT INTO t TABLE rows_then;
                    DELETE FROM _bulkhead._bulkhead_journal WHERE kind = 'bookmark';
                    INSERT INTO _bulkhead._bulkhead_journal SELECT * FROM notes_then WHERE kind = 'bookmark'""");
            churn(source);
            job.awaitSame("t");
            assertThat(job.job().warnings()).anyMatch(warning -> warning.contains("lost its latest commits"));
        }
    }

    @Test
    void aSessionThatIsLostWhileItJoinsTheJobLeavesNoLock() {
        PostgresServer server = PostgresServer.shared();
        try (TcpProxy network = TcpProxy.cuttingOnceAfter(server, " SHARE");
                Followed job = new Followed(withTable(server), network.through(server.database()))
                        .set("job.retry.times", "1")
                        .start()) {
            job.awaitSame("t");
            assertThat(job.job().warnings()).anyMatch(warning -> warning.contains("Trying again"));
        }
    }

    @Test
    void silentLinksAreGivenUpWithinHalfAMinute() throws Exception {
        PostgresServer server = PostgresServer.shared();
        TestDatabase first = withTable(server);
        TestDatabase second = withTable(server);
        try (TcpProxy network = new TcpProxy(server);
                Followed reading = new Followed(network.through(first), server.database())
                        .set("job.retry.times", "3")
                        .start();
                Followed writing = new Followed(second, network.through(server.database()))
                        .set("job.retry.times", "3")
                        .start()) {
            reading.awaitSame("t");
            writing.awaitSame("t");
            EndSpec end = writing.job().job().sink().end();
            Sink bystander = end.connector()
                    .sink(
                            end.address(),
                            end.options(),
                            new RedactingListener(null, writing.job().job()));
            Journal journal = bystander.journal("bystander", List.of("public"));
            network.fallSilent();
            network.recover();
            FutureTask<List<Note.Key>> asking = new FutureTask<>(() -> journal.keys(Note.Span.all("letter")));
            new Thread(asking).start();
            churn(first);
            churn(second);
            reading.until(
                    () -> assertThat(reading.status("t").arrears().orElseThrow().lag())
                            .isGreaterThan(Duration.ofSeconds(3)));
            reading.awaitSame("t");
            writing.awaitSame("t");
            first.execute("CREATE TABLE late (id int PRIMARY KEY)");
            reading.awaitSame("late");
            try (bystander) {
                assertThat(asking).failsWithin(Duration.ofSeconds(30)).withThrowableOfType(ExecutionException.class);
            }
        }
    }
}
