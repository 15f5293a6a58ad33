package dev.bulkhead.engine.resume;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Warnings;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says which of a job's tables a process concerns itself with. */
record Roll(Request request, Opening opening, String defaultSchema, Set<TablePath> failedWithoutJournal) {
    enum Part {
        /** It is copied, unless it is done. */
        TAKEN,
        /** It is left as it is, and reported so. */
        LISTED,
        OMITTED
    }

    static Roll of(Request request, Opening opening, String defaultSchema) {
        return new Roll(
                request,
                opening,
                defaultSchema,
                request.lastReport().stream()
                        .flatMap(report -> report.tables().stream())
                        .filter(table -> table.state() != TableState.DONE)
                        .map(TableStatus::table)
                        .collect(Collectors.toSet()));
    }

    static void requireSomethingToRetry(Request request, Opening opening, Records records, Warnings warnings) {
        if (request.mode() != Request.Mode.RETRY) {
            return;
        }
        Optional<JobReport> last = request.lastReport();
        if (opening.anew()
                && (opening.foreign()
                        || last.filter(run -> !run.tables().isEmpty()).isEmpty())) {
            throw Fault.Shared.lasting(
                    "There is nothing to retry: the job has not run from this source to this sink. Start it with bulkhead run.");
        }
        // The journal has not heard of such a run, and the success of the one before must not pass for its own.
        if (last.filter(run -> run.tables().isEmpty() && !run.isFinished()).isPresent()
                && opening.run().finished()) {
            if (records.all().stream().noneMatch(notes -> notes.has(TableNotes.FAILED))) {
                throw Fault.Shared.lasting(
                        "There is nothing to retry: the last run ended before it reached any table. Repeat it with bulkhead run.");
            }
            warnings.warn("The last run ended before it reached any table, so this retries the run of "
                    + opening.run().began() + ". Only bulkhead run brings the other tables up to date.");
        }
    }

    Part partOf(TablePath table, TableNotes notes) {
        boolean named = Request.selects(request.tables(), table, defaultSchema);
        if (opening.kind() != RunKind.RETRY) {
            return named ? Part.TAKEN : Part.OMITTED;
        }
        if (!opening.anew() && notes.has(TableNotes.DONE)) {
            return Part.TAKEN;
        }
        boolean owed = opening.anew()
                ? failedWithoutJournal.contains(table)
                : notes.has(TableNotes.FAILED)
                        || (!opening.run().finished()
                                && Request.selects(
                                        opening.run().scope().stream()
                                                .map(TablePattern::parse)
                                                .toList(),
                                        table,
                                        defaultSchema));
        return !owed ? Part.OMITTED : named ? Part.TAKEN : Part.LISTED;
    }

    /** Refuses to run the user's SQL for some of the tables that it concerns: it may delete the rows of all of them. */
    void requireWholeForCustomSql(List<Draft.Entry> all, List<Draft.Entry> taken) {
        // A retry that has a journal knows that the SQL has run.
        if (opening.kind() == RunKind.RETRY && !opening.anew()) {
            return;
        }
        Set<TablePath> copied = taken.stream().map(Draft.Entry::path).collect(Collectors.toSet());
        Set<TablePath> bypassed = all.stream()
                .filter(table -> opening.aside() || !copied.contains(table.path()))
                .map(table -> table.destination().target())
                .collect(Collectors.toSet());
        for (Draft.Entry table : taken) {
            Destination destination = table.destination();
            if (destination.jobWideSql().isPresent()
                    ? all.size() > 1 && !bypassed.isEmpty()
                    : destination.merged() && destination.runsCustomSql() && bypassed.contains(destination.target())) {
                throw Fault.Shared.lasting("sink.custom_sql runs once for " + table.path()
                        + " and other tables, and may delete the rows of all of them, so nothing was copied. Run the"
                        + " whole job, or give that table another sink.data_save_mode in source.tables.");
            }
        }
    }

    /** Refuses a name that matches nothing, since a typing error would otherwise pass for success. */
    static void requireMatches(Request request, Draft draft, String defaultSchema) {
        List<TablePath> tables = Stream.concat(
                        draft.tables().stream().map(Draft.Entry::path),
                        draft.ruledOut().stream().map(TableFailure::table))
                .toList();
        for (TablePattern pattern : request.tables()) {
            if (tables.stream().noneMatch(table -> pattern.matches(table, defaultSchema))) {
                throw Fault.Shared.mistake("None of the job's tables matches " + pattern
                        + ", so nothing was copied. Names are spelled as in the source's catalog.");
            }
        }
    }
}
