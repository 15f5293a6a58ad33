package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.backlog.Backlog;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.engine.work.Outcome;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.RowMissingException;
import java.util.Optional;

/**
 * One worker's way to get a slice through. Where the target refuses it or lacks a row, the courier goes again, with more rows read
 * anew from the source or with fewer changes, before the table is blamed.
 */
final class Courier {

    private final Setup setup;
    private final Slice slice;
    private final TableStream table;
    private final boolean probes;

    /** How many changes its latest delivery took. */
    private long taken;

    Courier(Setup setup, Slice slice, boolean probes) {
        this.setup = setup;
        this.slice = slice;
        this.table = slice.table();
        this.probes = probes;
    }

    Outcome deliver() throws Fault {
        return deliver(setup.log().canFetch() ? Rereading.Need.MARKED : Rereading.Need.LEAST, Long.MAX_VALUE);
    }

    private Outcome deliver(Rereading.Need need, long mostChanges) throws Fault {
        Attempt attempt = setup.place().attempts().begin(slice);
        boolean keyed = false;
        try (attempt) {
            if (!slice.enter(attempt)) {
                return new Outcome.Abandoned();
            }
            if (probes) {
                attempt.enterUnwatched(Phase.CHECKPOINT);
                setup.sink().instants().probe(table.path());
            }
            Fitting fitting = table.fitter().fit(table.entry(), table.shaper(), attempt);
            slice.beginTrail();
            keyed = !fitting.identity().isEmpty();
            return bring(fitting, need, mostChanges, attempt);
        } catch (Backlog.Damaged damage) {
            return new Outcome.Outdated(String.valueOf(damage.getMessage()));
        } catch (RowMissingException missing) {
            if (!setup.log().canFetch()) {
                return singleOut(need, attempt, missing);
            }
            return keyed && need == Rereading.Need.MARKED
                    ? deliver(Rereading.Need.PARTIAL, mostChanges)
                    : new Outcome.Outdated(String.valueOf(missing.getMessage()));
        } catch (Exception error) {
            Judge judge = setup.place().judge();
            if (readsAlteredTable(attempt, error)) {
                return new Outcome.Outdated(
                        "some of its rows have to be read again, and its structure has changed meanwhile");
            }
            boolean mendable = probes
                    && keyed
                    && setup.log().canFetch()
                    && need != Rereading.Need.ALL
                    && (judge.concernsRow(attempt.phase(), error) || mayBeLetterLimit(attempt, error));
            return mendable
                    ? deliver(Rereading.Need.ALL, mostChanges)
                    : setup.place().attempts().explain(attempt, error);
        } catch (Error fatal) {
            throw Judge.unforeseen(fatal, setup.place().job().secrets());
        }
    }

    /** Neither the source nor a fresh copy would bring the row. So the slice is halved until one change is left, which is refused. */
    private Outcome singleOut(Rereading.Need need, Attempt attempt, RowMissingException missing) throws Fault {
        if (taken > 1) {
            return deliver(need, taken / 2);
        }
        // Its letter could take the place of one that has the whole row.
        boolean rowsAside =
                Side.sink(setup.place().job()).call(() -> setup.admissions().hasRowsAside(table.path()));
        if (need == Rereading.Need.LEAST && !rowsAside) {
            return deliver(Rereading.Need.PARTIAL, 1);
        }
        Refusal reason = Refusal.ofTable(
                String.valueOf(missing.getMessage()),
                rowsAside
                        ? "Replay or discard the table's dead letters, which may have that row, and it goes on by itself"
                        : "Put the row into the target, or have the source's writer send every value of an update");
        return setup.place().attempts().explain(attempt, reason);
    }

    private boolean mayBeLetterLimit(Attempt attempt, Exception error) {
        return setup.place().job().deadLetters().enabled()
                && attempt.phase() == Phase.RUNTIME_WRITE
                && error instanceof Refusal refusal
                && refusal.scope() == Scope.TABLE;
    }

    private Outcome bring(Fitting fitting, Rereading.Need need, long mostChanges, Attempt attempt) throws Exception {
        Turning turning = new Turning(setup, slice, attempt);
        Optional<Settling.Sighting> sighting = table.settling().take();
        Optional<Delivery.Delivered> settled =
                sighting.isPresent() ? turning.settle(fitting.source(), sighting.get()) : Optional.empty();
        if (settled.isPresent()) {
            return settled.get();
        }
        Delivery delivery = new Delivery(setup, slice, attempt, fitting);
        try {
            return delivery.run(need, Math.min(mostChanges, table.pace().mostChanges()));
        } catch (Turning.Loosened loosened) {
            attempt.releaseWriter();
            return turning.loosen(loosened.succession);
        } finally {
            taken = delivery.taken();
        }
    }

    /** Rows cannot be read again by a structure that their table no longer has. */
    private boolean readsAlteredTable(Attempt attempt, Exception error) {
        return attempt.phase() == Phase.RUNTIME_READ
                && !attempt.isInterrupted()
                && table.settling().isOpen()
                && Side.source(setup.place().job()).diagnose(error).scope() == Scope.TABLE;
    }
}
