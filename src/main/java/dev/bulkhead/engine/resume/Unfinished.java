package dev.bulkhead.engine.resume;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Sink;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells which tables a later process would go on loading, trusting their targets to be as the journal says. */
public final class Unfinished {

    private Unfinished() {}

    /** Changes nothing. */
    public static Set<TablePath> among(Draft draft, Job job, Sink sink) throws Fault.Shared {
        Records records = Side.sink(job).call(() -> new Records(sink.journal(job.name(), List.of())));
        boolean open = records.run().filter(run -> !run.finished()).isPresent();
        return draft.tables().stream()
                .map(Draft.Entry::path)
                .filter(table -> !records.of(table).has(TableNotes.DONE))
                .filter(table -> open || records.of(table).has(TableNotes.DIVISION))
                .collect(Collectors.toSet());
    }
}
