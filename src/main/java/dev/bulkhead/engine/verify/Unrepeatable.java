package dev.bulkhead.engine.verify;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.resume.Recopies;
import dev.bulkhead.engine.stream.feed.Logs;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Sink;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A stopped streaming job goes on with changes that a repair has already written. Only a key makes that harmless. */
final class Unrepeatable {
    private Unrepeatable() {}

    /** The tables that would get such a change twice. */
    static Set<TablePath> among(Draft draft, Job job, Sink sink) throws Fault.Shared {
        if (!job.source().end().connector().hasLog()
                || !Side.sink(job).call(() -> Recopies.hasStream(sink.journal(job.name(), List.of())))) {
            return Set.of();
        }
        try (ChangeLog log = Logs.open(job, new Gate())) {
            List<LoggedTable> tables = Side.source(job)
                    .call(() -> log.describe(
                            draft.tables().stream().map(Draft.Entry::selection).toList()));
            return IntStream.range(0, tables.size())
                    .filter(at -> !hasIdentity(tables.get(at)))
                    .mapToObj(at -> draft.tables().get(at).path())
                    .collect(Collectors.toSet());
        }
    }

    private static boolean hasIdentity(LoggedTable table) {
        try {
            return !table.identity().isEmpty();
        } catch (Exception undescribed) {
            return false;
        }
    }
}
