package dev.bulkhead.engine.resume;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.plan.Plan;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.End;
import dev.bulkhead.plugin.Inbox;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Takes a job up where its journal says that it stands: chooses the run, and sorts out which progress still counts. */
public final class Resumption implements Part {
    private final Job job;
    private final Request request;
    private final Optional<Tenure> tenure;
    private final Warnings warnings;
    private final Clock clock;

    private final List<TableStatus> listed = new ArrayList<>();
    private @Nullable Muster muster;
    private Optional<Source> emptied = Optional.empty();

    /** Without a tenure, it only reads. */
    public Resumption(Job job, Request request, Optional<Tenure> tenure, Warnings warnings, Clock clock) {
        this.job = job;
        this.request = request;
        this.tenure = tenure;
        this.warnings = warnings;
        this.clock = clock;
    }

    @Override
    public void meet(Source source) {
        emptied = Optional.of(source)
                .filter(any -> source.inbox().filter(Inbox::isEmptied).isPresent());
    }

    @Override
    public Draft revise(Draft listed, End.Server source, Sink sink) throws Fault.Shared {
        List<String> schemas = listed.tables().isEmpty() && emptied.isPresent()
                ? List.of(sink.server().defaultSchema())
                : listed.targetSchemas();
        // With no table to write, the sink may be the source itself.
        Optional<Tenure> holder = tenure.filter(any -> !listed.tables().isEmpty() || emptied.isPresent());
        return Side.sink(job).call(() -> {
            if (emptied.isEmpty()) {
                Roll.requireMatches(request, listed, source.defaultSchema());
            }
            Journal journal = sink.journal(job.name(), schemas);
            Recopies.requireNoStream(journal);
            if (holder.isPresent()) {
                holder.get().claim(journal);
                warnUnlessKept(journal);
            }
            Draft draft = emptied.isPresent()
                    ? new Emptying(job, emptied.get(), request, warnings).draft(journal, holder.isPresent(), sink)
                    : listed;
            Records records = new Records(journal);
            Opening.Facts facts = new Opening.Facts(
                    request,
                    RunNote.sourceOf(source),
                    tenure.flatMap(Tenure::underWay),
                    tenure.isPresent() ? tenure.get().unannounced() : ClosingMark.peek(job),
                    clock.instant(),
                    job.limits().resumeWithin());
            Opening opening = holder.flatMap(held -> held.continuing(records, facts.source()))
                    .orElseGet(() -> Opening.choose(records, facts, warnings));
            Roll.requireSomethingToRetry(request, opening, records, warnings);
            OpenRun run = new OpenRun(job, journal, records, opening, holder, emptied.flatMap(Source::inbox));
            muster = new Muster(job, request, run, warnings, clock);
            return sort(draft, Roll.of(request, opening, source.defaultSchema()), run, sink);
        });
    }

    private void warnUnlessKept(Journal journal) {
        if (!journal.isKept()) {
            warnings.warn(
                    "This user may create no table at the sink, so no journal is kept there: an interrupted run cannot be resumed, and starts again. Let it create tables, or grant it all rights on the journal table of a user who may.");
        }
    }

    private Draft sort(Draft draft, Roll roll, OpenRun run, Sink sink) throws Exception {
        List<Edit> edits = new ArrayList<>();
        Set<TableNotes> inTheJob = new HashSet<>();
        Set<TablePath> spared = new HashSet<>();
        List<TableFailure> ruledOut = new ArrayList<>();
        List<Draft.Entry> taken = new ArrayList<>();
        edits.add(run.clearAll(request));
        for (TableFailure failure : draft.ruledOut()) {
            TableNotes notes = run.records().of(failure.table());
            if (takes(roll, failure.table(), notes)) {
                edits.add(run.clear(notes));
                ruledOut.add(failure);
            }
        }
        for (Draft.Entry table : draft.tables()) {
            TableNotes notes = run.records().of(table.path());
            inTheJob.add(notes);
            if (takes(roll, table.path(), notes)) {
                TableJournal journal = muster().enrol(table);
                Optional<Written> arrived =
                        notes.done().filter(done -> done.stamp().run().equals(run.id()));
                edits.add(run.clear(notes));
                arrived.filter(any -> !notes.has(TableNotes.DONE))
                        .map(journal::repeat)
                        .ifPresent(edits::add);
                edits.add(journal.review(run.kind() == RunKind.RETRY));
                edits.add(journal.portion().review());
                run.givenUp(notes).map(journal::inherit).ifPresent(edits::add);

                taken.add(table.to(journal.destination()));
            }
            if (notes.has(TableNotes.DIVISION)) {
                spared.add(table.path());
            }
        }
        run.records().all().stream()
                .filter(notes -> !inTheJob.contains(notes))
                .forEach(notes -> edits.add(notes.apply(notes.forgetting())));
        roll.requireWholeForCustomSql(draft.tables(), taken);
        run.open(Edit.all(edits), sink, spared);
        return new Draft(taken, ruledOut);
    }

    private boolean takes(Roll roll, TablePath table, TableNotes notes) {
        Roll.Part part = roll.partOf(table, notes);
        if (part == Roll.Part.LISTED) {
            listed.add(notes.failure(table).map(TableStatus::failed).orElseGet(() -> TableStatus.pending(table)));
        }
        return part == Roll.Part.TAKEN;
    }

    private Muster muster() {
        return requireNonNull(muster);
    }

    @Override
    public OpenRun run() {
        return muster().run();
    }

    @Override
    public Lineup lineUp(Plan plan) throws Fault.Shared {
        Lineup lineup = muster().lineUp(plan, listed);
        run().announce(muster().notes(), warnings);
        return lineup;
    }

    @Override
    public void begin(Plan plan, Lineup lineup, BooleanSupplier halted) throws Fault.Shared {
        beginSink(plan.sink());
        run().recall(plan, lineup, halted, warnings);
    }

    @Override
    public boolean handsOver() {
        return tenure.flatMap(Tenure::term).isPresent();
    }

    void beginSink(Sink sink) throws Fault.Shared {
        run().begin(sink, OpenRun.isUnderWay(muster().notes()));
    }
}
