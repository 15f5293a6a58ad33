package dev.bulkhead.engine.run;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.stream.table.Observer;
import dev.bulkhead.job.FailurePolicy;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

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
