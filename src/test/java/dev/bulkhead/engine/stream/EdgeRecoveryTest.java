package dev.bulkhead.engine.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.errand.JobDrop;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.testing.CommitCutter;
import dev.bulkhead.testing.Crash;
import dev.bulkhead.testing.KafkaServer;
import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestFiles;
import dev.bulkhead.testing.TestTopics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each of an agent's batches arrives once, whatever happens to the job or to the spool. */
class EdgeRecoveryTest extends EdgeCase {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCrashAroundTheCommitNeitherLosesNorRepeats(boolean after) {
        Crash crash = new Crash(new FailPoints.Point(Step.SLICE, after)::equals);
        job.job().failingAt(crash);
        job.start();
        Pusher agent =
                agent("web").deaf(true).lines("app", "a").lines("app", "b").connect();
        job.ending();
        assertThat(crash.hasHappened()).isTrue();

        job = job.elsewhere().start();
        awaitAcknowledged(agent.deaf(false).lines("app", "c").connect(), "app");
        assertThat(messages("app")).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @EnumSource(CommitCutter.Loss.class)
    void aCommitWhoseOutcomeIsUnknownCountsOnce(CommitCutter.Loss loss) {
        try (CommitCutter cutter = new CommitCutter(PostgresServer.shared(), loss)) {
            job.job().text("sink.url", cutter.urlOf(sink));
            job.start();
            Pusher agent = agent("web").connect();
            for (String line : List.of("a", "b", "c")) {
                awaitAcknowledged(agent.lines("app", line), "app");
            }
            assertThat(cutter.cuts()).isPositive();
            assertThat(messages("app")).containsExactly("a", "b", "c");
            job.stop();
        }
    }

    @Test
    void aPortThatIsTakenIsNamedAndTriedAgain() throws IOException {
        CompletableFuture<JobReport> run;
        try (ServerSocket squatter = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            assertThat(job.job().run().error()).contains("port " + squatter.getLocalPort(), "source.port");
            run = job.set("job.retry.times", "1000").job().start();
            Followed.soon()
                    .until(() -> job.job().warnings().stream().anyMatch(warning -> warning.contains("source.port")));
        }
        Pusher agent = agent("web").lines("app", "a");
        Followed.soon().ignoreExceptions().until(() -> agent.connect() != null);
        Followed.soon().until(() -> agent.kept("app") == 0);
        job.job().cancel();
        assertThat(run.join().error()).isNull();
        assertThat(messages("app")).containsExactly("a");
    }

    @Test
    void manyAgentsShareASmallBufferThroughReconnectsPausesAndFreshCopies() {
        job.set("source.buffer", "64kB").start();
        List<Pusher> agents = Stream.of("a", "b", "c", "d", "e")
                .map(name -> agent(name).lines("app", "0").lines("other", "0").connect())
                .toList();
        job.await("app", TableState.STREAMING);
        Random random = new Random(3);
        for (int round = 1; round <= 30; round++) {
            for (Pusher agent : agents) {
                byte[] noise = new byte[random.nextInt(12_000)];
                random.nextBytes(noise);
                String line = round + " " + Base64.getEncoder().encodeToString(noise);
                agent.lines("app", line).lines("other", line);
            }
            agents.get(random.nextInt(agents.size())).connect();
            if (round % 5 == 0) {
                job.order(round % 10 == 0 ? Control.Order.RESYNC : Control.Order.PAUSE, "app");
                awaitAcknowledged(agents.get(0), "other");
            }
        }
        for (String table : List.of("app", "other")) {
            agents.forEach(agent -> awaitAcknowledged(agent, table));
            assertThat(sink.rows("SELECT count(*), count(DISTINCT (agent, message)) FROM " + table))
                    .containsExactly("155|155");
        }
    }

    @Test
    void noFreshCopyEmptiesTheTarget() {
        job.set("sink.data_save_mode", "DROP_DATA")
                .set("sink.schema_save_mode", "RECREATE_SCHEMA")
                .start();
        Pusher agent = agent("web").lines("app", "a").connect();
        awaitAcknowledged(agent, "app");

        job.order(Control.Order.RESYNC, "app");
        awaitAcknowledged(agent.lines("app", "b"), "app");
        assertThat(job.job().warnings()).anyMatch(warning -> warning.startsWith("app: Its target keeps its rows"));
        job.stop();
        job.start(Request.Mode.FRESH);
        awaitAcknowledged(agent.lines("app", "c").connect(), "app");
        assertThat(messages("app")).containsExactly("a", "b", "c");
    }

    @Test
    void anInputThatJoinsAMergedTargetLeavesItsRows() {
        job.set("sink.table", "logs").set("sink.data_save_mode", "DROP_DATA").start();
        Pusher agent = agent("web").lines("app", "a").connect();
        awaitAcknowledged(agent, "app");
        awaitAcknowledged(agent.lines("other", "b"), "other");
        awaitAcknowledged(agent.lines("app", "c"), "app");
        assertThat(messages("logs")).containsExactly("a", "b", "c");
    }

