package dev.bulkhead.engine.stream;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.letters.ChangeLetters;
import dev.bulkhead.engine.letters.ChangeReplay;
import dev.bulkhead.engine.letters.Replay;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.resume.Recipe;
import dev.bulkhead.engine.schema.Shapers;
import dev.bulkhead.engine.stream.feed.Logs;
import dev.bulkhead.engine.stream.notes.Bookmark;
import dev.bulkhead.engine.stream.notes.StreamRecords;
import dev.bulkhead.job.EndSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateStore;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Replays the letters of a streaming job that is not running. It reads no change. The caller holds the state folder. */
public record StoppedReplay(
        Job job,
        StateStore store,
        Warnings warnings,
        Replay.Listener listener,
        FailPoints failPoints,
        BooleanSupplier stopped) {
    static final String UNKNOWN = "the job no longer follows the table";
    static final String UNCOPIED = "the table needs a fresh copy, which supersedes its letters; let the job run";
    static final String UNALTERED = "its target has yet to take a schema change; replay again once the table streams";

    /** Returns how many letters a stop has left untried. */
    public int run() throws Fault.Shared {
        EndSpec to = job.sink().end();
        try (ChangeLog log = Logs.open(job, warnings);
                Sink sink = Side.sink(job).call(() -> to.connector().sink(to.address(), to.options(), warnings))) {
            sink.expectChanges();
            return Side.sink(job).call(() -> replay(log, sink));
        }
    }

    private int replay(ChangeLog log, Sink sink) throws Exception {
        Judge judge = new Judge(job, log, sink, Clock.systemUTC());
        Journal journal = sink.journal(job.name(), List.of());
        Draft draft = log.inbox().isPresent()
                ? Draft.recalled(job, log, log::list, journal, sink, warnings)
                : Draft.of(job, log.server(), Side.source(job).call(log::list), sink, judge, warnings);
        ChangeLetters letters = ChangeLetters.claim(job, journal, store, failPoints);
        StreamRecords records = StreamRecords.read(journal);
        Set<TablePath> tables = letters.tables();
        boolean followed = !tables.isEmpty()
                && records.job().isPresent()
                && Side.source(job)
                        .call(() -> Logs.resume(job, log, records, warnings))
                        .isPresent();
        int untried = 0;
        try {
            for (TablePath path : tables) {
                ChangeReplay replay = new ChangeReplay(path, letters.of(path), judge, listener, stopped);
                Optional<Draft.Entry> entry = draft.tables().stream()
                        .filter(table -> table.path().equals(path))
                        .findFirst();
                Optional<Bookmark.Origin> origin =
                        entry.filter(any -> followed).flatMap(table -> origin(records, table));
                if (origin.isPresent() && Shapers.owes(journal, path)) {
                    replay.leave(UNALTERED);
                } else if (origin.isPresent()) {
                    replay.run(log, sink, entry.orElseThrow(), origin.get().structure());
                } else {
                    replay.leave(entry.isPresent() ? UNCOPIED : UNKNOWN);
                }
                untried += replay.untried();
            }
        } finally {
            if (followed) {
                sink.finish();
            }
        }
        letters.mirror();
        return untried;
    }

    /** Nothing if the table's next step is a copy. */
    private Optional<Bookmark.Origin> origin(StreamRecords records, Draft.Entry table) {
        return records.bookmark(table.path())
                .filter(any -> records.isCurrent(Note.subject(table.path())))
                .map(Bookmark::origin)
                .filter(origin -> !origin.isBare() && origin.recipe().fits(Recipe.of(job, table), origin.created()));
    }
}
