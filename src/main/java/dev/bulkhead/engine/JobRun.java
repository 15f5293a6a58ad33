package dev.bulkhead.engine;

import dev.bulkhead.engine.checkpoint.Checkpoints;
import dev.bulkhead.engine.checkpoint.Signal;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.engine.event.RedactingListener;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.resume.ClosingMark;
import dev.bulkhead.engine.resume.Request;
import dev.bulkhead.engine.resume.Tenure;
import dev.bulkhead.engine.run.Ending;
import dev.bulkhead.engine.run.Oversight;
import dev.bulkhead.engine.run.Reports;
import dev.bulkhead.engine.run.Share;
import dev.bulkhead.engine.run.StreamTry;
import dev.bulkhead.engine.run.Team;
import dev.bulkhead.engine.run.Try;
import dev.bulkhead.engine.schedule.Lane;
import dev.bulkhead.engine.team.Teamwork;
import dev.bulkhead.engine.trace.Tracer;
import dev.bulkhead.engine.watch.Outbox;
import dev.bulkhead.engine.watch.Witness;
import dev.bulkhead.engine.work.Routes;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.job.Addresses;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Instants;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** One process's work on a job. Its methods are the steps that the routes call, and know nothing of Camel. */
public final class JobRun {
    private final Job job;
    private final Request request;
    private final JobListener listener;
    private final Clock clock;
    private final Instant began;
    private final Ending ending = new Ending();
    private final Team team;
    private final Reports reports;
    private final StateStore store;
    private final ClosingMark closing;
    private final Agenda agenda;
    private final Control control;
    private final RunLookout lookout;
    private final Optional<Outbox> outbox;
    private final AtomicBoolean timedOut = new AtomicBoolean();
    private volatile Optional<Try> current = Optional.empty();
    private volatile Optional<Tracer> tracer = Optional.empty();
    private boolean unreleased;

    public JobRun(
            Job job, Request request, StateFolder state, JobListener listener, FailPoints failPoints, Clock clock) {
        this.job = job;
        this.request = request;
        this.store = state.store(job.store());
        this.lookout = new RunLookout(
                () -> current.filter(any -> !ending.isHalted()), this::report, state.store(job.store()), clock);
        this.outbox = job.notifications().map(spec -> new Outbox(spec, clock));
        this.listener =
                new RedactingListener(new Witness(listener, lookout.counters(), outbox, this::takeEarlierFailure), job);
        Addresses.warnThrough(job, this.listener);
        this.clock = clock;
        this.began = clock.instant();
        this.team =
                job.cluster().isPresent() ? new Teamwork(job, request, ending, store, this.listener, began) : Team.NONE;
        this.reports = new Reports(job, state, ending, team.overview(), clock);
        this.closing = new ClosingMark(job, store);
        Tenure tenure = new Tenure(Optional.of(closing), failPoints);
        this.agenda = new Agenda(job, request, tenure, ending, team, store, this.listener, clock);
        this.control = new Steering(job, this, ending, team);
    }

    /** Marks the job as running, and lets the databases read their catalogs while the caller sets the routes up. */
    public void begin() throws IOException {
        agenda.plan();
        RunKind ofBatch = request.mode() == Request.Mode.RETRY ? RunKind.RETRY : RunKind.NEW;
        reports.begin(job.isEndless() ? RunKind.STREAM : ofBatch, request.standing());
        tracer = job.trace().map(spec -> new Tracer(job, spec, listener));
    }

    private boolean takeEarlierFailure(TablePath table) {
        return team.overview().takeEarlierFailure(table);
    }

    /** Whether a try is due. */
    public boolean hasTry() {
        return agenda.hasTry();
    }

    /** Waits for the plan, and reports the tables that it has ruled out. */
    public void discover(Routes routes, Checkpoints checkpoints)
            throws Fault.Shared, IOException, InterruptedException {
        Optional<Try.Ready> ready = agenda.take();
        if (ready.isPresent()) {
            Oversight oversight = new Oversight(
                    job, ending, reports, team, team.term(), listener, lookout.counters(), tracer, routes, checkpoints);
            Try next = ready.get().start(oversight);
            current = Optional.of(next);
            unreleased = true;
            next.open();
            team.opened(next, oversight);
        }
    }

    public void runTables() throws Fault.Shared, InterruptedException {
        if (unreleased) {
            current.orElseThrow().run();
        }
    }

    public void release() {
        try {
            if (unreleased) {
                unreleased = false;
                current.orElseThrow().release();
            }
        } catch (IOException | RuntimeException | Error unfinished) {
            fail(unfinished);
        }
        team.released(reports);
    }

