package dev.bulkhead.engine.run;

import dev.bulkhead.engine.checkpoint.Signal;
import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.event.Echoes;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.stream.Following;
import dev.bulkhead.engine.stream.Outsets;
import dev.bulkhead.engine.stream.feed.Outset;
import dev.bulkhead.engine.stream.table.Observer;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.job.FailurePolicy;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.Instants;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import dev.bulkhead.model.Daemon;

/** Applies a streaming job's failure policy. It hears of a failure under a table's lock, so the rest waits for {@link #review}. */
final class Quarantines implements Observer {

    private final Oversight oversight;
    private final AtomicBoolean summaryDue = new AtomicBoolean();
    private final AtomicBoolean policyDue = new AtomicBoolean();

    Quarantines(Oversight oversight) {
        this.oversight = oversight;
    }

    @Override
    public void failed(TableFailure failure) {
        oversight.listener().tableFailed(failure);
        policyDue.set(true);
        if (oversight.job().failurePolicy() == FailurePolicy.FAIL_FAST) {
            oversight.ending().failFast();
        }
    }

    @Override
    public void healed(TablePath table) {
        oversight.listener().tableHealed(table);
        changed();
    }

    @Override
    public void changed() {
        summaryDue.set(true);
    }

    /** Draws the consequences of the tables' latest failures. */
    void review(Try own) {
        boolean failures = policyDue.getAndSet(false);
        if (summaryDue.getAndSet(false) || failures) {
            List<TableStatus> tables = own.statuses();
            oversight.summarize(tables);
            if (failures) {
                oversight.applyPolicy(
                        tables.stream().filter(table -> table.failure() != null).count());
            }
            if (own.isDown() && oversight.term().filter(Term::isShared).isEmpty()) {
                oversight.exhaust();
            }
        }
    }
}
