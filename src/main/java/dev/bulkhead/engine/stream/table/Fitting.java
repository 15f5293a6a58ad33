package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.plugin.Follower;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Structure;
import java.util.List;

/** A table's two ends, readied for its changes. It lasts until the table fails, changes or is copied. */
record Fitting(Draft.Entry table, Structure structure, LoggedTable source, Follower target) {
    /** The positions in the target's layout of the columns by which a change finds its row; empty if none are unique. */
    List<Integer> identity() throws Exception {
        List<String> names = target.layout().columnNames();
        return source.identity().stream().map(names::indexOf).toList();
    }
}
