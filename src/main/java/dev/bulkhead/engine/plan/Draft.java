package dev.bulkhead.engine.plan;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.transform.Chain;
import dev.bulkhead.job.Incremental;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.TableEntry;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.End;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/**
 * A job's tables with their targets' names, before either end has described them.
 *
 * @param ruledOut the tables that have failed already
 */
public record Draft(List<Entry> tables, List<TableFailure> ruledOut) {
    public record Entry(
            Selection selection, Chain transforms, Destination destination, Optional<Incremental> incremental) {
        public Entry to(Destination other) {
            return new Entry(selection, transforms, other, incremental);
        }

        /** For a load of all its rows, or of chosen ones. */
        public Entry wholeTo(Destination other) {
            return new Entry(selection, transforms, other, Optional.empty());
        }

        public TablePath path() {
            return selection.path();
        }
    }

    /** May leave tables out of a plan, and change how others are loaded. */
    public interface Reviser {
        /** Hears of the source before the draft. */
        default void meet(Source source) {}

        /** What the job's tables are chosen among. */
        default List<Source.Listed> list(Source source) throws Exception {
            return source.list();
        }

        Draft revise(Draft draft, End.Server source, Sink sink) throws Fault.Shared;

        /** How many processes have a part of the tables. */
        default int processes() {
            return 1;
        }
    }

    /** Chooses among what the source lists. */
    public static Draft of(
            Job job, End.Server source, List<Source.Listed> listed, Sink sink, Judge judge, Warnings warnings)
            throws Fault.Shared {
        List<TableFailure> ruledOut = new ArrayList<>();
        List<TargetNamer.Candidate> present = new ArrayList<>();
        TransformUse use = new TransformUse();
        TableChooser chooser = new TableChooser(job.source(), source, warnings);
        for (Choice choice : chooser.choose(listed)) {
            try {
                Chain chain = Chain.of(job.transforms(), source, choice.path(), use::note);
                if (chain.naming().isPresent()) {
                    choice.missing()
                            .ifPresentOrElse(
                                    reason -> ruledOut.add(judge.blame(choice.path(), Phase.DISCOVERY, reason)),
                                    () -> present.add(new TargetNamer.Candidate(choice, chain)));
                }
            } catch (Refusal nameless) {
                ruledOut.add(judge.blame(choice.path(), Phase.TRANSFORM, nameless));
            }
        }
        if (!listed.isEmpty() || !chooser.awaitsTables()) {
            use.warnOfIdle(job.transforms(), warnings);
        }
        List<TargetNamer.Named> names = Side.sink(job).call(() -> new TargetNamer(job, source, sink).name(present));
        List<Entry> tables = new ArrayList<>();
        for (int at = 0; at < present.size(); at++) {
            TargetNamer.Named named = names.get(at);
            Choice choice = present.get(at).choice();
            if (named.conflict().isPresent()) {
                ruledOut.add(judge.blame(
                        choice.path(), Phase.SINK_INIT, named.conflict().get()));
            } else {
                judge.note(choice.path(), named.destination().target());
                tables.add(new Entry(
                        choice.selection(),
                        present.get(at).chain(),
                        named.destination(),
                        choice.entry().flatMap(TableEntry::incremental)));
            }
        }
        return new Draft(tables, ruledOut);
    }

    /** The same for a source that is an inbox, once that has read the journal and so knows all of its tables. */
    public static Draft recalled(
            Job job, End source, Callable<List<Source.Listed>> list, Journal journal, Sink sink, Warnings warnings)
            throws Fault.Shared {
        Side.sink(job).run(() -> source.inbox().orElseThrow().recall(journal));
        return of(
                job,
                source.server(),
                Side.source(job).call(list),
                sink,
                new Judge(job, source, sink, Clock.systemUTC()),
                warnings);
    }

    public List<String> targetSchemas() {
        return tables.stream()
                .map(table -> table.destination().target().schema())
                .distinct()
                .sorted()
                .toList();
    }
}