    @Test
    void anInputThatTakesAnothersPlaceLeavesItsRows() {
        job.set("sink.table", "logs").set("sink.data_save_mode", "DROP_DATA").start();
        awaitAcknowledged(agent("web").lines("app", "a").connect(), "app");
        job.stop();

        job.set("source.exclude", "[app]").start();
        awaitAcknowledged(agent("web").lines("renamed", "b").connect(), "renamed");

        assertThat(messages("logs")).containsExactly("a", "b");
        assertThat(job.job().warnings()).anyMatch(warning -> warning.startsWith("renamed: Its target keeps its rows"));
    }

    @Test
    void stagedRowsThatAreLostWithTheStateFolderAreSentAgain() {
        TestFiles files = TestFiles.local();
        // The first is the copy that makes the target.
        Crash crash = Crash.after(Step.STAGE, 2);
        files.sinkOf(job.set("sink.roll.interval", "1h").job().failingAt(crash));
        job.start();
        Pusher agent = agent("web").lines("app", "one").connect();
        job.ending();
        assertThat(crash.hasHappened()).isTrue();
        assertThat(agent.kept("app")).isOne();

        job = job.elsewhere().set("sink.roll.interval", "0s").start();
        awaitAcknowledged(agent.lines("app", "two").connect(), "app");

        assertThat(files.rows("app")).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void aTopicGetsEachRecordOnceThroughACrashAndAResync() {
        TestTopics topics = new TestTopics(KafkaServer.shared());
        Crash crash = new Crash(new FailPoints.Point(Step.SLICE, true)::equals);
        topics.sinkOf(job.job().failingAt(crash));
        job.start();
        Pusher agent = agent("web").deaf(true).lines("app", "one").connect();
        job.ending();
        assertThat(crash.hasHappened()).isTrue();

        job = job.elsewhere().start();
        awaitAcknowledged(agent.deaf(false).lines("app", "two").connect(), "app");
        job.order(Control.Order.RESYNC, "app");
        awaitAcknowledged(agent.lines("app", "three"), "app");

        assertThat(topics.settled(topics.topic("app")))
                .map(message -> message.payload().get("after").get("message").text())
                .containsExactlyInAnyOrder("one", "two", "three");
    }

    @Test
    void aRestoredSpoolIsHeldAndANewOneIsNoRepeat() {
        job.start();
        Pusher original = agent("web").lines("app", "a").lines("app", "b").connect();
        awaitAcknowledged(original, "app");

        Pusher behind = agent("web").lines("app", "a").connect();
        awaitHold(behind, "app", "restore from a backup");
        Pusher overtaking = agent("web")
                .lines("app", "a")
                .lines("app", "x")
                .lines("app", "y")
                .connect();
        awaitHold(overtaking, "app", "restore from a backup");
        assertThat(overtaking.kept("app")).isEqualTo(3);

        awaitAcknowledged(agent("web", "anew").lines("app", "c").connect(), "app");
        assertThat(messages("app")).containsExactly("a", "b", "c");
    }

    @Test
    void afterADropAgentsGoOnAndTheGapIsNamed() {
        job.start();
        Pusher agent = agent("web").lines("app", "a").lines("app", "b").connect();
        awaitAcknowledged(agent, "app");
        job.stop();
        assertThat(JobDrop.atSource(job.job().job(), Warnings.UNHEARD)).isEmpty();
        JobDrop.atSink(job.job().job(), Warnings.UNHEARD);

        job = job.elsewhere().start();
        awaitAcknowledged(agent.lines("app", "c").connect(), "app");
        assertThat(messages("app")).containsExactly("a", "b", "c");
        assertThat(job.job().warnings()).anyMatch(warning -> warning.contains("no longer has its batches 1 to 2"));
    }

    @Test
    void aQuarantinedTableDoesNotHealBeforeItsAgentIsBack() {
        job.start();
        Pusher web = agent("web").lines("app", "a").connect();
        Pusher mail = agent("mail").lines("other", "a").connect();
        awaitAcknowledged(web, "app");
        awaitAcknowledged(mail, "other");
        sink.execute("ALTER TABLE app ADD CONSTRAINT picky CHECK (message = 'a')");
        web.lines("app", "b");
        job.await("app", TableState.QUARANTINED);
        job.stop();

        job.start();
        mail.connect();
        for (String line : List.of("b", "c", "d")) {
            awaitAcknowledged(mail.lines("other", line), "other");
        }
        assertThat(job.status("app").state()).isEqualTo(TableState.QUARANTINED);

        sink.execute("ALTER TABLE app DROP CONSTRAINT picky");
        awaitAcknowledged(web.connect(), "app");
        job.await("app", TableState.STREAMING);
        assertThat(messages("app")).containsExactly("a", "b");
    }
}
