package dev.bulkhead.engine.table;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Tries;
import dev.bulkhead.engine.plan.Plan;
import dev.bulkhead.engine.schedule.Lane;
import dev.bulkhead.engine.work.Outcome;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableState;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Decides which of a table's units comes next, and ends the table when none is left. */
final class TableFlow implements Flow {
    /** What the tables that are copied together have in common. */
    record Shop(Plan plan, Workplace place, Copier copier, Lending lending, Tables.Observer observer) {}

    private final TableRun table;
    private final Shop shop;
    private final Workplace context;
    private final Runnable onEnd;
    private final AtomicInteger unitsOut = new AtomicInteger();
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile Optional<Stock> stock = Optional.empty();
    private volatile boolean outdated;
    private volatile boolean divided;

    TableFlow(TableRun table, Shop shop, Runnable onEnd) {
        this.table = table;
        this.shop = shop;
        this.context = shop.place();
        this.onEnd = onEnd;
    }

    @Override
    public TableRun table() {
        return table;
    }

    private Unit unit(Unit.Step step, Piece piece) {
        return new Unit(this, step, piece, new Tries());
    }

    @Override
    public Outcome perform(Unit unit) throws Fault {
        return context.perform(() -> shop.copier().run(unit));
    }

    @Override
    public boolean quarantine(TableFailure failure) {
        if (!table.quarantine(failure)) {
            return false;
        }
        table.abandon();
        shop.observer().failed(requireNonNull(table.status().failure()));
        return true;
    }

    void start() {
        submit(Lane.FRESH, unit(Unit.Step.START, Piece.WHOLE));
    }

    @Override
    public void advance(Unit unit, Outcome outcome) {
        table.committed(outcome.rows());
        if (outcome instanceof Copied.Completed) {
            table.become(TableState.DONE);
            context.listener().tableDone(table.path(), table.status().rowsWritten());
        } else if (outcome instanceof Copied.Divided parts) {
            divided = true;
            unitsOut.addAndGet(parts.pieces().size());
            stock = Optional.of(new Stock(this, shop.plan().source(), parts));
            stock.ifPresent(shop.lending()::offer);
        } else if (outcome instanceof Copied.OneChunk chunk) {
            stock.ifPresent(own -> own.took(chunk.time()));
        } else if (outcome instanceof Outcome.Postponed) {
            submit(Lane.SLOW, unit);
        } else if (outcome instanceof Outcome.Outdated change) {
            outdated = true;
            context.listener().warn(table.path(), "Copied again from the start, because " + change.reason() + ".");
        }
    }

    boolean wantsChunks() {
        return !outdated && !table.isAbandoned() && !context.isHalted();
    }

    /** Has a worker take one of the chunks, if any is left by then. Each counts as a unit from its division on. */
    void callFor(Stock chunks) {
        Lane lane = table.isSlow() ? Lane.SLOW : Lane.CHUNK;
        context.scheduler()
                .submit(lane, () -> chunks.take().ifPresent(piece -> dispatch(lane, unit(Unit.Step.CHUNK, piece))));
    }

    void copiedElsewhere(Piece piece, Settlement.Committed commit) {
        long rows = commit.rows();
        table.journal().countChunk(piece.number(), table.journal().tally(rows, 0, table.elapsed()));
        table.planned().source().passOver(piece.chunk(), commit.nulled());
        table.sent(rows);
        table.committed(rows);
        context.checkpoints().touch(table);
        context.scheduler().submit(Lane.CHUNK, this::unitThrough);
    }

    /** The term is ending. The next one finds out from the journal. */
    void lostElsewhere() {
        table.markInDoubt();
        table.abandon();
        context.scheduler().submit(Lane.CHUNK, this::unitThrough);
    }

    private void submit(Lane lane, Unit unit) {
        unitsOut.incrementAndGet();
        Lane chosen = table.isSlow() ? Lane.SLOW : lane;
        context.scheduler().submit(chosen, () -> dispatch(chosen, unit));
    }

    private void dispatch(Lane lane, Unit unit) {
        if (outdated || context.isHalted()) {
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
        boolean goesOn = table.state() == TableState.COPYING && !table.isAbandoned() && !context.isHalted();
        if (goesOn && outdated) {
            outdated = false;
            divided = false;
            table.startAgain();
            submit(Lane.CHUNK, unit(Unit.Step.START, Piece.WHOLE));
        } else if (goesOn && divided) {
            divided = false;
            submit(Lane.CHUNK, unit(Unit.Step.COMPLETE, Piece.WHOLE));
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
            shop.observer().ended(table);
        } finally {
            writeOff();
        }
    }

    @Override
    public void writeOff() {
        if (ended.compareAndSet(false, true)) {
            onEnd.run();
        }
    }

    private void discard() {
        // After a shared failure, the next try or run sorts things out by the journal.
        if (table.isInDoubt() || table.isWorthKeeping() || (table.journal().isKept() && context.isBroken())) {
            return;
        }
        try {
            table.journal().forget();
            table.letters().forget();
            shop.plan().sink().discard(table.path());
        } catch (Exception unreachable) {
            context.listener()
                    .warn(
                            table.path(),
                            "A staging table named _bulkhead_… may be left at the sink. The next run drops it, and so does bulkhead drop.");
        }
    }
}
