package dev.bulkhead.engine.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.Unheard;
import dev.bulkhead.engine.errand.JobDrop;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Step;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A failover to a lagging replica takes acknowledged commits back, and may cost the job no more than a connection. */
class LostCommitsTest extends ResumeCase {

    private static final String FORGET = "; DELETE FROM _bulkhead._bulkhead_journal WHERE kind = ";

    @Test
    void aTableThatTheSinkHasLostIsCopiedAgain() {
        fill(source, 5, "a", "b");
        afterFirst(Step.ARRIVE, "DROP TABLE a" + FORGET + "'done'");

        assertMended();
    }

    @Test
    void aChunkThatTheSinkHasLostIsCopiedAgain() {
        fill(source, 5000, "t");
        fill(sink, 0, "t");
        afterFirst(Step.CHUNK, "DELETE FROM t" + FORGET + "'chunk'");

        assertMended();
    }

    @Test
    void aTryThatFindsAnotherSourceStartsAnew() {
        fill(source, 5, "a", "b");
        String name = source.name();
        AtomicBoolean first = new AtomicBoolean(true);
        job.failingAt(point -> {
            if (point.equals(new FailPoints.Point(Step.ARRIVE, true)) && first.getAndSet(false)) {
                sink.execute("DROP DATABASE " + name + " WITH (FORCE)");
                sink.execute("CREATE DATABASE " + name);
                fill(source, 7, "a", "b");
                throw Fault.Shared.passing("The source is away.");
            }
        });

        job.set("job.retry.times", "1").set("job.retry.interval", "1ms").succeed();

        assertMirrored();
    }

    @Test
    void aJobThatWasDroppedAndBegunAnewIsNotTakenForLostCommits() {
        fill(source, 5, "a");
        job.succeed();
        AtomicBoolean first = new AtomicBoolean(true);
        job.failingAt(point -> {
            if (point.equals(new FailPoints.Point(Step.OPEN_RUN, true)) && first.getAndSet(false)) {
                JobDrop.atSink(job.job(), new Unheard());
                job.elsewhere().succeed();
            }
        });

        assertThat(job.set("job.retry.times", "1")
                        .set("job.retry.interval", "1ms")
                        .run()
                        .error())
                .contains("another process has taken this job over");
    }

    private void afterFirst(Step step, String loss) {
        AtomicBoolean first = new AtomicBoolean(true);
        job.failingAt(point -> {
            if (point.equals(new FailPoints.Point(step, true)) && first.getAndSet(false)) {
                sink.execute(loss);
            }
        });
    }

    private void assertMended() {
        job.set("job.retry.times", "1").set("job.retry.interval", "1ms").succeed();

        assertThat(job.warnings()).anyMatch(warning -> warning.contains("lost its latest commits"));
        assertMirrored();
    }
}
