package dev.bulkhead.engine.resume;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.incremental.Mark;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Sink;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The tables that a later process would go on loading, trusting their targets to be as the journal says.
 *
 * @param copies those whose copy was interrupted
 * @param appended those without a key to which the next run appends all rows beyond their mark
 */
public record Unfinished(Set<TablePath> copies, Set<TablePath> appended) {
    public static final Unfinished NONE = new Unfinished(Set.of(), Set.of());

    /** Changes nothing. */
    public static Unfinished among(Draft draft, Job job, Sink sink) throws Fault.Shared {
        Records records = Side.sink(job).call(() -> new Records(sink.journal(job.name(), List.of())));
        boolean open = records.run().filter(run -> !run.finished()).isPresent();
        Set<TablePath> copies = draft.tables().stream()
                .map(Draft.Entry::path)
                .filter(table -> !records.of(table).has(TableNotes.DONE))
                .filter(table -> open || records.of(table).has(TableNotes.DIVISION))
                .collect(Collectors.toSet());
        Set<TablePath> appended = draft.tables().stream()
                .filter(table -> table.incremental().isPresent())
                .map(Draft.Entry::path)
                .filter(table -> records.of(table)
                        .read(TableNotes.MARK, Mark::read)
                        .filter(mark -> !mark.keyed())
                        .isPresent())
                .collect(Collectors.toSet());
        return new Unfinished(copies, appended);
    }
}
