package dev.bulkhead.routing.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.engine.checkpoint.Checkpoints;
import dev.bulkhead.engine.checkpoint.Participant;
import dev.bulkhead.engine.checkpoint.Signal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.routing.RouteCase;
import dev.bulkhead.routing.context.Beans;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.processor.aggregate.AggregateProcessor;
import org.junit.jupiter.api.Test;

class CheckpointRouteTest extends RouteCase {

    private static final class Table implements Participant {

        private final String name;
        private final boolean midStep;
        private volatile boolean overdue;

        Table(String name, boolean midStep) {
            this.name = name;
            this.midStep = midStep;
        }

        @Override
        public boolean isMidStep() {
            return midStep;
        }

        @Override
        public TableStatus status() {
            return TableStatus.pending(new TablePath("", name));
        }

        @Override
        public void overdue() {
            overdue = true;
        }
    }

    private final Checkpoints checkpoints = new Checkpoints(signal -> template.sendBody("direct:checkpoint", signal));
    private final List<String> commits = new CopyOnWriteArrayList<>();
    private final Table idle = new Table("idle", false);
    private final Table busy = new Table("busy", true);
    private volatile boolean diskFull;

    @Override
    protected String routeFile() {
        return "checkpoint.yaml";
    }

    @Override
    protected void bind(Beans beans) {
        CheckpointSteps.bind(beans, checkpoints, barrier -> {}, signals -> {
            if (diskFull) {
                throw new IOException("no space left");
            }
            commits.add(signals.stream()
                    .filter(Signal.Ack.class::isInstance)
                    .map(ack -> ((Signal.Ack) ack).status().table().table())
                    .collect(joining("+")));
        });
    }

    /** Has one barrier concern both tables, and returns when it has been issued. */
    private void awaitBarrierFor(Table... tables) {
        synchronized (checkpoints) {
            Arrays.stream(tables).forEach(checkpoints::touch);
        }
        AggregateProcessor aggregator = context.getProcessor("gathering", AggregateProcessor.class);
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> aggregator.getStatistics().getTotalIn() >= tables.length);
    }

    @Test
    void aCheckpointCommitsOnceEveryConcernedTableHasAcknowledged() {
        awaitBarrierFor(idle, busy);
        assertThat(commits).isEmpty();
        checkpoints.acknowledge(busy);
        await().until(() -> commits.contains("idle+busy"));
        assertThat(busy.overdue).isFalse();
    }

    @Test
    void aSilentTableFailsAloneAndHoldsUpNoLaterCheckpoint() {
        awaitBarrierFor(idle, busy);
        checkpoints.touch(new Table("later", false));
        await().until(() -> commits.size() == 2);
        assertThat(commits).containsExactly("later", "idle");
        assertThat(busy.overdue).isTrue();
        assertThat(idle.overdue).isFalse();
    }

    @Test
    void aCommitThatFailsIsASharedFailure() {
        diskFull = true;
        checkpoints.touch(idle);
        await().until(() -> !sharedFailures.isEmpty());
        assertThat(sharedFailures).extracting(Throwable::getMessage).containsExactly("no space left");
    }
}
