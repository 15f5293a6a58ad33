package dev.bulkhead.engine.run;

import dev.bulkhead.engine.checkpoint.Signal;
import dev.bulkhead.engine.event.Echoes;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.stream.Following;
import dev.bulkhead.engine.stream.Outsets;
import dev.bulkhead.engine.stream.feed.Outset;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.model.RunKind;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.Instants;
import dev.bulkhead.plugin.Sink;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One try at a streaming job: it follows the source until the job is halted. */
public final class StreamTry implements Try {
    private static final Duration GLANCE = Duration.ofMillis(50);
    private static final Duration FOR_EVER = Duration.ofDays(36_500);

    /** A try that has lasted so long has made progress, even on an idle source. */
    private static final Duration SOUND = Duration.ofMinutes(1);

    private final Outset outset;
    private final Outset.Wish wish;
    private final Oversight oversight;
    private final Clock clock;
    private final Instant began;
    private final Workplace place;
    private final Quarantines quarantines;
    private final Following following;
    private volatile boolean running;
    private volatile boolean silent;
    private volatile boolean sound;
    private volatile boolean complete;
    private volatile boolean mirroredLetters;
    private volatile List<TableStatus> published = List.of();

    private StreamTry(
            Outset outset, Outset.Wish wish, StateStore store, Oversight oversight, Echoes echoes, Clock clock)
            throws IOException {
        this.outset = outset;
        this.wish = wish;
        this.oversight = oversight;
        this.clock = clock;
        this.began = clock.instant();
        this.place = new Workplace(oversight.job(), outset.judge(), outset.workers(), oversight);
        this.quarantines = new Quarantines(oversight);
        this.following = new Following(outset, place, store, quarantines, echoes, clock);
    }

    public static Ready plan(Job job, Outset.Wish wish, StateStore store, Warnings warnings, Clock clock)
            throws Fault.Shared {
        Echoes echoes = new Echoes(warnings);
        Outset outset = Outsets.open(job, wish, echoes, clock);
        return new Ready() {
            @Override
            public Try start(Oversight oversight) throws IOException {
                try {
                    return new StreamTry(outset, wish, store, oversight, echoes, clock);
                } catch (IOException | RuntimeException unreadable) {
                    close();
                    throw unreadable;
                }
            }

            @Override
            public void close() {
                outset.close();
            }
        };
    }

    @Override
    public void open() throws IOException {
        following.open(wish);
        place.listener().started(statuses().size(), outset.workers());
        oversight.reports().open(oversight.job().isEndless() ? RunKind.STREAM : RunKind.NEW, statuses());
        running = true;
    }

    @Override
    public void run() throws InterruptedException {
        quarantines.review(this);
        if (!place.isHalted()) {
            following.start(wish);
            following.startCopies();
            if (!oversight.job().isEndless()) {
                Daemon.thread("bulkhead-finisher", () -> whileAtWork(this::finish))
                        .start();
            }
        }
        while (!place.isHalted()) {
            Thread.sleep(GLANCE.toMillis());
            silent = following.hangUpIfSilent();
            quarantines.review(this);
        }
        sound = following.hasAdvanced() || clock.instant().isAfter(began.plus(SOUND));
        oversight.team().ran();
        following.halt();
    }

    /** Ends a batch job once its tables have all that the log had. */
    private void finish(Following same) {
        try {
            complete = same.cutOver(FOR_EVER).reachEnd();
            if (complete) {
                boolean unused = oversight.ending().drained();
            }
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
    }

    /** Nothing while it is starting or ending. */
    public Optional<Following> atWork() {
        return Optional.of(following).filter(any -> running && !place.isHalted());
    }

    public void rediscover() {
        whileAtWork(Following::rediscover);
    }

    public void startCopies() {
        whileAtWork(Following::startCopies);
    }

    private void whileAtWork(Consumer<Following> step) {
        try {
            atWork().ifPresent(step);
        } catch (RuntimeException | Error failure) {
            following.fail(failure);
        }
    }

    @Override
    public void sweep() {
        place.sweep();
        following.trade();
        place.checkpoints().demand();
        whileAtWork(Following::sweep);
    }

    @Override
    public synchronized void commit(List<Signal> checkpoint) throws IOException {
        whileAtWork(same -> {
            same.checkpoint(false);
            mirroredLetters = same.mirrorLetters();
        });
        List<TableStatus> tables = statuses();
        if (running && !tables.equals(published)) {
            published = tables;
            oversight.reports().standing(tables);
        }
    }

    @Override
    public void release() throws Fault.Shared {
        try (Sink sink = outset.sink()) {
            try {
                if (running && !oversight.isBroken()) {
                    clearTheWay();
                    following.publish();
                    following.checkpoint(true);
                    mirroredLetters = following.mirrorLetters();
                }
            } finally {
                place.close();
                following.close();
            }
            if (oversight.team().windUp() && !silent) {
                clearTheWay();
                Side.sink(oversight.job()).run(sink::finish);
                // A cluster's other workers may have set rows aside since.
                mirroredLetters = mirroredLetters && (oversight.isBroken() || following.mirrorLetters());
            }
        }
    }

    /** One table's commit that hangs must not keep the next try from all the others. */
    private void clearTheWay() throws Fault.Shared {
        if (!oversight.ending().isOver()) {
            Side.sink(oversight.job()).run(instants()::clearTheWay);
        }
    }

    @Override
    public Workplace place() {
        return place;
    }

    @Override
    public List<TableStatus> statuses() {
        Map<TablePath, InstantCounts> counts = instants().counts();
        List<TableStatus> tables = oversight.job().isEndless()
                ? following.statuses()
                : following.statuses().stream().map(this::ofBatch).toList();
        return counts.isEmpty()
                ? tables
                : tables.stream().map(table -> table.counting(counts)).toList();
    }

    private TableStatus ofBatch(TableStatus table) {
        TableState atWork = place.isHalted() ? TableState.PENDING : TableState.COPYING;
        TableState state = table.state() != TableState.STREAMING ? table.state() : complete ? TableState.DONE : atWork;
        return new TableStatus(
                table.table(), state, table.rowsWritten(), table.deadLetters(), table.elapsed(), table.failure());
    }

    @Override
    public Instants instants() {
        return outset.sink().instants();
    }

    @Override
    public Progress progress() {
        List<TableStatus> tables = statuses();
        int streaming = (int) tables.stream()
                .filter(table -> table.state() == TableState.STREAMING || table.state() == TableState.DONE)
                .count();
        int failed =
                (int) tables.stream().filter(table -> table.failure() != null).count();
        long ahead = tables.stream()
                .filter(table -> table.state() == TableState.PENDING || table.state() == TableState.COPYING)
                .count();
        return new Progress(
                tables.size(),
                streaming,
                failed,
                tables.stream().mapToLong(TableStatus::rowsWritten).sum(),
                ahead == 0 ? 1 : 1 - (double) ahead / tables.size());
    }

    @Override
    public boolean isDown() {
        return following.isDown();
    }

    @Override
    public long reached() {

        return sound ? began.toEpochMilli() : 0;
    }

    @Override
    public boolean isResumable() {
        return true;
    }

    /** Whether the state store's letters may have changed since the last call. */
    public boolean takeLetterNews() {
        return mirroredLetters
                && atWork().filter(same -> same.letters().takeNews()).isPresent();
    }

    @Override
    public boolean hasMirroredLetters() {
        return mirroredLetters;
    }
}
