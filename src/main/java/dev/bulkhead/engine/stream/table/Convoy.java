package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.fault.Tries;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.engine.work.Outcome;
import dev.bulkhead.engine.work.Task;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.JointWriter;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.UnknownCommitException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Commits several tables' slices in one transaction, with all their bookmarks. It blames no table: whatever goes wrong, each
 * slice either gets through with fewer others, or is tried alone on its own route.
 */
final class Convoy implements Task, Attempt.Owner {
    private record Arrived(@Override long rows) implements Outcome {}

    /** Nothing was committed, because of some rider. */
    private record Tripped() implements Outcome {}

    private final Workplace place;
    private final Sink sink;
    private final List<Rider> riders;
    private final Tries tries = new Tries();
    private Outcome outcome = new Outcome.Abandoned();

    Convoy(Workplace place, Sink sink, List<Rider> riders) {
        this.place = place;
        this.sink = sink;
        this.riders = riders;
    }

    @Override
    public Outcome perform() throws Fault {
        try {
            return place.perform(this::write);
        } finally {
            riders.forEach(rider -> rider.slice().leave());
        }
    }

    private Outcome write() throws Fault {
        Attempt attempt = place.attempts().begin(this);
        try (attempt) {
            if (!riders.stream().allMatch(rider -> rider.slice().enter(attempt))) {
                return riders.size() > 1 ? new Tripped() : new Outcome.Abandoned();
            }
            attempt.enter(Phase.RUNTIME_WRITE);
            JointWriter writer = attempt.hold(sink.join());
            writer.apply(riders.stream().map(Rider::share).toList());
            attempt.enter(Phase.CHECKPOINT);
            writer.commit(Step.SLICE, Edit.all(riders.stream().map(Rider::edit).toList()));
            return new Arrived(
                    riders.stream().mapToLong(rider -> rider.arrival().rows()).sum());
        } catch (UnknownCommitException unknown) {
            throw place.judge().inDoubt(unknown);
        } catch (Exception error) {
            return explain(attempt, error);
        } catch (Error fatal) {
            throw Judge.unforeseen(fatal, place.job().secrets());
        }
    }

    private Outcome explain(Attempt attempt, Exception error) throws Fault {
        if (attempt.isInterrupted()) {
            return new Outcome.Postponed();
        }
        Diagnosis diagnosis = Side.sink(place.job()).diagnose(error);
        if (diagnosis.scope() == Scope.SHARED && attempt.phase() == Phase.RUNTIME_WRITE && riders.size() > 1) {
            // So many tables at once may have used up the server's locks. If it is something else, the slices meet it
            // too.
            return new Outcome.Postponed();
        }
        if (diagnosis.scope().isShared()) {
            throw Side.sink(place.job()).shared(error);
        }
        return diagnosis.scope() == Scope.TRANSIENT && !diagnosis.blocked() ? new Outcome.Postponed() : new Tripped();
    }

    @Override
    public void advance(Outcome result) {
        outcome = result;
        if (result instanceof Arrived) {
            riders.forEach(rider -> rider.slice().advance(rider.arrival()));
        }
    }

    /** Sends the riders on their ways, once the route is through. */
    void disband(Consumer<List<Rider>> again) {
        if (outcome instanceof Tripped && riders.size() > 1) {
            again.accept(riders.subList(0, riders.size() / 2));
            again.accept(riders.subList(riders.size() / 2, riders.size()));
        } else if (outcome instanceof Tripped) {
            riders.get(0).slice().table().pace().markTroublesome();
            riders.get(0).slice().table().fitter().forget();
            riders.get(0).slice().goAlone();
        } else if (outcome instanceof Outcome.Postponed) {
            riders.forEach(rider -> rider.slice().goAlone());
        } else {
            riders.forEach(rider -> rider.slice().end());
        }
    }

    @Override
    public TablePath path() {
        return riders.get(0).slice().path();
    }

    @Override
    public List<TablePath> paths() {
        return riders.stream().map(rider -> rider.slice().path()).toList();
    }

    @Override
    public boolean copies() {
        return false;
    }

    @Override
    public Tries tries() {
        return tries;
    }

    @Override
    public boolean isSlow() {
        return false;
    }

    @Override
    public void markSlow() {
        // Once it is postponed, each slice shows by itself whether it is slow.
    }

    @Override
    public void writeOff(Optional<TableFailure> failure) {
        place.fail(
                Fault.Shared.passing("A connection to the sink no longer answers. Check that server and the network."));
    }
}
