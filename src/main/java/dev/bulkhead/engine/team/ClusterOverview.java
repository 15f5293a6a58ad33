package dev.bulkhead.engine.team;

import dev.bulkhead.engine.cluster.Cluster;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.engine.run.Chronicle;
import dev.bulkhead.engine.run.Overview;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.model.WorkerStatus;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Merges this worker's tables with what the others have told of theirs.
 *
 * @param onShift whether this worker has a try whose tables are known
 */
record ClusterOverview(Cluster cluster, Membership membership, Chronicle shared, BooleanSupplier onShift)
        implements Overview {

    @Override
    public List<TableStatus> whole(List<TableStatus> own) {
        List<TableStatus> all = cluster.standings()
                .with(own(own).stream().map(table -> table.at(cluster.name())).toList());
        return all.isEmpty() ? own : all;
    }

    @Override
    public Progress whole(Progress own) {
        return cluster.standings().progress();
    }

    @Override
    public List<TableStatus> own(List<TableStatus> tried) {
        return onShift.getAsBoolean() ? tried : List.of();
    }

    @Override
    public List<WorkerStatus> workers() {
        return membership.workers();
    }

    @Override
    public boolean isReady(boolean atWork) {
        return membership.isReady(atWork && onShift.getAsBoolean());
    }

    @Override
    public boolean knowsTables(boolean own) {
        return cluster.standings().isKnown();
    }

    @Override
    public boolean takeEarlierFailure(TablePath table) {
        return cluster.standings().takeEarlierFailure(table);
    }

    @Override
    public Chronicle chronicle(Chronicle own) {
        return shared;
    }
}
