package dev.bulkhead.engine.stream;

import dev.bulkhead.engine.backlog.BacklogFolder;
import dev.bulkhead.engine.backlog.Backlogs;
import dev.bulkhead.engine.backlog.Depot;
import dev.bulkhead.engine.chunk.Market;
import dev.bulkhead.engine.chunk.Outlook;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.event.Echoes;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.plan.Capacity;
import dev.bulkhead.engine.resume.Recopies;
import dev.bulkhead.engine.schema.Shaper;
import dev.bulkhead.engine.schema.Shapers;
import dev.bulkhead.engine.stream.feed.Dealer;
import dev.bulkhead.engine.stream.feed.Feed;
import dev.bulkhead.engine.stream.feed.Outset;
import dev.bulkhead.engine.stream.table.Admissions;
import dev.bulkhead.engine.stream.table.ChangeQueue;
import dev.bulkhead.engine.stream.table.Convoys;
import dev.bulkhead.engine.stream.table.Copy;
import dev.bulkhead.engine.stream.table.Observer;
import dev.bulkhead.engine.stream.table.Probes;
import dev.bulkhead.engine.stream.table.Room;
import dev.bulkhead.engine.stream.table.Roster;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.engine.stream.table.TableStream;
import dev.bulkhead.engine.watch.Queues;
import dev.bulkhead.engine.watch.Sample;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.StreamSpec;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.LogReader;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.PositionLostException;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;

/** One try's following of a source: its reader, its tables and their checkpoints, from start to stop. */
public final class Following {
    private static final long MOST_MEMORY = 64L << 20;
    private static final Duration GLANCE = Duration.ofMillis(20);
    private static final Duration PAUSING = Duration.ofSeconds(10);

    private final Outset outset;
    private final Workplace place;
    private final Setup setup;
    private final Roster roster = new Roster();
    private final Queue<Copy> wanted = new ConcurrentLinkedQueue<>();
    private final Pulse pulse = new Pulse();
    private final Dealer dealer;
    private final Feed feed;
    private final Discovery discovery;
    private final Checkpointer checkpointer;
    private final LetterOrders letterOrders;
    private final Market market;
    private volatile Optional<Copies> copies = Optional.empty();

    public Following(Outset outset, Workplace place, StateStore store, Observer observer, Echoes echoes, Clock clock)
            throws IOException {
        this.outset = outset;
        this.place = place;
        Job job = place.job();
        StreamSpec spec = job.streaming().orElseThrow();
        Room room = new Room(
                Math.min(MOST_MEMORY, Runtime.getRuntime().maxMemory() / 8), spec.backlogBytes(), place, roster::all);
        setup = new Setup(
                place,
                spec,
                outset.log(),
                outset.sink(),
                outset.journal(),
                Side.sink(job)
                        .call(() -> Shapers.read(new Shaper.Ends(
                                outset.log(), outset.sink(), outset.journal(), place.listener(), clock))),
                backlogs(outset, place),
                room,
                new Admissions(job, outset.journal(), store, clock),
                new Convoys(place, outset.sink()),
                new Probes(),
                wanted::add,
                new ConcurrentLinkedQueue<>(),
                observer,
                clock);
        dealer = new Dealer(roster, room, outset.from(), place::isHalted, clock);
        feed = outset.feed().make(outset, setup, roster, dealer, this::fail);
        discovery = new Discovery(setup, roster, new Newcomers(setup, outset), dealer, feed.surveys(), outset.survey());
        checkpointer = new Checkpointer(setup, outset, roster, dealer, feed.tracker(), pulse);
        letterOrders = new LetterOrders(setup, roster);
        market = new Market(place, Outlook.of(outset.log()), outset.sink(), outset.journal(), echoes, clock);
    }

    private static Backlogs backlogs(Outset outset, Workplace place) throws IOException {
        BacklogFolder folder =
                new BacklogFolder(place.job().stateDir().resolve(StateFolder.BACKLOG), outset.log()::position);
        return place.term()
                .map(term -> Depot.of(folder, term, outset.records().deposits(), place::fail))
                .orElse(folder);
    }

    /** Takes the tables up, and records where the job stands. */
    public void open(Outset.Wish wish) throws Fault.Shared {
        Job job = place.job();
        setup.admissions().open();
        discovery.begin();
        checkpointer.open(feed.opening());
        wish.afresh().set(false);
        wish.tenure().opened(outset.run());
        setup.backlogs().sweep();
        Side.sink(job).run(() -> {
            Recopies notes = new Recopies(job, outset.journal(), outset.run(), setup.clock());
            feed.begin();
            copies = Optional.of(new Copies(
                    setup,
                    notes,
                    market.lending(),
                    feed.heirs(),
                    wanted,
                    Capacity.snapshots(job, outset.log().server(), wish.tenure().processes(), outset.workers())));
        });
    }

    /** Reads the log on a thread of its own. */
    public void start(Outset.Wish wish) {
        Daemon.thread("bulkhead-reader", () -> read(wish)).start();
        pulse.start(outset.sink());
        market.open();
        place.scheduler().start();
    }

