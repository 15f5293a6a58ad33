package dev.bulkhead.engine.stream.shared;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.relay.Briefing;
import dev.bulkhead.engine.relay.Relay;
import dev.bulkhead.engine.relay.Tidings;
import dev.bulkhead.engine.relay.Trimmer;
import dev.bulkhead.engine.stream.feed.Farewell;
import dev.bulkhead.engine.stream.feed.Outset;
import dev.bulkhead.engine.stream.feed.Survey;
import dev.bulkhead.engine.stream.feed.Surveyor;
import dev.bulkhead.engine.stream.table.Setup;
import dev.bulkhead.model.Daemon;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** What the leader does for all workers of a streaming job besides reading its log, on a thread of its own. */
final class Capture {
    private static final Duration GLANCE = Duration.ofMillis(100);

    private final Term term;
    private final Outset outset;
    private final Setup setup;
    private final Herald herald;
    private final Relay relay;
    private final Consumer<Throwable> onFailure;
    private final Probate probate;
    private final Rearguard rearguard;
    private final Trimmer trimmer;
    private final Queue<String> requests = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean lookDue = new AtomicBoolean();
    private final Semaphore calls = new Semaphore(0);
    private volatile boolean closed;

    Capture(Term term, Outset outset, Setup setup, Herald herald, Briefing briefing, Consumer<Throwable> onFailure) {
        this.term = term;
        this.outset = outset;
        this.setup = setup;
        this.herald = herald;
        this.onFailure = onFailure;
        relay = new Relay(term, outset.reader().orElseThrow(), outset.from(), onFailure, setup.clock());
        probate = new Probate(term, setup, herald, relay::position, calls::release);
        rearguard = new Rearguard(term, outset, briefing.offsets(), onFailure);
        trimmer = new Trimmer(term, setup.place().listener());
        route(herald.last());
        term.on(Tidings.REQUEST, (worker, request) -> {
            requests.add(request);
            prompt();
        });
    }

    Relay relay() {
        return relay;
    }

    Rearguard rearguard() {
        return rearguard;
    }

    /** Has it look at the source soon. */
    void prompt() {
        lookDue.set(true);
        calls.release();
    }

    void start() {
        Daemon.thread("bulkhead-capture", this::attend).start();
        rearguard.start();
    }

    private void attend() {
        try {
            while (!closed && !setup.place().isHalted()) {
                calls.drainPermits();
                if (lookDue.getAndSet(false)) {
                    look();
                }
                probate.advance();
                trimmer.trim(rearguard.offsets());
                boolean unused = calls.tryAcquire(GLANCE.toMillis(), TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error failure) {
            onFailure.accept(failure);
        }
    }

    private void look() throws Fault.Shared {
        List<String> answered = new ArrayList<>();
        for (String request = requests.poll(); request != null; request = requests.poll()) {
            answered.add(request);
        }
        Survey seen = new Surveyor(outset, setup.place().listener())
                .look(herald.last(), () -> Farewell.await(setup, relay::position));
        // A leader that has been replaced must not publish the tables that it remembers.
        term.requireSeated();
        Survey next = seen.published(outset.job(), outset.log());
        if (!next.listed().equals(herald.last().listed())) {
            route(next);
        }
        herald.announce(next, answered);
    }

    private void route(Survey survey) {
        survey.draft()
                .tables()
                .forEach(table -> relay.route(
                        table.path(), term.deal().owner(table.destination().target())));
    }

    void close() {
        closed = true;
        calls.release();
        rearguard.close();
    }
}
