package dev.bulkhead.engine.team;

import dev.bulkhead.engine.cluster.Closing;
import dev.bulkhead.engine.cluster.Cluster;
import dev.bulkhead.engine.cluster.Purpose;
import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Reachability;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.orders.Helm;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.engine.run.Chronicle;
import dev.bulkhead.engine.run.Ending;
import dev.bulkhead.engine.run.Oversight;
import dev.bulkhead.engine.run.Reports;
import dev.bulkhead.engine.run.Team;
import dev.bulkhead.engine.run.Try;
import dev.bulkhead.job.ClusterSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.model.WorkerStatus;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import dev.bulkhead.engine.run.Overview;

/**
 * Merges this worker's tables with what the others have told of theirs.
 *
 * @param onShift whether this worker has a try whose tables are known
 */
record ClusterOverview(Cluster cluster, Membership membership, Chronicle shared, BooleanSupplier onShift) implements Overview {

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
