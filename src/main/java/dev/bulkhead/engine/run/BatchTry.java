package dev.bulkhead.engine.run;

import dev.bulkhead.engine.checkpoint.Signal;
import dev.bulkhead.engine.chunk.Market;
import dev.bulkhead.engine.chunk.Outlook;
import dev.bulkhead.engine.event.Echoes;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.letters.Letters;
import dev.bulkhead.engine.plan.Plan;
import dev.bulkhead.engine.resume.Lineup;
import dev.bulkhead.engine.resume.OpenRun;
import dev.bulkhead.engine.resume.Part;
import dev.bulkhead.engine.table.TableRun;
import dev.bulkhead.engine.table.Tables;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.Instants;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** One try at a batch run: a plan's tables are copied. */
public final class BatchTry implements Try, Tables.Observer {
    private static final Duration GLANCE = Duration.ofMillis(100);

    private record Planned(Plan plan, Part part, Lineup lineup, Letters letters, Echoes echoes, Clock clock)
            implements Ready {
        OpenRun run() {
            return part.run();
        }

        @Override
        public Try start(Oversight oversight) {
            return new BatchTry(this, oversight);
        }

        @Override
        public void close() {
            plan.close();
        }
    }

    private final Planned ready;
    private final Oversight oversight;
    private final Workplace place;
    private final Market market;
    private final Tables tables;
    private final Unpublished unpublished;
    /** A summary for each of ten thousand failures would cost the square of that. */
    private final Paced summary;

    private final AtomicInteger failed = new AtomicInteger();
    private volatile long reached;
    private volatile boolean mirroredLetters;

    private BatchTry(Planned ready, Oversight oversight) {
        this.ready = ready;
        this.oversight = oversight;
        this.place = new Workplace(
                oversight.job(), ready.plan().judge(), ready.plan().workers(), oversight);
        this.market = new Market(
                place,
                Outlook.of(ready.plan().source()),
                ready.plan().sink(),
                ready.run().journal(),
                ready.echoes(),
                ready.clock());
        this.tables = new Tables(ready.plan(), ready.lineup(), ready.letters(), place, market.lending(), this);
        this.unpublished = new Unpublished(oversight.job(), ready.plan(), tables, this::failed);
        this.summary = new Paced(() -> oversight.summarize(statuses()), System::nanoTime);
    }

    public static Ready plan(Job job, Part part, StateStore store, Warnings warnings, Clock clock) throws Fault.Shared {
        Echoes echoes = new Echoes(warnings);
        Plan plan = Plan.of(job, echoes, clock, part);
        try {
            Lineup lineup = part.lineUp(plan);
            OpenRun run = part.run();
            Letters letters =
                    run.isClaimed() ? Letters.open(job, run.journal(), store, lineup, clock) : Letters.none(job);
            return new Planned(plan, part, lineup, letters, echoes, clock);
        } catch (RuntimeException | Error failure) {
            plan.close();
            throw failure;
        }
    }

    @Override
    public void open() throws IOException {
        place.listener()
                .started(
                        ready.lineup().starters().size()
                                + ready.plan().ruledOut().size(),
                        ready.plan().workers());
        ready.plan().ruledOut().forEach(this::announce);
        oversight.reports().open(ready.run().kind(), tables.statuses());
    }

    @Override
    public void run() throws Fault.Shared, InterruptedException {
        if (place.isHalted()) {
            return;
        }
        ready.part().begin(ready.plan(), ready.lineup(), place::isHalted);
        market.open();
        tables.start();
        place.scheduler().start();
        boolean done = false;
        while (!done && !place.isHalted()) {
            done = tables.awaitEnd(GLANCE);
        }
        while (done && !place.isHalted() && !ready.part().isThrough()) {
            Thread.sleep(GLANCE.toMillis() / 5);
        }
        if (!done) {
            oversight.team().ran();
            tables.all().forEach(TableRun::abandon);
        }
        if (!tables.awaitEnd(Workplace.GRACE) || !market.awaitEnd(Workplace.GRACE)) {
            place.warnOfStuckWorkers();
        }
        reached = tables.reached();
    }

