package dev.bulkhead.engine.resume;

import dev.bulkhead.engine.plan.PlannedTable;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import java.util.List;
import java.util.stream.Stream;

/**
 * A plan's tables, sorted by what is left to do for them.
 *
 * @param kept done by an earlier process or try
 * @param listed left as they are, and only reported
 */
public record Lineup(List<Starter> starters, List<Starter> kept, List<TableStatus> listed) {
    public record Starter(PlannedTable table, TableJournal journal) {}

    /** How the tables stand that nothing will be done to. */
    public List<TableStatus> settled() {
        return Stream.concat(listed.stream(), kept.stream().map(done -> {
                    Tally tally = done.journal().committed();
                    return new TableStatus(
                            done.table().path(), TableState.DONE, tally.rows(), tally.letters(), tally.elapsed(), null);
                }))
                .toList();
    }
}
