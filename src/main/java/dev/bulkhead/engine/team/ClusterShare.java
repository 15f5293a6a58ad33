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
import dev.bulkhead.engine.run.Share;
import java.util.function.Supplier;

/**
 * A worker does what a job does once while it leads, and tells of the end if it is the last.
 *
 * @param term that of the try at hand
 */
record ClusterShare(Cluster cluster, Supplier<Optional<Term>> term, SharedChronicle chronicle, Ending ending) implements Share {

    @Override
    public boolean leads() {
        return cluster.latest().filter(Term::leads).isPresent();
    }

    @Override
    public boolean tellsStart() {
        return term.get().filter(own -> own.leads() && own.deal().gathering().isEmpty())
                .isPresent();
    }

    @Override
    public boolean tellsEnd() {
        return chronicle.tellsEnd();
    }

    @Override
    public boolean hasLeftOthers() {
        return chronicle.hasLeftOthers() && !ending.isStopped();
    }

    @Override
    public long committedRows(long own) {
        return cluster.standings().gainedRows();
    }
}
