package dev.bulkhead.engine.resume;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.plan.Plan;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.Warnings;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A process's part in one try at a batch run: all of it, or that of a cluster's leader or follower. One thread at a time calls it. */
public interface Part extends Draft.Reviser {
    static Part of(Job job, Request request, Tenure tenure, Warnings warnings, Clock clock) {
        Resumption whole = new Resumption(job, request, Optional.of(tenure), warnings, clock);
        return tenure.term()
                .filter(Term::isShared)
                .<Part>map(term -> term.leads()
                        ? new Leader(job, whole, term, warnings)
                        : new Follower(job, request, tenure, term, warnings, clock))
                .orElse(whole);
    }

    /** Known once the plan is made. */
    OpenRun run();

    /** Sorts the plan's tables by what is left to do for them. */
    Lineup lineUp(Plan plan) throws Fault.Shared;

    /** Returns when rows may be written. */
    void begin(Plan plan, Lineup lineup, BooleanSupplier halted) throws Fault.Shared, InterruptedException;

    /** Whether another worker may take its tables on, so that nothing may stay staged when the try ends. */
    default boolean handsOver() {
        return true;
    }

    /** Its own tables have ended. Asked until the answer is that the try has nothing more to wait for. */
    default boolean isThrough() throws Fault.Shared {
        return true;
    }

    /**
     * Nobody writes any more, and this process is to finish the sink: learns what the others have done.
     *
     * @param told all tables, as far as their workers have told of them
     */
    default void gather(Plan plan, List<TableStatus> told) throws Fault.Shared {}

    /** The others' tables of which the {@link #gather gathering} has found that nobody has told. Any thread may ask. */
    default List<TableStatus> untold() {
        return List.of();
    }
}
