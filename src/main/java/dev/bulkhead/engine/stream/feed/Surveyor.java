package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Looks at the source, and has its log carry all of the job's tables. */
public record Surveyor(Outset outset, Warnings warnings) implements Surveys {
    @Override
    public Survey next(Survey last, Runnable beforeLoss) throws Fault.Shared {
        return look(last, beforeLoss).published(outset.job(), outset.log());
    }

    @Override
    public boolean hasNews() {
        return outset.log().hasNewTables();
    }

    /** Changes nothing, and so lacks what the log says. */
    public Survey look(Survey last, Runnable beforeLoss) throws Fault.Shared {
        List<Source.Listed> listed = Side.source(outset.job()).call(outset.log()::list);
        Set<Source.Listed> now = Set.copyOf(listed);
        Draft draft = now.equals(last.listed())
                ? last.draft()
                : Draft.of(outset.job(), outset.log().server(), listed, outset.sink(), outset.judge(), warnings);
        Survey next = new Survey(now, draft, Map.of());
        if (!next.paths().containsAll(last.paths())) {
            beforeLoss.run();
        }
        return next;
    }
}
