package dev.bulkhead.engine.run;

import dev.bulkhead.engine.cluster.Closing;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Why a run is ending early. The first reason stands, except that a shared failure is always reported. */
public final class Ending {
    private Fault.@Nullable Shared fault;
    private @Nullable String givenUp;
    private boolean failedFast;
    private boolean canceled;
    private boolean stopWanted;
    private boolean sealed;
    private boolean drained;
    private boolean exhausted;
    private boolean over;
    private boolean adjourned;
    private boolean stopsAll;
    private boolean concluded;
    private @Nullable JobReport adopted;
    private volatile boolean halted;

    public boolean isHalted() {
        return halted;
    }

    public synchronized boolean isBroken() {
        return fault != null;
    }

    public synchronized boolean isMistaken() {
        return fault != null && fault.isMistake();
    }

    public synchronized void fail(Fault.Shared cause) {
        fault = fault == null ? cause : fault;
        halted = true;
    }

    synchronized void failFast() {
        failedFast |= !halted;
        halted = true;
    }

    /** Too many tables have failed. */
    synchronized void giveUp(String reason) {
        givenUp = halted ? givenUp : reason;
        halted = true;
    }

    /** A streaming job has no healthy table left. */
    synchronized void exhaust() {
        exhausted |= !halted;
        halted = true;
    }

    /** A streaming job has been cut over. Returns false if it was ending for another reason. */
    public synchronized boolean drained() {
        drained |= !halted;
        halted = true;
        return drained;
    }

    /** The term is over, and not by this worker's doing. A failure that may pass is put down to that. */
    public synchronized void follow(Closing closing) {
        switch (closing.reason()) {
            case FAILED_FAST -> failFast();
            case GIVEN_UP -> giveUp(closing.explanation());
            case ADJOURNED, LEFT -> {
                adjourned |= !halted || passing().isPresent();
                halted = true;
            }
        }
    }

    /** What the cluster's other workers have to know of it. */
    public synchronized Closing closing() {
        if (givenUp != null) {
            return new Closing(Closing.Reason.GIVEN_UP, givenUp);
        }
        if (failedFast) {
            return new Closing(Closing.Reason.FAILED_FAST, "");
        }
        return canceled ? new Closing(Closing.Reason.LEFT, "") : Closing.ADJOURNED;
    }

    /** The leader cannot finish the sink in this term, since another worker may still write. */
    public synchronized void interrupt() {
        if (drained) {
            fail(
                    Fault.Shared.lasting(
                            "A worker was lost during the cut-over, and the others go on. Give the order again, on one of them."));
        }
        adjourned |= !halted;
        halted = true;
    }

    /** The leader finishes the sink, so what goes wrong from here on counts, although the term may have ended first. */
    public synchronized void finish() {
        adjourned &= fault != null;
    }

    /** Whether another term follows at once. What has gone wrong since the last one ended does not count. */
    public synchronized boolean isAdjourned() {
        return adjourned && !concluded && adopted == null;
    }

    /** Whether it is more than this process that ends. */
    public synchronized boolean endsJob() {
        return failedFast || givenUp != null || drained || exhausted || stopsAll || adopted != null;
    }

    /** The cluster's leader ends the job as it stands. */
    public synchronized void conclude() {
        concluded = true;
    }

    /** The cluster's leader has ended the job so. */
    public synchronized void adopt(JobReport report) {
        if (!over) {
            adopted = report;
            fault = adjourned || passing().isPresent() || stopsAll ? null : fault;
            stopWanted = true;
            halted = true;
            notifyAll();
        }
    }

    public synchronized boolean isStopped() {
        return stopsAll;
    }

    public synchronized boolean isAdopted() {
        return adopted != null;
    }

    /** Like {@link #cancel}, for all of the job's processes. */
    public synchronized void stop() {
        stopsAll = true;
        cancel();
    }

    /** No try follows. */
    public synchronized void close() {
        over = true;
    }

    public synchronized boolean isOver() {
        return over || (halted && passing().isEmpty() && (stopWanted || !isAdjourned()));
    }

    public synchronized void cancel() {
        canceled |= (!halted || adjourned) && !sealed;
        stopWanted = true;
        halted = true;
        notifyAll();
    }

    /** The shared failure, if it is all that keeps the run from going on, and may pass. */
    public synchronized Optional<Fault.Shared> passing() {
        return Optional.ofNullable(fault)
                .filter(shared ->
                        shared.mayPass() && !failedFast && givenUp == null && !stopWanted && !drained && !exhausted);
    }

    /** Waits, and then forgets the shared failure. Returns false if the run is canceled meanwhile. */
    public synchronized boolean recover(Duration pause) throws InterruptedException {
        long deadline = System.nanoTime() + pause.toNanos();
        for (long left = pause.toNanos(); !stopWanted && left > 0; left = deadline - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        fault = null;
        adjourned = false;
        sealed = false;
        canceled = stopWanted;
        halted = stopWanted;
        return !halted;
    }

    /** How the run ends if nothing else goes wrong. From here on it is too late to cancel it. */
    synchronized JobReport seal(String job, List<TableStatus> tables) {
        sealed = true;
        return report(job, RunKind.NEW, true, tables, Duration.ZERO);
    }

    synchronized JobReport report(String job, RunKind kind, boolean ended, List<TableStatus> tables, Duration elapsed) {
        if (ended && adopted != null && fault == null) {
            return new JobReport(
                    job,
                    adopted.kind(),
                    adopted.status(),
                    adopted.error(),
                    adopted.failedFast(),
                    adopted.tables(),
                    elapsed);
        }
        boolean whole = !tables.isEmpty() && tables.stream().allMatch(table -> table.state() == TableState.DONE);
        JobStatus status;
        if (!ended) {
            status = JobStatus.RUNNING;
        } else if (kind == RunKind.STREAM) {
            boolean sound = fault == null
                    && givenUp == null
                    && !failedFast
                    && tables.stream().allMatch(table -> table.failure() == null);
            status = !sound ? JobStatus.FAILED : drained ? JobStatus.FINISHED : JobStatus.CANCELED;
        } else if (canceled && fault == null) {
            status = JobStatus.CANCELED;
        } else {
            status = fault == null && (whole || tables.isEmpty()) ? JobStatus.FINISHED : JobStatus.FAILED;
        }
        return new JobReport(
                job, kind, status, fault == null ? givenUp : fault.getMessage(), failedFast, tables, elapsed);
    }
}
