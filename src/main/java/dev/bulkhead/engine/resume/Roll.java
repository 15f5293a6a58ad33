package dev.bulkhead.engine.resume;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.job.TablePattern;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import java.util.List;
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
        if (request.mode() == Request.Mode.RETRY
                && opening.anew()
                && (request.lastReport()
                                .filter(last -> !last.tables().isEmpty())
                                .isEmpty()
                        || opening.foreign())) {
            throw Fault.Shared.lasting(
                    "There is nothing to retry: the job has not run from this source to this sink. Start it with bulkhead run.");
        }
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

    /** Refuses a name that matches nothing, since a typing error would otherwise pass for success. */
    static void requireMatches(Request request, Draft draft, String defaultSchema) {
        List<TablePath> tables = Stream.concat(
                        draft.tables().stream().map(Draft.Entry::path),
                        draft.ruledOut().stream().map(TableFailure::table))
                .toList();
        for (TablePattern pattern : request.tables()) {
            if (tables.stream().noneMatch(table -> pattern.matches(table, defaultSchema))) {
                throw Fault.Shared.lasting("None of the job's tables matches " + pattern
                        + ", so nothing was copied. Names are spelled as in the source's catalog.");
            }
        }
    }
}
