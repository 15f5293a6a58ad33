package dev.bulkhead.engine;

import dev.bulkhead.engine.checkpoint.Checkpoints;
import dev.bulkhead.engine.event.JobListener;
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
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.plugin.Sink;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** One try at a run: a plan's tables on a set of workers, until they have all ended or the job is halted. */
final class Try implements TableWork {
    /** How long a halted job waits for its workers, should a connection neither answer nor fail. */
    private static final Duration GRACE = Duration.ofSeconds(20);

    private static final Duration GLANCE = Duration.ofMillis(100);

    private final Job job;
    private final Planning.Ready ready;
    private final Ending ending;
    private final Reports reports;
    private final JobListener listener;
    private final Routes routes;
    private final Scheduler scheduler;
    private final Copier copier;
    private final Watchdog watchdog;
    private final Tables tables;
    private final AtomicInteger failed = new AtomicInteger();
    private volatile boolean released;
    private volatile long reached;
    private volatile boolean mirroredLetters;

    Try(
            Job job,
            Planning.Ready ready,
            Ending ending,
            Reports reports,
            JobListener listener,
            Routes routes,
            Checkpoints checkpoints) {
        this.job = job;
        this.ready = ready;
        this.ending = ending;
        this.reports = reports;
        this.listener = listener;
        this.routes = routes;
        Plan plan = ready.plan();
        scheduler = new Scheduler(plan.workers(), this::fail);
        copier = new Copier(job, plan, checkpoints, this::isHalted);
        watchdog = new Watchdog(copier, scheduler, job.checkpointTimeout(), this::writeOff);
        tables = new Tables(
                plan,
                ready.lineup(),
                ready.letters(),
                new Tables.Surroundings(
                        scheduler, routes, checkpoints, listener, this::isHalted, () -> released || ending.isBroken()));
    }

    /** Reports the tables, and those that the plan has ruled out. */
    void open() throws IOException {
        listener.started(
                ready.lineup().starters().size() + ready.plan().ruledOut().size(),
                ready.plan().workers());
        ready.plan().ruledOut().forEach(this::announce);
        reports.open(ready.run().kind(), tables.statuses());
    }

    /** Returns when every table has ended. */
    void copyTables() throws Fault.Shared, InterruptedException {
        if (isHalted()) {
            return;
        }
        ready.run().begin(ready.plan(), ready.lineup(), this::isHalted, listener);
        tables.start();
        scheduler.start();
        boolean done = false;
        while (!done && !isHalted()) {
            done = tables.awaitEnd(GLANCE);
        }
        if (!done) {
            tables.abandonAll();
            if (!tables.awaitEnd(GRACE)) {
                listener.warn(
                        "Some connections did not answer when the job ended. The servers undo their unfinished work.");
            }
        }
        reached = tables.reached();
    }

    /** How much of the run is committed, in a measure that only grows with progress. */
    long reached() {
        return reached;
    }

    /** Whether another try can tell what this one has done. */
    boolean isResumable() {
        return ready.run().journal().isKept();
    }

    boolean hasMirroredLetters() {
        return mirroredLetters;
    }

    Tables tables() {
        return tables;
    }

    @Override
    public Outcome copy(Unit unit) throws Fault {
        try {
            return copier.run(unit);
        } catch (Fault fault) {
            if (released) {
                return new Outcome.Abandoned();
            }
            if (fault instanceof Fault.Transient) {
                scheduler.expectRetry();
            }
            throw fault;
        }
    }

    @Override
    public void advance(Unit unit, Outcome outcome) {
        tables.advance(unit, outcome);
    }

    @Override
    public boolean quarantine(Unit unit, Fault.OfTable fault) throws IOException {
        Optional<TableFailure> first = tables.quarantine(unit.table(), fault.failure());
        if (first.isPresent()) {
            announce(first.get());
            reports.summary(tables.statuses());
        }
        return first.isPresent();
    }

    private void announce(TableFailure failure) {
        listener.tableFailed(failure);
        int most = job.limits().maxFailed().orElse(Integer.MAX_VALUE);
        if (job.failurePolicy() == FailurePolicy.FAIL_FAST) {
            ending.failFast();
        } else if (failed.incrementAndGet() > most) {
            ending.giveUp("More tables have failed than the " + most
                    + " that multi_table.max_failed allows. Mend them; the next run goes on from here.");
        }
    }

    @Override
    public void redeliver(Runnable delivery) {
        scheduler.submit(Lane.RETRY, delivery);
    }

    void sweep() {
        if (!released) {
            watchdog.sweep();
        }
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
        tables.writeOff(unit.table());
    }

    /** Lets go of both ends. The sink restores and adds its foreign keys however the try went, and records the ending. */
    void release() throws Fault.Shared, IOException {
        released = true;
        scheduler.close();
        tables.all().forEach(routes::retire);
        ready.plan().source().close();
        try (Sink sink = ready.plan().sink()) {
            Side.sink(job).run(sink::finish);
            if (!ending.isBroken()) {
                ready.run().confirmArrivals();
                mirroredLetters = ready.letters().mirror();
                ready.run().close(ending.seal(job.name(), tables.statuses()));
            }
        }
    }

    private boolean isHalted() {
        return released || ending.isHalted();
    }

    private void fail(Throwable error) {
        if (!released) {
            ending.fail(Judge.unforeseen(error, job.secrets()));
        }
    }
}