    @Override
    public void failed(TableFailure failure) {
        announce(failure);
        summary.ask();
    }

    private void announce(TableFailure failure) {
        place.listener().tableFailed(failure);
        oversight.applyPolicy(failed.incrementAndGet());
    }

    @Override
    public void ended(TableRun table) {
        place.routes().retire(table.path());
    }

    @Override
    public void release() throws Fault.Shared, IOException {
        Job job = oversight.job();
        place.close();
        market.close();
        tables.all().forEach(this::ended);
        try (Sink sink = ready.plan().sink()) {
            if (!windUp()) {
                return;
            }
            Side.sink(job).run(sink::finish);
            unpublished.review();
            unpublished.tables().forEach(ready.run()::withdraw);
            if (!oversight.isBroken()) {
                ready.run().confirmArrivals();
                mirroredLetters = ready.letters().mirror();
                ready.run()
                        .close(oversight
                                .ending()
                                .seal(job.name(), oversight.team().overview().whole(statuses())));
            }
        }
    }

    /** Lets go of the source, and says whether this process is to finish the sink. */
    private boolean windUp() throws Fault.Shared {
        try (Source unused = ready.plan().source()) {
            if (ready.part().handsOver() && !oversight.isBroken()) {
                publish();
            }
            boolean last = oversight.team().windUp();
            if (last && !oversight.isBroken()) {
                gather();
            }
            return last;
        }
    }

    /** What a worker has only staged is out of the others' reach, and its tables' fates are not known before. */
    private void publish() {
        try {
            Side.sink(oversight.job()).run(instants()::flush);
            unpublished.review();
        } catch (RuntimeException | Error failure) {
            oversight.fail(failure);
        }
    }

    /** The sink has to be finished even if this fails. */
    private void gather() {
        try (Echoes.Hush unused = ready.echoes().hush()) {
            ready.part().gather(ready.plan(), oversight.team().overview().whole(statuses()));
        } catch (Fault.Shared failure) {
            oversight.fail(failure);
        }
    }

    @Override
    public Workplace place() {
        return place;
    }

    @Override
    public void sweep() {
        place.sweep();
        market.sweep();
        if (!place.isHalted()) {
            watchInstants();
            summary.catchUp();
        }
    }

    private void watchInstants() {
        try {
            unpublished.review();
        } catch (RuntimeException | Error failure) {
            place.fail(failure);
        }
        if (instants().counts().values().stream().anyMatch(counts -> counts.pending() > 0)) {
            place.checkpoints().demand();
        }
    }

    @Override
    public Instants instants() {
        return ready.plan().sink().instants();
    }

    @Override
    public void commit(List<Signal> checkpoint) throws IOException {
        if (oversight.job().sink().end().connector().stages()) {
            // What a table has acknowledged is only staged.
            oversight.reports().standing(statuses());
        } else {
            oversight.reports().checkpoint(checkpoint);
        }
    }

    @Override
    public List<TableStatus> statuses() {
        List<TableStatus> own =
                unpublished.correct(tables.statuses(), oversight.isHalted() ? TableState.PENDING : TableState.COPYING);
        List<TableStatus> untold = ready.part().untold();
        return untold.isEmpty()
                ? own
                : Stream.concat(own.stream(), untold.stream())
                        .sorted(Comparator.comparing(TableStatus::table))
                        .toList();
    }

    @Override
    public Progress progress() {
        return tables.progress();
    }

    @Override
    public long reached() {
        return reached;
    }

    @Override
    public boolean isResumable() {
        return ready.run().journal().isKept();
    }

    @Override
    public boolean hasMirroredLetters() {
        return mirroredLetters;
    }
}
