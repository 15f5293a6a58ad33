package dev.bulkhead.routing.hook;

import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.JobEvent;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Takes events to one listener, in order and on a thread of its own, so that the job never waits for it. */
public final class Mailbox {

    static final int MOST_EVENTS = 100_000;

    /** A user's code or route. */
    public interface Listener {
        void hear(JobEvent event) throws Exception;
    }

    private final String name;
    private final Predicate<JobEvent> wanted;
    private final Listener listener;
    private final Consumer<String> warnings;
    private final Function<Throwable, String> wording;
    private final BlockingQueue<JobEvent> waiting = new LinkedBlockingQueue<>();
    private final AtomicBoolean overflowed = new AtomicBoolean();
    private final Thread courier = Daemon.thread("bulkhead-listener", this::deliver);
    private volatile boolean abandoned;
    private volatile boolean tellsEnd;
    private boolean failed;

    Mailbox(
            String name,
            Predicate<JobEvent> wanted,
            Listener listener,
            Consumer<String> warnings,
            Function<Throwable, String> wording) {
        this.name = name;
        this.wanted = wanted;
        this.listener = listener;
        this.warnings = warnings;
        this.wording = wording;
    }

    void open() {
        courier.start();
    }

    /**
     * The job's end always has room, and is the last that it takes.
     *
     * @param told false if another of a cluster's workers tells its listeners of it
     */
    void end(JobEvent event, boolean told) {
        tellsEnd = told;
        waiting.add(event);
    }

    void post(JobEvent event) {
        if (wanted.test(event) && waiting.size() < MOST_EVENTS) {
            waiting.add(event);
        } else if (wanted.test(event) && !overflowed.getAndSet(true)) {
            warnings.accept(name + " is " + MOST_EVENTS
                    + " events behind, and misses some. Make it quicker, or have it take fewer.");
        }
    }

    /** Waits until it has heard of the job's end, or the {@link System#nanoTime} has come. */
    void close(long deadline) {
        try {
            TimeUnit.NANOSECONDS.timedJoin(courier, Math.max(1, deadline - System.nanoTime()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (courier.isAlive()) {
            long missed = waiting.stream().filter(wanted).count();
            waiting.clear();
            abandoned = true;
            courier.interrupt();
            warnings.accept(name + " was still at work when the job had ended"
                    + (missed == 0 ? "." : ", and has missed " + missed + " of its events."));
        }
    }

    private void deliver() {
        try {
            for (boolean ended = false; !ended && !abandoned; ) {
                JobEvent event = waiting.take();
                ended = event.type() == JobEvent.Type.JOB_ENDED;
                if (wanted.test(event) && (tellsEnd || !ended)) {
                    hand(event);
                }
            }
        } catch (InterruptedException given) {
            Thread.currentThread().interrupt();
        }
    }

    private void hand(JobEvent event) {
        try {
            listener.hear(event);
        } catch (Exception | Error its) {
            if (!failed && !abandoned) {
                failed = true;
                warnings.accept(name + " has failed (" + wording.apply(its) + "). It still gets the later events.");
            }
        }
        // An interrupt that the listener has left behind must not end the deliveries.
        var unused = Thread.interrupted();
    }
}
