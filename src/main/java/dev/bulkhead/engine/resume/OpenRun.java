package dev.bulkhead.engine.resume;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.fault.Tries;
import dev.bulkhead.engine.plan.Plan;
import dev.bulkhead.engine.plan.PlannedTable;
import dev.bulkhead.job.Job;
import dev.bulkhead.json.FailureJson;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Footprint;
import dev.bulkhead.plugin.Inbox;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.Warnings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** The run that a process has taken up, from its opening in the journal to its close. */
public final class OpenRun {
    private final Job job;
    private final Journal journal;
    private final Records records;
    private final Opening opening;
    private final Optional<Tenure> tenure;
    private final Optional<Inbox> emptied;
    private final Map<TableNotes, Written> givenUp = new HashMap<>();

    /** Without a tenure, it changes nothing. */
    OpenRun(
            Job job,
            Journal journal,
            Records records,
            Opening opening,
            Optional<Tenure> tenure,
            Optional<Inbox> emptied) {
        this.emptied = emptied;
        this.job = job;
        this.journal = journal;
        this.records = records;
        this.opening = opening;
        this.tenure = tenure;
        records.run()
                .filter(last -> !last.finished() && opening.anew() && !opening.foreign())
                .ifPresent(last -> records.all()
                        .forEach(notes -> notes.visible()
                                .filter(rows -> rows.stamp().run().equals(last.id()))
                                .ifPresent(rows -> givenUp.put(notes, rows))));
    }

    public RunKind kind() {
        return opening.kind();
    }

    public Journal journal() {
        return journal;
    }

    /** If not, the process has no table to write, or only reads. */
    public boolean isClaimed() {
        return tenure.isPresent();
    }

    String id() {
        return opening.run().id();
    }

    Set<String> source() {
        return opening.run().source();
    }

    Records records() {
        return records;
    }

    /** Forgets all tables' progress in a few statements, if none of it counts any more. */
    Edit clearAll(Request request) {
        if (!opening.foreign()
                && !(opening.kind() == RunKind.NEW
                        && opening.anew()
                        && request.tables().isEmpty())) {
            return Edit.NONE;
        }
        List<String> kinds = opening.foreign() ? Records.kinds() : TableNotes.OF_A_RUN;
        Edit all = new Edit(
                records.run().isEmpty()
                        ? List.of()
                        : kinds.stream().map(Note.Span::all).toList(),
                List.of());
        List<Edit> edits = new ArrayList<>(List.of(all));
        for (TableNotes notes : records.all()) {
            edits.add(notes.apply(opening.foreign() ? Edit.NONE : owingLinks(notes)));
            notes.apply(all);
        }
        return Edit.all(edits);
    }

    /** Forgets what is not this run's progress on one of its tables. */
    Edit clear(TableNotes notes) {
        if (opening.kind() == RunKind.RETRY && !opening.anew()) {
            return Edit.NONE;
        }
        boolean again = opening.anew()
                || (opening.aside() && opening.first() && notes.has(TableNotes.CLOSED))
                || notes.run().filter(run -> !run.equals(id())).isPresent();
        return notes.apply(again ? notes.without(TableNotes.OF_A_RUN).and(owingLinks(notes)) : Edit.NONE);
    }

    private Edit owingLinks(TableNotes notes) {
        return records.run().filter(last -> !last.finished()).isPresent() ? notes.owingLinks() : Edit.NONE;
    }

    /** What an unfinished run, which this one does not go on with, had put into the table's target. */
    Optional<Written> givenUp(TableNotes notes) {
        return Optional.ofNullable(givenUp.get(notes));
    }

    void open(Edit forgotten, Sink sink, Set<TablePath> spared) throws Exception {
        if (tenure.isPresent()) {
            write(Step.OPEN_RUN, forgotten.and(Edit.replacing(opening.run().note())));
            tenure.get().opened(opening);
            sink.sweep(spared);
        }
    }

    void write(Step step, Edit edit) throws Fault.Shared {
        if (tenure.isPresent()) {
            Side.sink(job).run(() -> journal.write(step, edit));
        }
    }

