package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A job's tables as of one look at the source, with what the log says of each. */
public record Survey(Set<Source.Listed> listed, Draft draft, Map<TablePath, ChangeLog.Coverage> coverage) {
    public static final Survey NONE = new Survey(Set.of(), new Draft(List.of(), List.of()), Map.of());

    public Set<TablePath> paths() {
        return draft.tables().stream().map(Draft.Entry::path).collect(Collectors.toSet());
    }

    public List<Destination> destinations() {
        return draft.tables().stream().map(Draft.Entry::destination).toList();
    }

    List<Selection> selections() {
        return draft.tables().stream().map(Draft.Entry::selection).toList();
    }

    /** Has the log carry the tables' changes. */
    public Survey published(Job job, ChangeLog log) throws Fault.Shared {
        return new Survey(listed, draft, Side.source(job).call(() -> log.publish(selections())));
    }

    public Optional<String> mark(TablePath table) {
        return coverage.get(table) instanceof ChangeLog.Coverage.Logged logged
                ? Optional.of(logged.mark())
                : Optional.empty();
    }
}
