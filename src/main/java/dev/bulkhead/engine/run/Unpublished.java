package dev.bulkhead.engine.run;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Plan;
import dev.bulkhead.engine.table.Tables;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.Instants;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The tables of a batch run whose rows a staging sink has taken, and then failed to publish. Any thread may call it. */
final class Unpublished {

    private final Job job;
    private final Plan plan;
    private final Tables tables;
    private final Consumer<TableFailure> announce;
    private final Map<TablePath, TableFailure> failures = new ConcurrentHashMap<>();

    /** {@code announce} hears of the failures of tables that an earlier process has copied. */
    Unpublished(Job job, Plan plan, Tables tables, Consumer<TableFailure> announce) {
        this.job = job;
        this.plan = plan;
        this.tables = tables;
        this.announce = announce;
    }

    /** Fails the tables whose commit has got stuck. */
    synchronized void review() throws Fault.Shared {
        Instants instants = plan.sink().instants();
        Side.sink(job).call(instants::stuck).forEach((table, stuck) -> {
            if (!failures.containsKey(table)
                    && plan.tables().stream().anyMatch(own -> own.path().equals(table))) {
                TableFailure failure = plan.judge()
                        .blame(table, Phase.CHECKPOINT, stuck.error())
                        .withPartial(stuck.decided());
                failures.put(table, failure);
                Side.sink(job).run(() -> instants.giveUp(table));
                if (!tables.quarantine(failure)) {
                    announce.accept(failure);
                }
            }
        });
    }

    Set<TablePath> tables() {
        return failures.keySet();
    }

    /** No table is done before it is published. Until then it has the given state. */
    List<TableStatus> correct(List<TableStatus> statuses, TableState meanwhile) {
        Map<TablePath, InstantCounts> counts = plan.sink().instants().counts();
        if (counts.isEmpty()) {
            return statuses;
        }
        return statuses.stream()
                .map(status -> {
                    InstantCounts own = counts.getOrDefault(status.table(), InstantCounts.NONE);
                    TableFailure failure = failures.get(status.table());
                    if (failure != null && (status.failure() == null || failure.partial())) {
                        return TableStatus.failed(failure).with(TableState.QUARANTINED, own);
                    }
                    return status.with(
                            status.state() == TableState.DONE && own.pending() > 0 ? meanwhile : status.state(), own);
                })
                .toList();
    }
}
