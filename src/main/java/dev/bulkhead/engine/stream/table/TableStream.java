package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.backlog.Backlog;
import dev.bulkhead.engine.backlog.Parcel;
import dev.bulkhead.engine.checkpoint.Participant;
import dev.bulkhead.engine.control.Control;
import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.engine.resume.Recipe;
import dev.bulkhead.engine.schema.Shaper;
import dev.bulkhead.engine.stream.notes.Bookmark;
import dev.bulkhead.engine.stream.notes.Holdup;
import dev.bulkhead.model.Arrears;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableState;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.ChangeLog;
import java.time.Duration;
import java.util.Optional;

/**
 * One table's life in a streaming job. It either follows its changes from a bookmark, or needs a copy; and it has at most one
 * slice or copy under way. Any thread may call it.
 */
public final class TableStream implements Participant {
    /** What a checkpoint has to know, as of one moment. */
    public record Account(Optional<Milestone> oldest, Holdup holdup, Optional<Bookmark> bookmark, ChangeQueue queue) {}

    private final Setup setup;
    private final TablePath path;
    private final Health health;
    private final Pace pace = new Pace();
    private final Fitter fitter;
    private final Shaper shaper;
    private final Settling settling;
    private final Keeping keeping;
    private final RowCount rows;
    private volatile Draft.Entry entry;
    private volatile Optional<Slice> slice = Optional.empty();
    private volatile Optional<Copy> copy = Optional.empty();
    private boolean paused;
    private boolean mirrors;
    private boolean withheld;

    /** What the log says of it now; empty while it is not known to have its changes. */
    private Optional<String> mark = Optional.empty();

    /** It goes on from the bookmark if that is of the holdup's generation. */
    public TableStream(Setup setup, Draft.Entry entry, Optional<Bookmark> bookmark, Holdup holdup, Backlog backlog) {
        this.setup = setup;
        this.path = entry.path();
        this.entry = entry;
        this.paused = holdup.paused();
        this.mirrors = holdup.mirrors();
        this.health = new Health(setup.spec(), setup.probes(), setup.clock(), holdup.failure());
        this.fitter = new Fitter(setup.log(), setup.sink());
        this.shaper = setup.shapers().of(path);
        this.settling = new Settling(shaper);
        this.keeping = new Keeping(setup, path, bookmark, holdup, backlog);
        this.rows = new RowCount(setup.spec(), bookmark);
    }

    public TablePath path() {
        return path;
    }

    public Draft.Entry entry() {
        return entry;
    }

    public ChangeQueue queue() {
        return keeping.queue();
    }

    Pace pace() {
        return pace;
    }

    public Fitter fitter() {
        return fitter;
    }

    public Shaper shaper() {
        return shaper;
    }

    public Settling settling() {
        return settling;
    }

    /** The bookmark from which its changes are applied; empty if it needs a copy first. */
    public synchronized Optional<Bookmark> following() {
        return keeping.current().filter(last -> !last.origin().isBare());
    }

    public synchronized void offer(Parcel parcel, Milestone before) {
        if (keeping.mark().isPresent()) {
            queue().add(parcel, before);
            stir();
        }
    }

    /** Starts whatever is due. */
    public synchronized void stir() {
        if (isBusy()
                || withheld
                || paused
                || mark.isEmpty()
                || !health.allowsWork()
                || !queue().isAtHand()
                || setup.place().isHalted()) {
            return;
        }
        Optional<Bookmark> from = following();
        if (from.isEmpty()) {
            health.admitCopy().ifPresentOrElse(this::refuseCopy, this::askForCopy);
        } else if (queue().isDue() || health.wantsProbe() || shaper.owes() || settling.isDue()) {
            Slice next =
                    new Slice(setup, this, queue(), from.get(), health.failure().isPresent());
            slice = Optional.of(next);
            next.submit();
        }
    }

    private void askForCopy() {
        String keptUnder = keeping.begin(mark.orElseThrow());
        Bookmark.Origin origin = new Bookmark.Origin(
                keeping.generation(), Recipe.of(setup.place().job(), entry), "", keptUnder, false);
        copy = Optional.of(new Copy(this, queue(), origin, keeping.bookmark(), mirrors, settling.restart()));
        setup.place().routes().probe(path);
        setup.copies().accept(copy.orElseThrow());
    }

    private void refuseCopy(Refusal reason) {
        fail(
                queue(),
                setup.place().judge().blame(path, Phase.RUNTIME_READ, reason).withPartial(true));
    }

    /** Whether a worker may be changing its target. */
    public boolean isWriting() {
        return slice.filter(Slice::isRunning).isPresent()
                || copy.flatMap(Copy::rows).isPresent();
    }

    public boolean isBusy() {
        return slice.isPresent() || copy.isPresent();
    }

    /** While it is withheld it starts no work, so that someone else can have its target and its letters. */
    public synchronized void withhold(boolean now) {
        withheld = now;
        stir();
    }

    public boolean hasSlice() {
        return slice.isPresent();
    }

    /** Whether the slice is still of use. */
    synchronized boolean wants(Slice candidate) {
        return !paused && candidate.queue().equals(queue());
    }

    synchronized void delivered(Slice from, Delivery.Delivered delivered) {
        if (keeping.delivered(from.queue(), delivered) && !(from.awaitsSender() && health.awaitRows())) {
            heal();
        }
    }

    synchronized void sliceEnded() {
        slice = Optional.empty();
        stir();
    }

