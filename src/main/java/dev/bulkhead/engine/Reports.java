package dev.bulkhead.engine;

import dev.bulkhead.engine.checkpoint.Ledger;
import dev.bulkhead.engine.checkpoint.Signal;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Keeps the job's state in step with one process's run. Any thread may call it. */
final class Reports {
    private final String job;
    private final StateFolder state;
    private final Ending ending;
    private final Clock clock;
    private final Instant began;
    private final Ledger ledger = new Ledger();
    private RunKind kind = RunKind.NEW;
    private boolean ended;

    Reports(String job, StateFolder state, Ending ending, Clock clock) {
        this.job = job;
        this.state = state;
        this.ending = ending;
        this.clock = clock;
        this.began = clock.instant();
    }

    /** The process has started, and does not know its tables yet. */
    synchronized void begin() throws IOException {
        state.writeSummary(of(List.of()));
    }

    /** The tables are known. Called again for each try after a shared failure. */
    synchronized void open(RunKind opened, List<TableStatus> tables) throws IOException {
        kind = opened;
        ledger.open(tables);
        checkpoint(List.of());
        summary(tables);
    }

    synchronized void checkpoint(List<Signal> signals) throws IOException {
        if (!ended) {
            state.writeStatus(of(ledger.commit(signals)));
        }
    }

    /** A table has failed. */
    synchronized void summary(List<TableStatus> tables) throws IOException {
        state.writeSummary(of(tables));
    }

    synchronized void end(List<TableStatus> tables) throws IOException {
        ended = true;
        JobReport report = of(tables);
        state.writeSummary(report);
        state.writeStatus(report);
    }

    synchronized JobReport of(List<TableStatus> tables) {
        return ending.report(job, kind, ended, tables, Duration.between(began, clock.instant()));
    }
}
