package dev.bulkhead.staging;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.model.TablePath;
import dev.bulkhead.outlet.Revision;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A job's notes at the sink, with those of its pending instants on top. A claim repairs what earlier processes have left. */
final class StagingJournal implements Journal {

    /** Each round may find one more reason to fall back: a lost upload, and then a damaged file. */
    private static final int ROUNDS = 3;

    private final Site site;
    private final Uploads uploads;
    private final BooleanSupplier followed;
    private volatile Optional<Pending> pending = Optional.empty();

    StagingJournal(Site site, BooleanSupplier followed) {
        this.site = site;
        this.uploads = new Uploads(site);
        this.followed = followed;
    }

    /** Empty without a claim. */
    Optional<Pending> pending() {
        return pending;
    }

    Pending claimed() {
        return pending.orElseThrow(() -> new IllegalStateException("the journal has not been claimed"));
    }

    @Override
    public boolean isKept() {
        try {
            return !published(Note.Span.all(CLAIM)).isEmpty();
        } catch (Exception metAgainOnReading) {
            return true;
        }
    }

    @Override
    public List<Note> published(Note.Span span) throws Exception {
        site.log().load();
        site.log().refresh();
        return site.log().read(span);
    }

    @Override
    public List<Note> read(Note.Span span) throws Exception {
        if (pending.isEmpty()) {
            return published(span);
        }
        site.log().refresh();
        Docket docket = claimed().docket();
        synchronized (docket) {
            return Revision.within(docket.notes().navigableKeySet(), span).stream()
                    .map(key -> new Note(key, requireNonNull(docket.notes().get(key))))
                    .toList();
        }
    }

    @Override
    public List<Note.Key> keys(Note.Span span) throws Exception {
        return read(span).stream().map(Note::key).toList();
    }

    @Override
    public long claim(Claim claim) throws Exception {
        site.steps().reportTo(claim.failPoints());
        site.steps().around(Step.CLAIM, () -> site.log().claim(claim));
        for (int round = 0; round < ROUNDS && (round == 0 || claimed().loss().isPresent()); round++) {
            close();
            takeUp(new Recovery(site).run(), Handover.none(site));
            claimed().clearTheWay();
        }
        claimed().loss().ifPresent(site.fuse()::blow);
        site.fuse().check();
        uploads.removeOrphans();
        while (Handover.release(site, claimed().docket(), followed.getAsBoolean())) {
            List<Entry> left = new Recovery(site).run();
            takeUp(left, Handover.of(site));
        }
        new Stashes(site).removeStrays();
        return site.log().token();
    }

    @Override
    public String ticket() {
        return site.log().hold().ticket();
    }

    /** The commits that it has been left are tried again once the job is at work. */
    @Override
    public void join(String ticket, Claim claim) throws Exception {
        site.steps().reportTo(claim.failPoints());
        site.steps().around(Step.CLAIM, () -> site.log().join(ticket, claim));
        Handover handover = Handover.of(site);
        takeUp(new Recovery(site).adopt(handover.own()), handover);
    }

    private void takeUp(List<Entry> left, Handover handover) {
        pending = Optional.of(new Pending(site, uploads, left, handover, followed.getAsBoolean()));
    }

    /** The notes about a table wait behind its entries. The others are published at once. */
    @Override
    public void write(Step step, Edit edit) {
        if (edit.isEmpty() || pending.isEmpty()) {
            return;
        }
        site.log().refresh();
        if (step == Step.CHECKPOINT) {
            claimed().positions().add(edit);
            return;
        }
        site.steps().around(step, () -> site.log().append(queue(edit)));
    }

    /** Returns the part that waits for nothing. */
    private Revision queue(Edit edit) {
        Docket docket = claimed().docket();
        Revision now = new Revision();
        Map<Cargo, Revision> later = new HashMap<>();
        synchronized (docket) {
            site.fuse().check();
            Revision.of(List.of(edit), docket.notes().navigableKeySet())
                    .changes()
                    .forEach((key, body) -> docket.lane(key.subject())
                            .flatMap(Lane::last)
                            .map(last -> later.computeIfAbsent(last.cargo().withoutRows(false), any -> new Revision()))
                            .orElse(now)
                            .set(key, body));
            later.forEach((cargo, notes) -> stage(docket, cargo, notes));
            now.applyTo(docket.notes());
        }
        return followed.getAsBoolean() ? now : docket.handover().amending(now);
    }

    private void stage(Docket docket, Cargo cargo, Revision notes) {
        try (UnitWriter file = new UnitWriter(site.folder())) {
            docket.stage(file, cargo, notes);
        }
    }

    /** Gives up what the table's unfinished copy has staged and uploaded. */
    void discard(TablePath source) {
        Docket docket = claimed().docket();
        synchronized (docket) {
            Optional<Entry> last = docket.lane(Note.subject(source)).flatMap(Lane::last);
            if (last.isPresent()) {
                stage(docket, last.get().cargo().withoutRows(true), new Revision());
                return;
            }
        }
        site.append(Step.DISCARD, UploadNote.orphaning(source, site.log()));
    }

    void removeOrphans() {
        uploads.removeOrphans();
    }

    @Override
    public void erase() throws Exception {
        close();
        pending = Optional.empty();
        site.log().erase();
        var unused = site.folder().renew();
    }

    void close() {
        pending.ifPresent(claimed -> claimed.docket().close());
    }
}
