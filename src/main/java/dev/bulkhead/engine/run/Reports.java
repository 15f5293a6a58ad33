package dev.bulkhead.engine.run;

import dev.bulkhead.engine.checkpoint.Ledger;
import dev.bulkhead.engine.checkpoint.Signal;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.state.RunRecorder;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Keeps the job's state in step with one process's run. Any thread may call it. */
public final class Reports {
    private final Job job;
    private final StateFolder state;
    private final Ending ending;
    private final Overview overview;
    private final Clock clock;
    private final Instant began;
    private final Ledger ledger = new Ledger();
    private final Chronicle chronicle;
    private volatile RunKind kind = RunKind.NEW;
    private volatile boolean told;
    private boolean ended;

    public Reports(Job job, StateFolder state, Ending ending, Overview overview, Clock clock) {
        this.overview = overview;
        this.job = job;
        this.state = state;
        this.ending = ending;
        this.clock = clock;
        this.began = clock.instant();
        this.chronicle = overview.chronicle(new Chronicle.Own(
                new RunRecorder(state.store(job.store()), job.store().keptRuns(), began)));
    }

    /** The process has started, and knows only what an earlier one has said of its tables, if anything. */
    public synchronized void begin(RunKind presumed, List<TableStatus> standing) throws IOException {
        kind = presumed;
        JobReport report = of(standing);
        state.writeSummary(report);
        if (!standing.isEmpty() || presumed == RunKind.STREAM) {
            state.writeStatus(report);
        }
        Daemon.thread("bulkhead-state", () -> enter(report)).start();
    }

    /** The tables are known. Called again for each try after a shared failure. */
    synchronized void open(RunKind opened, List<TableStatus> tables) throws IOException {
        kind = opened;
        ledger.open(tables);
        JobReport report = of(ledger.commit(List.of()));
        // The tables wait for the first checkpoint, so a short run writes each of them once.
        chronicle.open(report);
        state.writeStatus(report);
        summary(tables);
    }

    synchronized void checkpoint(List<Signal> signals) throws IOException {
        standing(ledger.commit(signals));
    }

    /** The tables stand so, as of a checkpoint. */
    synchronized void standing(List<TableStatus> tables) throws IOException {
        if (!ended) {
            record(of(tables));
        }
    }

    /** A table has failed. */
    synchronized void summary(List<TableStatus> tables) throws IOException {
        if (!ended) {
            state.writeSummary(of(tables));
        }
    }

    /** Both {@link #standing} and {@link #summary}, from one look at all workers' tables. */
    public synchronized void refresh(List<TableStatus> tables) throws IOException {
        if (!ended) {
            JobReport report = of(tables);
            record(report);
            state.writeSummary(report);
        }
    }

    private void record(JobReport report) throws IOException {
        chronicle.record(report);
        state.writeStatus(report);
    }

    /** A place that cannot take the ending makes it a failure, which the other places must then tell too. */
    public synchronized void end(List<TableStatus> tables) {
        ended = true;
        boolean brokenBefore = ending.isBroken();
        publish(tables);
        if (ending.isBroken() && !brokenBefore) {
            publish(tables);
        }
        told = true;
    }

    /** It does not wait for a store that is stalled, and shows an ending only once that is recorded. */
    public JobReport of(List<TableStatus> tables) {
        return of(tables, told);
    }

    /** How the job would end now. */
    public JobReport preview(List<TableStatus> tables) {
        return of(tables, true);
    }

    private JobReport of(List<TableStatus> tables, boolean over) {
        return ending.report(job.name(), kind, over, overview.whole(tables), Duration.between(began, clock.instant()))
                .by(overview.workers());
    }

    private void publish(List<TableStatus> tables) {
        List<StateStore.Visitor<JobReport>> places =
                List.of(chronicle::record, state::writeSummary, state::writeStatus);
        for (StateStore.Visitor<JobReport> place : places) {
            try {
                place.visit(of(tables, true));
            } catch (IOException unwritable) {
                ending.fail(Judge.unforeseen(unwritable, job.secrets()));
            }
        }
    }

    /** Opens the store while the job starts, so that no table waits for the disk or the server. */
    private void enter(JobReport report) {
        try {
            chronicle.begin(report);
        } catch (IOException reportedLater) {
            // The next call tries again, before any table is copied, and its failure is the job's.
        }
    }
}