    private void read(Outset.Wish wish) {
        try {
            feed.read();
        } catch (PositionLostException lost) {
            place.fail(outset.lose(lost, wish));
        } catch (Exception error) {
            fail(Side.source(place.job()).shared(error));
        } catch (Error fatal) {
            place.fail(fatal);
        }
    }

    /** Ends the try if the sink has fallen silent, and frees whoever waits for it. Says whether it has. */
    public boolean hangUpIfSilent() {
        boolean silent = pulse.isSilent();
        if (silent) {
            place.fail(
                    Fault.Shared.passing("The link to the sink has fallen silent. Check that server and the network."));
            outset.sink().close();
        }
        return silent;
    }

    public void rediscover() throws Fault.Shared {
        discovery.keepUp();
    }

    public void startCopies() throws Fault.Shared {
        discovery.takeNews();
        feed.tend();
        copies.ifPresent(Copies::advance);
    }

    /** Starts the probes and comparisons that are due, and interrupts the work that is no longer wanted. */
    public void sweep() {
        for (Runnable next = setup.interruptions().poll();
                next != null;
                next = setup.interruptions().poll()) {
            next.run();
        }
        setup.quarantineStuck(roster);
        Position dealt = dealer.last().position();
        for (TableStream table : roster.present()) {
            table.settling().reach(dealt, table.queue());
            table.stir();
        }
    }

    /** Lends and borrows chunks. Called a few times a second, also while the try is halted. */
    public void trade() {
        market.sweep();
    }

    public void checkpoint(boolean last) throws Fault.Shared {
        checkpointer.record(last);
        checkpointer.confirmPublished();
    }

    /** Waits until a staging sink has published what it can. */
    public void publish() throws Fault.Shared {
        Side.sink(place.job()).run(outset.sink().instants()::flush);
        setup.quarantineStuck(roster);
    }

    /** Whether the state store has the job's dead letters as they are now. */
    public boolean mirrorLetters() throws Fault.Shared {
        return letterOrders.mirror();
    }

    public LetterOrders letters() {
        return letterOrders;
    }

    /** Returns whether it follows any of the tables. One that is ruled out has nothing to pause. */
    public boolean order(Control.Order order, Set<TablePath> paths) throws Fault.Shared, InterruptedException {

        List<TableStream> tables =
                paths.stream().flatMap(path -> roster.find(path).stream()).toList();
        if (order == Control.Order.RESYNC) {
            tables.stream()
                    .filter(setup::isReplaceable)
                    .forEach(table -> outset.sink().instants().forsake(table.path()));
        }
        tables.forEach(table -> table.obey(order));
        if (order == Control.Order.RETRY || order == Control.Order.RESYNC) {
            discovery.lookAgain();
        }
        checkpointer.recordOrder(tables);
        checkpointer.confirmPublished();
        if (order == Control.Order.PAUSE) {
            place.scheduler().expedite();
            await(() -> tables.stream().noneMatch(TableStream::isWriting), PAUSING);
        }
        return !tables.isEmpty();
    }

    public CutOver cutOver(Duration timeout) {
        return new CutOver(setup, roster, dealer, discovery, timeout);
    }

    /** Ends the work that is under way in a try that is halted. */
    public void halt() throws InterruptedException {
        roster.all().forEach(TableStream::abandon);
        sweep();
        if (!await(() -> roster.all().stream().noneMatch(TableStream::isWriting), Workplace.GRACE)
                || !market.awaitEnd(Workplace.GRACE)) {
            place.warnOfStuckWorkers();
        }
    }

    private static boolean await(BooleanSupplier state, Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!state.getAsBoolean() && System.nanoTime() < deadline) {
            Thread.sleep(GLANCE.toMillis());
        }
        return state.getAsBoolean();
    }

    /** Lets go of the source, and of the tables' routes. */
    public void close() {
        pulse.close();
        setup.backlogs().close();
        feed.close();
        outset.reader().ifPresent(LogReader::close);
        copies.ifPresent(Copies::close);
        market.close();
        outset.log().close();
        roster.all().forEach(table -> place.routes().retire(table.path()));
    }

    /** Ends the try, unless it is ending anyway: a step that outlasts it finds its connections closed. */
    public void fail(Throwable error) {
        if (!place.isHalted()) {
            place.fail(error);
        }
    }

    public boolean hasAdvanced() {
        return checkpointer.hasAdvanced();
    }

    /** Whether no healthy table is left. */
    public boolean isDown() {
        return roster.isDown();
    }

    public List<TableStatus> statuses() {
        return roster.statuses(dealer.lag());
    }

    public Sample.Log readerState() {
        return dealer.state();
    }

    public OptionalLong retainedLogBytes() {
        return outset.reader().map(LogReader::retainedBytes).orElse(OptionalLong.empty());
    }

    /** The changes that wait for one table, or for all. */
    public Queues queues(Optional<TablePath> table) {
        List<ChangeQueue> queues = table.map(path -> roster.find(path).stream())
                .orElseGet(() -> roster.present().stream())
                .map(TableStream::queue)
                .toList();
        return new Queues(
                0,
                queues.stream().mapToLong(ChangeQueue::memoryBytes).sum(),
                queues.stream().mapToLong(ChangeQueue::backlogBytes).sum());
    }
}
