package dev.bulkhead.engine.plan;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.job.Incremental;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.End;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Sink;
import java.util.List;
import java.util.Optional;

/**
 * A job's tables with their targets' names, before either end has described them.
 *
 * @param ruledOut the tables that have failed already
 */
public record Draft(List<Entry> tables, List<TableFailure> ruledOut) {
    public record Entry(Selection selection, Destination destination, Optional<Incremental> incremental) {
        public TablePath path() {
            return selection.path();
        }
    }

    /** May leave tables out of a plan, and change how others are loaded. */
    public interface Reviser {
        Draft revise(Draft draft, End.Server source, Sink sink) throws Fault.Shared;
    }
}
