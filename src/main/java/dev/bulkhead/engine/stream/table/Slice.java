package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Tries;
import dev.bulkhead.engine.schedule.Lane;
import dev.bulkhead.engine.stream.notes.Bookmark;
import dev.bulkhead.engine.trace.Trail;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.engine.work.Interruption;
import dev.bulkhead.engine.work.Outcome;
import dev.bulkhead.engine.work.Work;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import java.time.Duration;
import java.util.Optional;

/** The unit of work that brings a table's oldest changes to its target. In a quarantined table it is the probe. */
final class Slice implements Work, Attempt.Owner {
    private final Setup setup;
    private final TableStream table;
    private final ChangeQueue queue;
    private final Bookmark bookmark;
    private final boolean probes;
    private final Tries tries = new Tries();
    private volatile Optional<Attempt> running = Optional.empty();
    private volatile Optional<Rider> rider = Optional.empty();
    private volatile boolean alone;
    private volatile boolean awaitsSender;
    private volatile Duration held = Duration.ZERO;
    private volatile Optional<Trail> trail = Optional.empty();

    Slice(Setup setup, TableStream table, ChangeQueue queue, Bookmark bookmark, boolean probes) {
        this.setup = setup;
        this.table = table;
        this.queue = queue;
        this.bookmark = bookmark;
        this.probes = probes;
    }

    /** Hands it to the workers. Few changes wait for more, for as long as the flush interval allows. */
    void submit() {
        Workplace place = setup.place();
        if (probes || isSlow() || table.shaper().owes()) {
            place.scheduler().submit(Lane.SLOW, this::send);
        } else if (queue.backlogBytes() > 0 || queue.memoryBytes() >= Delivery.PIECE_BYTES) {
            place.scheduler().submit(Lane.CHANGES, this::send);
        } else {
            long arrival = queue.arrivalNanos();
            long due = setup.dueNanos(arrival);
            held = Duration.ofNanos(Math.max(0, due - arrival));
            place.scheduler().submitAt(due, this::send);
        }
    }

    private void send() {
        if (setup.place().isHalted()) {
            end();
        } else {
            setup.place().routes().probe(path());
            setup.place().routes().send(this, () -> rider.ifPresentOrElse(setup.convoys()::board, this::end));
        }
    }

    /** Whether its table is in no trouble that other tables would get to share. */
    boolean mayRide() {
        return !alone
                && !probes
                && table.pace().isSociable()
                && queue.backlogBytes() == 0
                && setup.admissions().letters(path()) == 0;
    }

    /** Starts again, for a transaction of its own. */
    void goAlone() {
        alone = true;
        rider = Optional.empty();
        setup.place().scheduler().submit(Lane.CHANGES, this::send);
    }

    void end() {
        table.sliceEnded();
    }

    /** A worker has it from now on. Returns whether it is still wanted. */
    boolean enter(Attempt attempt) {
        running = Optional.of(attempt);
        if (!table.wants(this) || setup.place().isHalted()) {
            return false;
        }
        setup.place().checkpoints().touch(table);
        return true;
    }

    void leave() {
        running = Optional.empty();
        setup.place().checkpoints().acknowledge(table);
    }

    /** Whether a worker has it now. */
    boolean isRunning() {
        return running.isPresent();
    }

    TableStream table() {
        return table;
    }

    ChangeQueue queue() {
        return queue;
    }

    void beginTrail() {
        // A probe's changes have waited for their table to heal, and not behind other work.
        trail = setup.place()
                .tracer()
                .map(tracer -> tracer.follow(path(), probes ? Duration.ofNanos(Long.MAX_VALUE) : held));
    }

    /** See {@link dev.bulkhead.plugin.Lot#awaitsSender}. */
    boolean awaitsSender() {
        return awaitsSender;
    }

    void awaitsSender(boolean now) {
        awaitsSender = now;
    }

    /** Of the latest try at it. */
    Optional<Trail> trail() {
        return trail;
    }

    Bookmark bookmark() {
        return bookmark;
    }

    @Override
    public TablePath path() {
        return table.path();
    }

    @Override
    public Outcome perform() throws Fault {
        try {
            return setup.place().perform(new Courier(setup, this, probes)::deliver);
        } catch (Fault.Transient passing) {
            table.pace().markBlocked();
            throw passing;
        } finally {
            leave();
        }
    }

    @Override
    public void advance(Outcome outcome) {
        if (outcome instanceof Delivery.Delivered delivered) {
            trail.ifPresent(Trail::committed);
            table.pace().delivered(delivered.rows(), delivered.took());
            table.delivered(this, delivered);
        } else if (outcome instanceof Rider ready) {
            rider = Optional.of(ready);
        } else if (outcome instanceof Outcome.Outdated change) {
            table.outdate(queue, change.reason());
        }
    }

    @Override
    public boolean quarantine(TableFailure failure) {
        return table.fail(queue, failure.withPartial(true));
    }

    /** Has it end soon, undone unless it is committing. */
    void abandon() {
        running.ifPresent(attempt -> attempt.interrupt(Interruption.ABANDON));
    }

    @Override
    public boolean copies() {
        return false;
    }

    @Override
    public Tries tries() {
        return tries;
    }

    @Override
    public boolean isSlow() {
        return table.pace().isSlow();
    }

    @Override
    public void markSlow() {
        table.pace().markSlow();
    }

    @Override
    public void writeOff(Optional<TableFailure> failure) {
        failure.ifPresent(this::quarantine);
    }

    boolean isMidStep() {
        return running.filter(Attempt::isWatched).isPresent();
    }

    void overdue() {
        running.filter(Attempt::isWatched).ifPresent(attempt -> attempt.interrupt(Interruption.OVERDUE));
    }
}
