package dev.bulkhead.engine.table;

import dev.bulkhead.engine.schedule.Lane;
import dev.bulkhead.model.TableState;
import dev.bulkhead.plugin.Sink;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Decides which of a table's units comes next, and ends the table when none is left. */
final class TableFlow {

    private final TableRun table;
    private final Sink sink;
    private final Tables.Surroundings context;
    private final Runnable onEnd;
    private final AtomicInteger unitsOut = new AtomicInteger();
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile boolean outdated;
    private volatile boolean divided;

    TableFlow(TableRun table, Sink sink, Tables.Surroundings context, Runnable onEnd) {
        this.sink = sink;
        this.onEnd = onEnd;
        this.table = table;
        this.context = context;
    }

    void start() {
        submit(Lane.FRESH, Unit.of(table, Unit.Step.START, Piece.WHOLE));
    }

    void advance(Unit unit, Outcome outcome) {
        table.committed(outcome.rows());
        if (outcome instanceof Outcome.Completed) {
            table.become(TableState.DONE);
            context.listener().tableDone(table.path(), table.status().rowsWritten());
        } else if (outcome instanceof Outcome.Divided parts) {
            divided = true;
            parts.pieces().forEach(piece -> submit(Lane.CHUNK, Unit.of(table, Unit.Step.CHUNK, piece)));
        } else if (outcome instanceof Outcome.Postponed) {
            submit(Lane.SLOW, unit);
        } else if (outcome instanceof Outcome.Outdated change) {
            outdated = true;
            context.listener().warn(table.path(), "Copied again from the start, because " + change.reason() + ".");
        }
    }

    private void submit(Lane lane, Unit unit) {
        unitsOut.incrementAndGet();
        Lane chosen = table.isSlow() ? Lane.SLOW : lane;
        context.scheduler().submit(chosen, () -> dispatch(chosen, unit));
    }

    private void dispatch(Lane lane, Unit unit) {
        if (outdated || context.halted().getAsBoolean()) {
            unitThrough();
        } else if (table.isSlow() && lane != Lane.SLOW) {
            submit(Lane.SLOW, unit);
            unitThrough();
        } else {
            context.routes().send(unit, this::unitThrough);
        }
    }

    private void unitThrough() {
        if (unitsOut.decrementAndGet() > 0) {
            return;
        }
        boolean goesOn =
                table.state() == TableState.COPYING && !context.halted().getAsBoolean();
        if (goesOn && outdated) {
            outdated = false;
            divided = false;
            table.startAgain();
            submit(Lane.CHUNK, Unit.of(table, Unit.Step.START, Piece.WHOLE));
        } else if (goesOn && divided) {
            divided = false;
            submit(Lane.CHUNK, Unit.of(table, Unit.Step.COMPLETE, Piece.WHOLE));
        } else {
            end();
        }
    }

    private void end() {
        try {
            if (table.state() != TableState.DONE) {
                table.become(TableState.PENDING);
                discard();
            }
            context.checkpoints().touch(table);
            context.routes().retire(table);
        } finally {
            writeOff();
        }
    }

    /** Stops the job from waiting for the table. */
    void writeOff() {
        if (ended.compareAndSet(false, true)) {
            onEnd.run();
        }
    }

    private void discard() {
        // After a shared failure, the next try or run sorts things out by the journal.
        if (table.isInDoubt()
                || table.isWorthKeeping()
                || (table.journal().isKept() && context.broken().getAsBoolean())) {
            return;
        }
        try {
            table.journal().forget();
            table.letters().forget();
            sink.discard(table.path());
        } catch (Exception unreachable) {
            context.listener()
                    .warn(
                            table.path(),
                            "A staging table named _bulkhead_… may be left at the sink. The next run drops it, and so does bulkhead drop.");
        }
    }
}
