package dev.bulkhead.engine.table;

import dev.bulkhead.engine.event.Echoes;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Tries;
import dev.bulkhead.engine.letters.TableLetters;
import dev.bulkhead.engine.plan.PlannedTable;
import dev.bulkhead.engine.resume.Division;
import dev.bulkhead.engine.resume.TableJournal;
import dev.bulkhead.engine.schedule.Lane;
import dev.bulkhead.engine.work.Outcome;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.TableReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * A worker's help with the chunks of another's table. They take the table's route here, but the table's fate is its owner's:
 * a chunk that fails goes back, and the owner meets the failure itself, or sets the bad rows aside.
 */
public final class Errand implements Flow {
    private final TableRun table;
    private final Workplace place;
    private final Copier copier;
    private final List<String> ranges;
    private final String vantage;
    private final Map<Integer, Consumer<Settlement>> borrowed = new ConcurrentHashMap<>();

    private Errand(TableRun table, Workplace place, Sink sink, List<String> ranges, String vantage) {
        this.table = table;
        this.place = place;
        this.copier = new Copier(place, sink, false);
        this.ranges = ranges;
        this.vantage = vantage;
    }

    /** Joins the owner's load. Empty if this worker does not see the table as the owner does, or cannot write beside it. */
    public static Optional<Errand> join(
            PlannedTable planned,
            TableJournal journal,
            TableLetters letters,
            String vantage,
            Sink sink,
            Echoes echoes,
            Workplace place)
            throws Exception {
        TableSchema schema;
        Optional<Division> fitting;
        try (TableReader reader = planned.source().open()) {
            schema = reader.schema();
            fitting = journal.divisionFor(schema, planned.destination());
            if (fitting.isEmpty() || !reader.seesAs(vantage)) {
                return Optional.empty();
            }
        }
        Division division = fitting.get();
        if (!journal.portion().resume(division, schema)) {
            return Optional.empty();
        }
        try (Echoes.Hush unused = echoes.hush()) {
            sink.inspect(List.of(planned.destination()));
            return sink.resume(schema, planned.destination(), division.stamp().footprint(), false, false)
                    .map(target -> {
                        TableRun table = new TableRun(planned, journal, letters);
                        table.aimAt(target, schema);
                        return new Errand(table, place, sink, division.ranges(), vantage);
                    });
        }
    }

    /** Has a worker copy the chunk. Tells once what has become of it, and then that the route is through with it. */
    public void copy(int number, Consumer<Settlement> onSettled, Runnable whenThrough) {
        borrowed.put(number, onSettled);
        Unit unit = new Unit(
                this, Unit.Step.BORROWED, new Piece(number, new Chunk(ranges.get(number), vantage)), new Tries());
        Runnable through = () -> {
            settle(number, table.isInDoubt() || place.isBroken() ? new Settlement.Unknown() : new Settlement.Undone());
            whenThrough.run();
        };
        place.scheduler().submit(Lane.CHUNK, () -> {
            if (isOver()) {
                through.run();
            } else {
                place.routes().send(unit, through);
            }
        });
    }

    private void settle(int number, Settlement how) {
        Optional.ofNullable(borrowed.remove(number)).ifPresent(owner -> owner.accept(how));
    }

    /** Has its chunks end soon, undone. */
    public void abandon() {
        table.abandon();
    }

    public boolean isOver() {
        return table.isAbandoned() || place.isHalted();
    }

    @Override
    public TableRun table() {
        return table;
    }

    @Override
    public Outcome perform(Unit unit) throws Fault {
        return place.perform(() -> copier.run(unit));
    }

    @Override
    public void advance(Unit unit, Outcome outcome) {
        if (outcome instanceof Copied.OneChunk chunk) {
            Map<String, Long> nulled =
                    table.planned().source().nulled(unit.piece().chunk());
            settle(unit.piece().number(), new Settlement.Committed(chunk.rows(), chunk.time(), nulled));
        } else if (outcome instanceof Outcome.Outdated) {
            abandon();
        }
    }

    @Override
    public boolean quarantine(TableFailure failure) {
        if (failure.partial() && failure.phase() == Phase.CHECKPOINT) {
            writeOff();
        } else if (!table.isAbandoned()) {
            place.listener()
                    .warn(
                            table.path(),
                            "This worker leaves a chunk, and all further ones, to the table's owner: "
                                    + failure.message());
        }
        abandon();
        return false;
    }

    /** A chunk that may still commit must not be copied again before a new term has fenced it off. */
    @Override
    public void writeOff() {
        table.markInDoubt();
        place.fail(Fault.Shared.passing(
                "A chunk of " + table.path() + " does not end on this worker, and may yet commit."));
        List.copyOf(borrowed.keySet()).forEach(number -> settle(number, new Settlement.Unknown()));
    }
}
