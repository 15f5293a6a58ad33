package dev.bulkhead.engine;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.engine.checkpoint.Checkpoints;
import dev.bulkhead.engine.checkpoint.Signal;
import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Plan;
import dev.bulkhead.engine.schedule.Lane;
import dev.bulkhead.engine.schedule.Scheduler;
import dev.bulkhead.engine.table.Copier;
import dev.bulkhead.engine.table.Outcome;
import dev.bulkhead.engine.table.Routes;
import dev.bulkhead.engine.table.TableWork;
import dev.bulkhead.engine.table.Tables;
import dev.bulkhead.engine.table.Unit;
import dev.bulkhead.engine.table.Watchdog;
import dev.bulkhead.job.FailurePolicy;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.JobReport;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateFolder;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One run of a batch job. Its methods are the steps that the routes call, and know nothing of Camel. */
public final class JobRun implements TableWork {

    /** How long a halted job waits for its workers, should a connection neither answer nor fail. */
    private static final Duration GRACE = Duration.ofSeconds(20);

    private static final Duration GLANCE = Duration.ofMillis(100);

    private record Running(Plan plan, Scheduler scheduler, Tables tables, Watchdog watchdog, Copier copier) {}

    private final Job job;
    private final Reports reports;
    private final JobListener listener;
    private final Clock clock;

    private final Ending ending = new Ending();

    private final CompletableFuture<Plan> planning = new CompletableFuture<>();
    private volatile @Nullable Running running;

    public JobRun(Job job, StateFolder state, JobListener listener, Clock clock) {
        this.job = job;
        this.reports = new Reports(job, state, ending, clock);
        this.listener = new RedactingListener(listener, job.secrets());
        this.clock = clock;
    }

    /** Marks the job as running, and lets the databases read their catalogs while the caller sets the routes up. */
    public void begin() throws IOException {
        CompletableFuture<Plan> unused = planning.completeAsync(() -> Plan.of(job, listener, clock), task -> {
            Thread planner = new Thread(task, "bulkhead-planner");
            planner.setDaemon(true);
            planner.start();
        });
        reports.begin();
    }

    /** Waits for the plan, and reports the tables that it has ruled out. */
    public void discover(Routes routes, Checkpoints checkpoints)
            throws Fault.Shared, IOException, InterruptedException {
        Plan plan = awaitPlan();
        if (plan == null) {
            return;
        }
        Scheduler scheduler = new Scheduler(plan.workers(), this::fail);
        Copier copier = new Copier(job, plan, checkpoints, ending::isHalted);
        Watchdog watchdog = new Watchdog(copier, scheduler, job.checkpointTimeout(), this::writeOff);
        Tables tables = new Tables(plan, scheduler, routes, checkpoints, listener, ending::isHalted);
        running = new Running(plan, scheduler, tables, watchdog, copier);
        listener.started(plan.size(), plan.workers());

        plan.ruledOut().forEach(this::announce);
        reports.open(RunKind.NEW, tables.statuses());
    }

    /** Returns null if the job is stopped while a server keeps it waiting. */
    private @Nullable Plan awaitPlan() throws InterruptedException {
        while (!ending.isHalted()) {
            try {
                return planning.get(GLANCE.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                // Time to look at the ending again.
            } catch (ExecutionException failed) {
                throw Judge.unforeseen(Objects.requireNonNullElse(failed.getCause(), failed), job.secrets());
            }
        }
        CompletableFuture<Void> unused = planning.thenAccept(Plan::close);
        return null;
    }

    /** Returns when every table has ended. */
    public void copyTables() throws Fault.Shared, InterruptedException {
        if (ending.isHalted()) {
            return;
        }
        Running run = running();
        Side.sink(job).run(run.plan().sink()::begin);
        run.tables().start();
        run.scheduler().start();
        boolean done = false;
        while (!done && !ending.isHalted()) {
            done = run.tables().awaitEnd(GLANCE);
        }
        if (!done) {
            run.tables().abandonAll();
            if (!run.tables().awaitEnd(GRACE)) {
                listener.warn(
                        "Some connections did not answer when the job ended. The servers undo their unfinished work.");
            }
        }
    }

    @Override
    public Outcome copy(Unit unit) throws Fault {
        try {
            return running().copier().run(unit);
        } catch (Fault.Transient passing) {
            running().scheduler().expectRetry();
            throw passing;
        }
    }

    @Override
    public void advance(Unit unit, Outcome outcome) {
        running().tables().advance(unit, outcome);
    }

    @Override
    public boolean quarantine(Unit unit, Fault.OfTable fault) throws IOException {
        Optional<TableFailure> first = running().tables().quarantine(unit.table(), fault.failure());
        if (first.isPresent()) {
            announce(first.get());
            reports.summary(statuses());
        }
        return first.isPresent();
    }

    private void announce(TableFailure failure) {
        listener.tableFailed(failure);
        if (job.failurePolicy() == FailurePolicy.FAIL_FAST) {
            ending.failFast();
        }
    }

    @Override
    public void redeliver(Runnable delivery) {
        running().scheduler().submit(Lane.RETRY, delivery);
    }

    public void sweep() {
        Optional.ofNullable(running).ifPresent(run -> run.watchdog().sweep());
    }

    private void writeOff(Unit unit, Fault fault) {
        try {
            if (fault instanceof Fault.OfTable own) {
                quarantine(unit, own);
            } else {
                fail(fault);
            }
        } catch (IOException unwritable) {
            fail(unwritable);
        }
        running().tables().writeOff(unit.table());
    }

    /** Records a completed checkpoint. */
    public void commit(List<Signal> checkpoint) throws IOException {
        reports.checkpoint(checkpoint);
    }

    /** Ends the job with a shared failure. */
    public void fail(Throwable error) {
        ending.fail(Judge.unforeseen(error, job.secrets()));
    }

    public void cancel() {
        ending.cancel();
    }

    /** Lets go of the source, and has the sink restore and add its foreign keys, however the run went. */
    public void release() {
        Running run = running;
        if (run != null) {
            run.scheduler().close();
            run.plan().source().close();
            try (Sink sink = run.plan().sink()) {
                Side.sink(job).run(sink::finish);
            } catch (Fault.Shared unfinished) {
                fail(unfinished);
            }
        }
    }

    /** Writes the final summary and status. */
    public JobReport summarize() {
        try {
            reports.end(statuses());
        } catch (IOException unwritable) {
            fail(unwritable);
        }
        return report();
    }

    public JobReport report() {
        return reports.of(statuses());
    }

    public Progress progress() {
        return Optional.ofNullable(running).map(run -> run.tables().progress()).orElse(new Progress(0, 0, 0, 0, 0));
    }

    public Warnings warnings() {
        return listener;
    }

    private List<TableStatus> statuses() {
        return Optional.ofNullable(running).map(run -> run.tables().statuses()).orElse(List.of());
    }

    private Running running() {
        return requireNonNull(running, "the tables are not known yet");
    }
}
