package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Capacity;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.stream.notes.StreamRecords;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.StreamSpec;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.Warnings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Takes a streaming job's journal up, and has the source keep or go on with its log. */
public record Launch(Job job, Outset.Wish wish, ChangeLog log, Sink sink, Judge judge, Warnings warnings) {
    /** There is no such note, but the edit has to pass the fence. */
    private static final Edit NO_CHANGE =
            Edit.removing(Note.Key.ofJob("nothing").span());

    /** The whole job's outset, as yet without a reader. */
    public Outset connect() throws Fault.Shared {
        Side source = Side.source(job);
        List<Source.Listed> atFirst = source.call(log::list);
        Draft first = Draft.of(job, log.server(), atFirst, sink, judge, warnings);
        if (!wish.afresh().get() && LostJournal.needsFreshCopy(job, log, sink, warnings)) {
            wish.afresh().set(true);
        }
        Journal journal = claim(first.targetSchemas());
        Side.sink(job).run(() -> {
            if (log.inbox().isPresent()) {
                log.inbox().get().recall(journal);
            }
        });
        List<Source.Listed> listed = log.inbox().isPresent() ? source.call(log::list) : atFirst;
        Draft draft = listed.equals(atFirst) ? first : Draft.of(job, log.server(), listed, sink, judge, warnings);
        StreamRecords records = Side.sink(job).call(() -> StreamRecords.read(journal));
        Optional<Position> resumed = records.job().isEmpty() || wish.afresh().get()
                ? Optional.empty()
                : whileLeading(journal, () -> source.call(() -> Logs.resume(job, log, records, warnings)));
        Outset.Start start = resumed.isPresent()
                ? Outset.Start.RESUMED
                : records.job().isEmpty() && !wish.afresh().get() ? Outset.Start.FIRST : Outset.Start.AFRESH;
        Survey survey =
                whileLeading(journal, () -> new Survey(Set.copyOf(listed), draft, Map.of()).published(job, log));
        Optional<String> wanted =
                job.streaming().flatMap(StreamSpec::position).filter(any -> start == Outset.Start.FIRST);
        Position from = resumed.orElseGet(() ->
                whileLeading(journal, () -> source.call(() -> Logs.begin(log, wanted, wish.stopped()))));
        String run = start == Outset.Start.RESUMED
                ? records.job().orElseThrow().run()
                : java.util.UUID.randomUUID().toString();
        Side.sink(job).run(() -> {
            wish.tenure().term().filter(Term::isShared).ifPresent(any -> sink.share(survey.destinations()));
            sink.sweep(Set.of());
            sink.inspect(survey.destinations());
        });
        return new Outset(
                job,
                log,
                sink,
                judge,
                workers(),
                journal,
                records,
                survey,
                start,
                run,
                from,
                Optional.empty(),
                LoneFeed::of);
    }

    /**
     * Takes a step at the source, which knows nothing of the journal's fence. A leader that has been replaced unawares must
     * neither disturb its successor there, nor take what that has done for a loss.
     */
    public <T> T whileLeading(Journal journal, Supplier<T> step) throws Fault.Shared {
        requireClaim(journal);
        try {
            return step.get();
        } catch (Fault.Shared failure) {
            requireClaim(journal);
            throw failure;
        }
    }

    private void requireClaim(Journal journal) throws Fault.Shared {
        if (wish.tenure().term().isPresent()) {
            Side.sink(job).run(() -> journal.write(Step.INTEND, NO_CHANGE));
        }
    }

    public int workers() throws Fault.Shared {
        return Capacity.workers(job, log, sink, wish.tenure().processes(), Runtime.getRuntime(), warnings);
    }

    /** {@code schemas} are the targets'. */
    public Journal claim(List<String> schemas) throws Fault.Shared {
        return Side.sink(job).call(() -> {
            Journal journal = sink.journal(
                    job.name(), schemas.isEmpty() ? List.of(sink.server().defaultSchema()) : schemas);
            wish.tenure().claim(journal);
            if (!journal.isKept()) {
                throw new Refusal(
                        Scope.FATAL,
                        "this user may create no table, and a streaming job has to keep its journal there",
                        "Grant it CREATE on the targets' schema, or all rights on the journal table of a user who may create tables");
            }
            return journal;
        });
    }
}
