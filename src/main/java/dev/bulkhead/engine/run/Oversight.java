package dev.bulkhead.engine.run;

import dev.bulkhead.engine.checkpoint.Checkpoints;
import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.trace.Tracer;
import dev.bulkhead.engine.watch.Counters;
import dev.bulkhead.engine.work.Routes;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.job.FailurePolicy;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.TableStatus;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** What a job's tries report to, and where its failure policy is kept. */
public record Oversight(
        Job job,
        Ending ending,
        Reports reports,
        Team team,
        @Override Optional<Term> term,
        @Override JobListener listener,
        @Override Counters counters,
        @Override Optional<Tracer> tracer,
        @Override Routes routes,
        @Override Checkpoints checkpoints)
        implements Workplace.Host {
    @Override
    public boolean isHalted() {
        return ending.isHalted();
    }

    @Override
    public boolean isBroken() {
        return ending.isBroken();
    }

    @Override
    public void fail(Throwable error) {
        ending.fail(Judge.unforeseen(error, job.secrets()));
    }

    /** One of the try's tables has failed, which makes so many. */
    void applyPolicy(long failed) {
        team.countFailures(failed);
        judge(failed);
    }

    /** Ends the job, unless it may go on with so many tables in quarantine. */
    public void judge(long failed) {
        int most = job.limits().maxFailed().orElse(Integer.MAX_VALUE);
        if (job.failurePolicy() == FailurePolicy.FAIL_FAST) {
            ending.failFast();
        } else if (failed > most) {
            ending.giveUp("More tables have failed than the " + most
                    + " that multi_table.max_failed allows. Mend them; the next run goes on from here.");
        }
    }

    /** All of the job's tables are in quarantine. */
    public void exhaust() {
        if (job.isEndless() && !isHalted() && !job.camel().consumed()) {
            listener.warn("The job ends, because no healthy table is left. Mend the causes, and run it again.");
            ending.exhaust();
        }
    }

    /** A table has failed or healed. */
    void summarize(List<TableStatus> tables) {
        try {
            reports.summary(tables);
        } catch (IOException unwritable) {
            fail(unwritable);
        }
    }
}