    /** Makes another try due, if the last one's ending allows it. */
    public void backOff() throws InterruptedException {
        agenda.backOff(current);
    }

    /** Gives a redelivery to a worker. */
    public void redeliver(Runnable delivery) {
        place().scheduler().submit(Lane.RETRY, delivery);
    }

    /** Of the latest try, for whoever has been sent one of its units. */
    public Workplace place() {
        return current.orElseThrow().place();
    }

    /** The latest try, if the job is a streaming one. */
    public Optional<StreamTry> streaming() {
        return current.filter(StreamTry.class::isInstance).map(StreamTry.class::cast);
    }

    /** Called a few times a second. */
    public void sweep() {
        current.ifPresent(Try::sweep);
        Optional<Duration> passed = job.limits()
                .timeout()
                .filter(limit -> !job.isEndless() && clock.instant().isAfter(began.plus(limit)));
        if (passed.isPresent() && !timedOut.getAndSet(true)) {
            listener.warn("Stopping, because job.timeout (" + Judge.spell(passed.get()) + ") has passed.");
            if (team.hasSay()) {
                stop();
            } else {
                cancel();
            }
        }
        try {
            team.sweep(reports);
        } catch (IOException unwritable) {
            fail(unwritable);
        }
    }

    /** A staging sink's writers go on under the next instant. */
    public void barrier(long checkpoint) {
        current.ifPresent(latest -> latest.instants().barrier(checkpoint));
    }

    /** Has a staging sink try its stuck commits again, and remove its orphans. */
    public void repair() {
        withInstants(instants -> instants::repair);
    }

    /** A try that has ended finds its sink closed, which is no failure of the next one. */
    private void withInstants(Function<Instants, Side.Step> step) {
        Optional<Try> atWork = current.filter(latest -> !latest.place().isHalted());
        if (atWork.isPresent()) {
            try {
                Side.sink(job).run(step.apply(atWork.get().instants()));
            } catch (Fault.Shared failure) {
                atWork.get().place().fail(failure);
            }
        }
    }

    /** Records a completed checkpoint, and has the instants up to it published. */
    public void commit(List<Signal> checkpoint) throws IOException {
        withInstants(instants -> () -> instants.complete(checkpoint.get(0).checkpoint()));
        Optional<Try> latest = current;
        if (latest.isPresent()) {
            latest.get().commit(checkpoint);
        }
    }

    /** Ends the try with a shared failure. */
    public void fail(Throwable error) {
        ending.fail(Judge.unforeseen(error, job.secrets()));
    }

    /** Ends this process's work. A cluster's other workers go on. */
    public void cancel() {
        ending.cancel();
    }

    /** Ends the job, on all of its workers. */
    void stop() {
        team.stopAll();
        ending.stop();
    }

    /** Writes the final summary and status. */
    public JobReport summarize() {
        ending.close();
        team.close();
        tracer.ifPresent(Tracer::close);
        reports.end(statuses());
        return report();
    }

    /** The process is about to tell its user how the run ended. */
    public void announce() {
        try {
            if (report().isFinished()) {
                closing.clear();
            }
        } catch (IOException unwritable) {
            fail(unwritable);
        }
    }

    public JobReport report() {
        return reports.of(statuses()).fedBy(job.source().end().connector().agents());
    }

    /** Whether it ended because the request names a table that the job does not have. */
    public boolean isMistaken() {
        return ending.isMistaken();
    }

    public Progress progress() {
        return team.overview().whole(current.map(Try::progress).orElse(new Progress(0, 0, 0, 0, 0)));
    }

    /** The state store, if it is known to have the job's dead letters as they are now. */
    public Optional<StateStore> letters() {
        return current.filter(Try::hasMirroredLetters)
                .filter(any -> share().leads() || share().tellsEnd())
                .map(any -> store);
    }

    public Share share() {
        return team.share();
    }

    /** In a cluster, the tables that this process has. */
    public JobReport ownReport() {
        return report().with(team.overview().own(statuses()));
    }

    public Warnings warnings() {
        return listener;
    }

    private List<TableStatus> statuses() {
        return current.map(Try::statuses).orElseGet(request::standing);
    }

    /** Whether the try at hand is ending. */
    public boolean isHalted() {
        return ending.isHalted();
    }

    boolean isAtWork() {
        return current.isPresent() && !ending.isHalted();
    }

    public Control control() {
        return control;
    }

    public RunLookout lookout() {
        return lookout;
    }

    /** Empty for a job that sends no notifications. */
    public Optional<Outbox> outbox() {
        return outbox;
    }
}