    synchronized void arrived(Bookmark next) {
        rows.restart();
        fitter.forget();
        if (keeping.arrived(next)) {
            mirrors = false;
            heal();
        }
    }

    public synchronized void copyEnded() {
        copy = Optional.empty();
        if (keeping.current().isEmpty()) {
            giveUpChanges();
        }
        stir();
    }

    private void heal() {
        if (mark.isPresent() && health.heal()) {
            setup.observer().healed(path);
        }
    }

    /** Returns whether that is news. A failure of work on changes that have been given up since does not count. */
    public synchronized boolean fail(ChangeQueue concerned, TableFailure failure) {
        if (!concerned.equals(queue())) {
            return false;
        }
        fitter.forget();
        keeping.countAll();
        Optional<TableFailure> before = health.failure();
        boolean news = health.fail(failure);
        if (news) {
            setup.observer().failed(health.failure().orElseThrow());
        } else if (!before.equals(health.failure())) {
            setup.observer().changed();
        }
        return news;
    }

    /** Marks it for a fresh copy that nobody has asked for. The reason follows "because". */
    public synchronized void outdate(ChangeQueue concerned, String reason) {
        if (concerned.equals(queue()) && keeping.mark().isPresent()) {
            setup.place().listener().warn(path, "Marked for a fresh copy, because " + reason + ".");
            health.owe(reason);
            giveUpChanges();
            stir();
        }
    }

    private void giveUpChanges() {
        if (keeping.giveUp()) {
            abandon();
        }
    }

    /** Has its slice or copy end soon, undone. */
    public void abandon() {
        Optional<Slice> doomedSlice = slice;
        Optional<Copy> doomedCopy = copy;
        setup.interruptions().add(() -> {
            doomedSlice.ifPresent(Slice::abandon);
            doomedCopy.ifPresent(Copy::abandon);
        });
    }

    /** The log has its changes, under this mark. */
    public synchronized void cover(Draft.Entry wanted, ChangeLog.Coverage.Logged logged) {
        String newMark = logged.mark();
        entry = wanted;
        settling.see(logged.shape());
        if (mark.isEmpty()) {
            health.probeNow();
        }
        mark = Optional.of(newMark);
        if (!keeping.mark().orElse(newMark).equals(newMark)) {
            outdate(queue(), "it has changed at the source in a way that the log does not tell");
        }
        stir();
    }

    /** The log does not have its changes. */
    public synchronized void bar(TableFailure failure) {
        mark = Optional.empty();
        fail(queue(), failure.withPartial(keeping.bookmark().isPresent()));
    }

    /** It is no longer one of the job's tables. Should it come back, it is copied afresh. */
    public synchronized void retire() {
        mark = Optional.empty();
        giveUpChanges();
        health.heal();
    }

    public synchronized void obey(Control.Order order) {
        switch (order) {
            case PAUSE -> {
                paused = true;
                keeping.countAll();
                abandon();
            }
            case RESUME -> paused = false;
            case RETRY -> health.forgive();
            case RESYNC -> {
                paused = false;
                mirrors = true;
                health.forgive();
                giveUpChanges();
            }
        }
        health.probeNow();
        stir();
    }

    /** Whether its changes would wait in memory for long. */
    public synchronized boolean isHeldUp() {
        return state() != TableState.STREAMING
                || withheld
                || mark.isEmpty()
                || pace.isSlow()
                || pace.isBlocked()
                || !queue().isAtHand();
    }

    /** Whether it has failed in this try, and waits for nothing but its next probe. */
    public synchronized boolean isDown() {
        return !paused && health.isConfirmed();
    }

    /** What counts against the backlog's limit. A copy has to finish, however much happens to its table meanwhile. */
    long countedBytes() {
        return copy.isPresent() ? 0 : keeping.countedBytes();
    }

    public synchronized Account account() {
        ChangeQueue.Standing standing = queue().standing();
        return new Account(
                standing.oldest(),
                new Holdup(
                        keeping.generation(),
                        standing.parked(),
                        standing.sinceMillis(),
                        paused,
                        mirrors,
                        health.failure()),
                keeping.bookmark(),
                queue());
    }

    public synchronized TableState state() {
        if (paused) {
            return TableState.PAUSED;
        }
        if (health.failure().isPresent()) {
            return TableState.QUARANTINED;
        }
        if (following().isPresent()) {
            return TableState.STREAMING;
        }
        return copy.flatMap(Copy::rows).isPresent() ? TableState.COPYING : TableState.PENDING;
    }

    synchronized TableStatus status(Duration readersLag) {
        long own = keeping.lagMillis();
        return new TableStatus(
                        path,
                        state(),
                        following().isPresent() || copy.isEmpty()
                                ? rows.at(keeping.bookmark())
                                : copy.flatMap(Copy::rows).orElse(0L),
                        setup.admissions().letters(path),
                        Duration.ZERO,
                        health.failure().orElse(null))
                .followed(
                        new Arrears(Duration.ofMillis(Math.max(own, readersLag.toMillis())), queue().backlogBytes()),
                        shaper.history());
    }

    @Override
    public TableStatus status() {
        return status(Duration.ZERO);
    }

    @Override
    public boolean isMidStep() {
        return slice.filter(Slice::isMidStep).isPresent();
    }

    @Override
    public void overdue() {
        slice.ifPresent(Slice::overdue);
    }
}
