package dev.bulkhead.engine.relay;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.cluster.Worker;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Channel;
import dev.bulkhead.plugin.LogReader;
import dev.bulkhead.plugin.Position;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The leader's tap: it reads the source's log for all workers, and never waits for any of the others. */
public final class Relay implements Tap {
    /** How long changes gather after a message has gone. */
    private static final Duration LINGER = Duration.ofMillis(10);

    private static final Duration PULSE = Duration.ofMillis(100);

    private final LogReader reader;
    private final Position from;
    private final Consumer<Throwable> onFailure;
    private final Clock clock;
    private final Map<Worker, Lane> lanes = new HashMap<>();
    private final Map<TablePath, Lane> routes = new ConcurrentHashMap<>();
    private final Semaphore news = new Semaphore(0);
    private volatile Optional<Fanout> fanout = Optional.empty();
    private volatile boolean closed;

    /** {@code onFailure} hears if a message cannot be sent. */
    public Relay(Term term, LogReader reader, Position from, Consumer<Throwable> onFailure, Clock clock) {
        this.reader = reader;
        this.from = from;
        this.onFailure = onFailure;
        this.clock = clock;
        Channel changes = term.group().changes();
        for (Worker worker : term.deal().workers()) {
            int partition = partition(term, worker);
            if (!worker.equals(term.self())) {
                lanes.put(
                        worker,
                        new Lane(term.id(), message -> term.side().run(() -> changes.send(partition, message))));
            }
        }
    }

    /** One partition takes all of a worker's changes, so that it gets them in the log's order. */
    public static int partition(Term term, Worker worker) {
        return term.deal().partitions(worker).get(0);
    }

    /** The worker gets the table's changes for the rest of the term. Called before it hears of the table. */
    public void route(TablePath table, Worker owner) {
        Optional.ofNullable(lanes.get(owner)).ifPresent(lane -> routes.put(table, lane));
    }

    @Override
    public void run(Recipient recipient) throws Exception {
        Fanout dealing = new Fanout(recipient, List.copyOf(lanes.values()), routes::get, from, this::stir, clock);
        fanout = Optional.of(dealing);
        Daemon.thread("bulkhead-relay", () -> keepSending(dealing)).start();
        reader.run(dealing);
    }

    private void stir() {
        if (news.availablePermits() == 0) {
            news.release();
        }
    }

    private void keepSending(Fanout dealing) {
        try {
            for (long pulsed = System.nanoTime(); !closed; Thread.sleep(LINGER.toMillis())) {
                boolean unused = news.tryAcquire(PULSE.toNanos(), TimeUnit.NANOSECONDS);
                if (System.nanoTime() - pulsed >= PULSE.toNanos()) {
                    pulsed = System.nanoTime();
                    dealing.pulse();
                }
                dealing.flush();
            }
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error failure) {
            onFailure.accept(failure);
        }
    }

    /** Every change before it has been dealt. */
    public Position position() {
        return fanout.map(Fanout::position).orElse(from);
    }

    @Override
    public Optional<Position> worthRecording() {
        return fanout.map(Fanout::worthRecording);
    }

    @Override
    public long offset() {
        return 0;
    }

    @Override
    public void close() {
        closed = true;
    }
}
