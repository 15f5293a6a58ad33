package dev.bulkhead.engine;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.JobStatus;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a run is ending early. The first reason stands, except that a shared failure is always reported. */
final class Ending {

    private @Nullable String error;
    private boolean failedFast;
    private boolean canceled;
    private volatile boolean halted;

    boolean isHalted() {
        return halted;
    }

    synchronized void fail(Fault.Shared fault) {
        error = error == null ? fault.getMessage() : error;
        halted = true;
    }

    synchronized void failFast() {
        failedFast |= !halted;
        halted = true;
    }

    synchronized void cancel() {
        canceled |= !halted;
        halted = true;
    }

    synchronized JobReport report(String job, RunKind kind, boolean ended, List<TableStatus> tables, Duration elapsed) {
        boolean whole = !tables.isEmpty() && tables.stream().allMatch(table -> table.state() == TableState.DONE);
        JobStatus status;
        if (!ended) {
            status = JobStatus.RUNNING;
        } else if (canceled && error == null && !whole) {
            status = JobStatus.CANCELED;
        } else {
            status = error == null && (whole || tables.isEmpty()) ? JobStatus.FINISHED : JobStatus.FAILED;
        }
        return new JobReport(job, kind, status, error, failedFast, tables, elapsed);
    }
}
