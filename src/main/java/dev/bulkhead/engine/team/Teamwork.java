package dev.bulkhead.engine.team;

import dev.bulkhead.engine.cluster.Closing;
import dev.bulkhead.engine.cluster.Cluster;
import dev.bulkhead.engine.cluster.Purpose;
import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Reachability;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.orders.Helm;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.engine.run.Ending;
import dev.bulkhead.engine.run.Oversight;
import dev.bulkhead.engine.run.Overview;
import dev.bulkhead.engine.run.Reports;
import dev.bulkhead.engine.run.Share;
import dev.bulkhead.engine.run.Team;
import dev.bulkhead.engine.run.Try;
import dev.bulkhead.job.ClusterSpec;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Keeps one worker's tries in step with its cluster's terms, and its ending with the leader's. */
public final class Teamwork implements Team, Cluster.Listener {

    /** An order may have to outwait a dead worker's session, and the next term's start. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Job job;
    private final Ending ending;
    private final Cluster cluster;
    private final Warnings warnings;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Crier crier;
    private final Membership membership;
    private final Liaison liaison;
    private final Windup windup;
    private final Overstay overstay;
    private final SharedChronicle chronicle;
    private final Overview overview;
    private final Share share;
    private volatile Optional<Term> term = Optional.empty();
    private volatile Optional<Shift> shift = Optional.empty();

    private volatile boolean stopping;

    public Teamwork(Job job, Request request, Ending ending, StateStore store, JobListener warnings, Instant began) {
        ClusterSpec spec = job.cluster().orElseThrow();
        this.job = job;
        this.ending = ending;
        this.warnings = warnings;
        boolean fresh = request.mode() == Request.Mode.FRESH;
        String settings = Digest.of(spec.settings() + request.scope() + (request.mode() == Request.Mode.RETRY));
        this.cluster =
                new Cluster(spec, new Purpose(settings, spec.minWorkers(), fresh), Side.cluster(job), this, warnings);
        this.crier = new Crier(cluster.standings(), job.checkpointInterval());
        this.membership = new Membership(cluster, ending, warnings, fresh);
        this.liaison = new Liaison(cluster.standings(), ending, job.secrets(), () -> shift, this::tell);
        this.windup = new Windup(cluster, ending, liaison, this::tell, job.isEndless());
        this.overstay = new Overstay(job.checkpointTimeout().plus(spec.group().sessionTimeout()));
        this.chronicle = new SharedChronicle(store, job.store().keptRuns(), began, cluster);
        this.overview = new ClusterOverview(cluster, membership, chronicle, () -> shift.isPresent());
        this.share = new ClusterShare(cluster, this::term, chronicle, ending);
    }

    @Override
    public Overview overview() {
        return overview;
    }

    @Override
    public Share share() {
        return share;
    }

    private boolean reach() throws Fault.Shared {
        Reachability.require(job);
        return Reachability.canShare(job);
    }

    @Override
    public Optional<Term> convene() throws Fault.Shared {
        term = Optional.empty();
        try {
            term = cluster.convene(this::reach, ending::isHalted);
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
        crier.countFailures(0);
        return Optional.of(term.orElseThrow(() -> Fault.Shared.passing("This worker has had no turn.")));
    }

    @Override
    public Optional<Term> term() {
        return term;
    }

    @Override
    public void opened(Try own, Oversight oversight) {
        shift = Optional.of(new Shift(term.orElseThrow(), own, oversight));
        term.filter(Term::leads).ifPresent(cluster::gather);
        tell();
    }

    @Override
    public void countFailures(long failed) {
        crier.countFailures(failed);
    }

    @Override
    public void sweep(Reports reports) throws IOException {
        if (overstay.isNoticed(term, ending.isBroken())) {
            warnings.warn(
                    "This worker has been handing its tables over for " + Judge.spell(overstay.limit())
                            + ", and lets the others go on without it. It joins them again when its work has ended."
                            + " If that does not happen, check its links to the source and the sink, and its state folder's disk, and restart it.");
            leave();
        }
        if (crier.isDue()) {
            tell();
            shift.filter(own -> own.term().leads()).ifPresent(own -> own.judge(cluster.standings()));
        }
        boolean unused = membership.isReady(shift.isPresent() && !ending.isHalted());
        crier.show(reports, shift);
    }

    private void tell() {
        shift.ifPresent(crier::tell);
    }

    @Override
    public void ran() {
        term.ifPresent(windup::close);
    }

    @Override
    public boolean windUp() {
        try {
            return windup.settle(term.orElseThrow(), () -> shift.ifPresent(own -> own.judge(cluster.standings())));
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    @Override
    public void released(Reports reports) {
        Optional<Term> last = windup.partFrom(term);
        shift = Optional.empty();
        try {
            windup.conclude(last, reports.preview(List.of()));
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void leave() {
        cluster.leave();
        membership.left();
    }

    @Override
    public Optional<Helm> helm(Optional<Helm> own) {
        return liaison.helm();
    }

    @Override
    public Duration patience() {
        return PATIENCE;
    }

    @Override
    public boolean hasSay() {
        try {
            // One that was frozen may have missed its run's end.
            cluster.catchUp();
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
        return cluster.agrees() && !ending.isAdopted();
    }

    @Override
    public void stopAll() {
        stopping = true;
        if (!cluster.stopAll()) {
            warnings.warn(
                    "Only this worker stops, since it cannot reach the others just now. Stop them on their own machines.");
        }
    }

    @Override
    public void began(Term next) {
        liaison.began(next);
        membership.began(next);
    }

    @Override
    public void closed(Closing closing) {
        ending.follow(term.filter(Term::leads).isPresent() ? closing : Closing.ADJOURNED);
    }

    @Override
    public void stopped() {
        if (!stopping && !ending.isStopped()) {
            warnings.warn("Stopping, since the job was stopped through another worker.");
        }
        ending.stop();
    }

    /** A run of other tables, or of the other mode, has not done what this worker has come for. */
    @Override
    public void ended(JobReport report, boolean alike) {
        if (alike || ending.isStopped() || (job.isEndless() && report.kind() == RunKind.STREAM)) {
            ending.adopt(report);
        } else {
            cluster.startOver();
        }
    }

    @Override
    public void failed(Fault.Shared fault) {
        ending.fail(fault);
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        boolean led = share.leads();
        boolean alone = cluster.latest()
                .filter(last -> last.deal().roles().size() == 1 && last.isSeated())
                .isPresent();
        cluster.close();
        chronicle.leave(windup.hadLastWord() || (!ending.isAdopted() && (alone || chronicle.resign(led))));
    }
}
