package dev.bulkhead.engine.table;

import dev.bulkhead.engine.checkpoint.Checkpoints;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Tries;
import dev.bulkhead.engine.plan.Plan;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.UnknownCommitException;
import java.util.Deque;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BooleanSupplier;

/** Runs units of work on the calling worker, and turns whatever goes wrong into a {@link Fault}. */
public final class Copier {

    private static final int MOST_RESTARTS = 3;

    private final Job job;
    private final Plan plan;
    private final Checkpoints checkpoints;
    private final Set<Attempt> running = ConcurrentHashMap.newKeySet();
    private final BooleanSupplier halted;
    private final Deque<Batch> spareBatches = new ConcurrentLinkedDeque<>();

    public Copier(Job job, Plan plan, Checkpoints checkpoints, BooleanSupplier halted) {
        this.job = job;
        this.plan = plan;
        this.checkpoints = checkpoints;

        this.halted = halted;
    }

    public Outcome run(Unit unit) throws Fault {
        TableRun table = unit.table();
        Attempt attempt = new Attempt(unit);
        Batch batch = Objects.requireNonNullElseGet(spareBatches.pollFirst(), Batch::new);
        Pump pump = new Pump(attempt, checkpoints, batch, job.checkpointTimeout(), plan.judge());
        Transfer transfer = new Transfer(attempt, plan.sink(), checkpoints, pump);
        table.attempts().add(attempt);
        running.add(attempt);
        try (attempt) {
            if (halted.getAsBoolean()) {
                return new Outcome.Abandoned();
            }
            table.become(TableState.COPYING);
            Outcome outcome =
                    switch (unit.step()) {
                        case START -> transfer.start(job.source().chunkBytes());
                        case CHUNK -> transfer.chunk(unit.piece());
                        case COMPLETE -> transfer.complete();
                    };
            pump.sorting().committed();
            return outcome;
        } catch (Exception error) {
            table.sent(-pump.rows());
            return explain(unit, attempt, pump.sorting().reconsider(error, attempt.phase()));
        } catch (Error fatal) {
            throw Judge.unforeseen(fatal, job.secrets());
        } finally {
            pump.sorting().release();
            batch.clear();
            spareBatches.addFirst(batch);
            running.remove(attempt);
            table.attempts().remove(attempt);
            checkpoints.acknowledge(table);
        }
    }

    Set<Attempt> running() {
        return running;
    }

    private Outcome explain(Unit unit, Attempt attempt, Exception error) throws Fault {
        if (error instanceof UnknownCommitException unknown) {
            throw inDoubt(unit.table(), unknown);
        }
        Interruption interruption = attempt.interruption();
        if (interruption == Interruption.ABANDON) {
            return new Outcome.Abandoned();
        }
        if (interruption == Interruption.POSTPONE && attempt.phase() != Phase.CHECKPOINT) {
            return new Outcome.Postponed();
        }
        if (interruption == Interruption.OVERDUE) {
            throw overdue(attempt);
        }
        if (error instanceof TableChangedException) {
            if (unit.table().restarts() < MOST_RESTARTS) {
                return new Outcome.Outdated(String.valueOf(error.getMessage()));
            }
            throw new Fault.OfTable(
                    plan.judge()
                            .blame(
                                    unit.table().path(),
                                    Phase.RUNTIME_READ,
                                    Refusal.ofTable(
                                            "its copy started again " + MOST_RESTARTS + " times, at last because "
                                                    + error.getMessage(),
                                            "Run the job when the source is quieter, or raise source.chunk_size above the table's size")));
        }
        throw plan.judge().judge(unit.table().path(), attempt.phase(), error, unit.tries());
    }

    /** Writing again could double the rows, and discarding could drop them. Only a journal lets a later try find out. */
    private Fault inDoubt(TableRun table, UnknownCommitException unknown) {
        table.markInDoubt();
        if (table.journal().isKept()) {
            return plan.judge().inDoubt(unknown);
        }
        Refusal reason = new Refusal(
                Scope.TABLE,
                "the connection was lost during the commit, and without a journal it is not known whether the rows arrived",
                "Look at the target; a table with a key can simply be copied again",
                unknown.getCause());
        Fault fault = plan.judge().judge(table.path(), Phase.CHECKPOINT, reason, new Tries());
        return fault instanceof Fault.OfTable own
                ? new Fault.OfTable(own.failure().withPartial(true))
                : fault;
    }

    Fault overdue(Attempt attempt) {
        Phase phase = attempt.phase();
        Refusal reason = Refusal.ofTable(
                "no progress for " + Judge.spell(job.checkpointTimeout()) + " while waiting for the "
                        + (phase.atSource() ? "source" : "sink"),
                phase.atSource()
                        ? "Look for a lock or a slow where or query, or raise checkpoint.timeout"
                        : "Look for a lock or a slow trigger at the target, or raise checkpoint.timeout");
        Fault fault = plan.judge()
                .judge(
                        attempt.table().path(),
                        Phase.CHECKPOINT,
                        reason,
                        attempt.unit().tries());
        // A commit that was given up on may still go through.
        return fault instanceof Fault.OfTable own && phase == Phase.CHECKPOINT
                ? new Fault.OfTable(own.failure().withPartial(true))
                : fault;
    }
}
