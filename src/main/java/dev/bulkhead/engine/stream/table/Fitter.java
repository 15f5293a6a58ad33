package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.schema.Shaper;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.TableChangedException;
import java.util.List;
import java.util.Optional;

/** Keeps one table's {@link Fitting}, and makes it anew after anything that may have changed either end. */
public final class Fitter {
    private final ChangeLog log;
    private final Sink sink;
    private volatile boolean inspected;
    private volatile Optional<Fitting> fitting = Optional.empty();
    private volatile boolean targetWasGone;
    private long forgotten;

    Fitter(ChangeLog log, Sink sink) {
        this.log = log;
        this.sink = sink;
    }

    /** To be run once the target has been inspected, together with other tables'. */
    public synchronized Runnable primer() {
        long asked = forgotten;
        return () -> {
            synchronized (this) {
                inspected = forgotten == asked;
            }
        };
    }

    synchronized void forget() {
        forgotten++;
        inspected = false;
        fitting = Optional.empty();
    }

    /** The target first gets the schema changes that it is owed. */
    Fitting fit(Draft.Entry table, Shaper shaper, Attempt attempt) throws Exception {
        Structure structure = shaper.current().orElseThrow().structure();
        Optional<Fitting> known = fitting.filter(
                earlier -> earlier.table().equals(table) && earlier.structure().equals(structure));
        if (known.isPresent() && !shaper.owes()) {
            return known.get();
        }
        boolean primed = inspected;
        forget();
        attempt.enterUnwatched(Phase.SINK_INIT);
        if (!primed) {
            sink.inspect(List.of(table.destination()));
        }
        requireTarget(table.destination());
        shaper.pay(table.destination(), attempt);

        attempt.enterUnwatched(Phase.SOURCE_INIT);
        LoggedTable source = log.recall(table.selection(), structure);
        TableSchema schema = source.schema();
        List<String> identity = source.identity();

        attempt.enterUnwatched(Phase.SINK_INIT);
        Fitting made = new Fitting(table, structure, source, sink.follow(schema, identity, table.destination()));
        fitting = Optional.of(made);
        return made;
    }

    /** A target that is gone may be in the middle of someone's maintenance, so it is not made anew unasked. */
    private void requireTarget(Destination destination) throws Exception {
        if (!sink.holds(destination, false)) {
            targetWasGone = true;
            throw Refusal.ofTable(
                            "the target " + destination.target() + " is gone",
                            "Put it back, or have it created and copied afresh with bulkhead resync")
                    .showing(Evidence.of(Cause.MISSING_TARGET));
        }
        boolean emptied = targetWasGone && !sink.holds(destination, true);
        targetWasGone = false;
        if (emptied) {
            throw new TableChangedException("its target was dropped, and has come back empty");
        }
    }
}