    void announce(List<TableNotes> tables, Warnings warnings) {
        boolean resumed = kind() == RunKind.RESUMED || isUnderWay(tables);
        long kept = tables.stream().filter(notes -> notes.has(TableNotes.DONE)).count();
        if (kind() == RunKind.RETRY && kept == tables.size()) {
            warnings.warn("The run of " + opening.run().began() + " has left no such table to retry.");
        } else if (resumed && kept == tables.size()) {
            warnings.warn("The run of " + opening.run().began()
                    + " has no table left to copy. run --fresh starts a new one.");
        } else if (resumed) {
            warnings.warn("Resuming the run of " + opening.run().began() + ", which has copied " + kept + " of "
                    + tables.size() + " tables. It no longer reads one point in time.");
        }
    }

    static boolean isUnderWay(List<TableNotes> tables) {
        return tables.stream()
                .anyMatch(notes ->
                        notes.has(TableNotes.DONE) || notes.has(TableNotes.CHUNK) || notes.has(TableNotes.TRACE));
    }

    void begin(Sink sink, boolean underWay) throws Fault.Shared {
        Side.sink(job).run(() -> sink.begin(id(), underWay));
    }

    /** Tells the sink of the tables that an earlier process or try has completed, for the sake of their foreign keys. */
    void recall(Plan plan, Lineup lineup, BooleanSupplier halted, Warnings warnings) throws Fault.Shared {
        for (Lineup.Starter kept : lineup.kept()) {
            if (halted.getAsBoolean()) {
                return;
            }
            recall(plan, kept.table(), !opening.run().finished(), warnings);
        }
    }

    void recall(Plan plan, PlannedTable table, boolean interrupted, Warnings warnings) throws Fault.Shared {
        Footprint footprint =
                records.of(table.path()).done().orElseThrow().stamp().footprint();
        Phase phase = Phase.SOURCE_INIT;
        try (TableReader reader = table.source().open()) {
            TableSchema schema = reader.schema();
            phase = Phase.SINK_INIT;
            plan.sink().recall(schema, table.destination(), footprint, interrupted);
        } catch (Exception error) {
            if (plan.judge().judge(table.path(), phase, error, new Tries()) instanceof Fault.Shared shared) {
                throw shared;
            }
            warnings.warn(
                    table.path(),
                    "It arrived earlier, but cannot be looked at now, so any foreign key or sequence value that it still lacks is left out.");
        }
    }

    /** The table has not arrived after all, and the sink has taken its note back. */
    public void withdraw(TablePath table) {
        TableNotes notes = records.of(table);
        notes.apply(notes.without(List.of(TableNotes.DONE)));
    }

    /** Fails if the sink no longer has a table that had arrived. A short outage may have cost no more than a connection. */
    public void confirmArrivals() throws Fault.Shared {
        if (tenure.isPresent() && journal.isKept()) {
            Side.sink(job).run(() -> {
                long arrived = records.all().stream()
                        .filter(notes -> notes.has(TableNotes.DONE))
                        .count();
                if (journal.keys(Note.Span.all(TableNotes.DONE)).size() < arrived) {
                    throw Journal.lostCommits();
                }
            });
        }
    }

    /** Lets an inbox remove what has arrived. Records which tables failed, and whether the run is finished. */
    public void close(JobReport report) throws Fault.Shared, IOException {
        if (emptied.isPresent() && tenure.isPresent()) {
            Side.sink(job).run(emptied.get()::tidy);
        }
        List<Edit> edits = new ArrayList<>();
        for (TableStatus table : report.tables()) {
            TableNotes notes = records.of(table.table());
            TableFailure failure = table.failure();
            if (failure != null) {
                edits.add(notes.without(List.of(TableNotes.FAILED))
                        .and(Edit.adding(
                                notes.note(TableNotes.FAILED, 0, json -> FailureJson.writeWhole(failure, json)))));
            } else if (report.isFinished()) {
                edits.add(notes.without(List.of(TableNotes.UNLINKED))
                        .and(opening.aside() ? notes.flagging(TableNotes.CLOSED) : Edit.NONE));
            }
        }
        if (report.isFinished() && !opening.aside() && !opening.run().finished() && tenure.isPresent()) {
            tenure.get().closing(id());
            edits.add(Edit.replacing(opening.run().withFinished(true).note()));
        }
        write(Step.CLOSE_RUN, Edit.all(edits));
    }
}
