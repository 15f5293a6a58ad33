package dev.bulkhead.staging;

import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.outlet.Revision;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One try at publishing some of a table's entries, on a committer's thread. Only {@link #abandon} comes from another. */
final class Consignment {

    private final Site site;
    private final Uploads uploads;
    private final TablePath source;
    private final List<Entry> entries;
    private final boolean repairs;

    /** The entries from the last that restarts a copy. Rows before that are in a copy's place, or give way to it. */
    private final List<Entry> carried;

    private final Cargo cargo;
    private volatile long stirredMillis;
    private @Nullable Thread thread;
    private boolean abandoned;
    private boolean recording;

    Consignment(Site site, Uploads uploads, List<Entry> entries, boolean repairs) {
        this.site = site;
        this.uploads = uploads;
        this.entries = entries;
        this.repairs = repairs;
        this.source = entries.get(0).source();
        int from = IntStream.range(0, entries.size())
                .filter(at -> entries.get(at).cargo().restarts())
                .max()
                .orElse(0);
        this.carried = entries.subList(from, entries.size());
        this.cargo = carried.stream()
                .map(Entry::cargo)
                .reduce((one, later) -> later.sort() == Cargo.Sort.NOTES ? one : later)
                .orElseThrow();
    }

    List<Entry> entries() {
        return entries;
    }

    long bytes() {
        return entries.stream().mapToLong(Entry::bytes).sum();
    }

    StagedTable table() {
        return cargo.table();
    }

    long through() {
        return entries.get(entries.size() - 1).id();
    }

    synchronized void start(Runnable work) {
        stir();
        thread = Daemon.thread("bulkhead-committer", work);
        thread.start();
    }

    void stir() {
        stirredMillis = site.clock().millis();
    }

    Duration silence() {
        return Duration.ofMillis(site.clock().millis() - stirredMillis);
    }

    /** Keeps it from recording anything more. Returns false if it is doing so just now. */
    synchronized boolean abandon() {
        abandoned |= !recording;
        if (abandoned && thread != null) {
            thread.interrupt();
        }
        return abandoned;
    }

    private void record(Step step, Revision revision) throws InterruptedException {
        synchronized (this) {
            if (abandoned) {
                throw new InterruptedException("the commit was given up");
            }
            recording = true;
        }
        stir();
        try {
            site.steps().alone(step, () -> site.log().append(revision));
        } finally {
            stir();
            synchronized (this) {
                recording = false;
            }
        }
    }

    /** Goes on from wherever an earlier try has got to. Returns whether it has made a commit. */
    boolean run() throws Exception {
        Optional<Decision> decision = Decision.of(source, site.log());
        if (decision.isEmpty() || decision.get().last().through() < through()) {
            decision = prepare(decision);
        }
        if (decision.isPresent()) {
            publish(decision.get());
        }
        return decision.isPresent();
    }

    /** An earlier decision gives way. Whether or not its commit was made, this one replaces its rows. */
    private Optional<Decision> prepare(Optional<Decision> earlier) throws Exception {
        Revision notes = new Revision();
        entries.forEach(entry -> notes.add(entry.notes()));
        long rows = carried.stream().mapToLong(Entry::rows).sum();
        boolean restarts = carried.get(0).cargo().restarts();
        Revision own = restarts ? UploadNote.orphaning(source, site.log()) : new Revision();
        Track track = Track.of(source, site.log());
        track = track.spoiled(track.spoiled() && !restarts);
        boolean shows = cargo.sort() == Cargo.Sort.ARRIVAL
                || (cargo.sort() == Cargo.Sort.CHANGES && (rows > 0 || cargo.replaces()));
        if (!shows && rows == 0) {
            record(restarts ? Step.DIVIDE : Step.MARK_DONE, own.add(notes).put(done(track, 0)));
            return Optional.empty();
        }
        List<UploadNote> parts = new ArrayList<>();
        if (cargo.sort() == Cargo.Sort.ARRIVAL && !restarts) {
            parts.addAll(UploadNote.of(source, UploadNote.State.HELD, site.log()));
        }
        long passed = earlier.map(Decision::rows).orElse(0L);
        UploadNote upload = uploads.begin(table(), through(), Entry.instants(entries));
        try {
            record(Step.RECORD, new Revision().put(upload.note()));
            UploadNote written = upload.held(write(upload, track.rows() + passed + 1));
            if (!shows) {
                record(Step.CHUNK, own.add(notes).put(written.note()).put(done(track, rows)));
                return Optional.empty();
            }
            parts.add(written);
            parts.forEach(part -> own.remove(part.key()));
            Decision decision = new Decision(table(), cargo.mode(), parts, passed + rows, notes);
            earlier.ifPresent(superseded -> own.add(orphaning(superseded)));
            record(
                    cargo.isCopy() ? Step.ARRIVE : Step.SLICE,
                    own.put(decision.note()).put(track.note()));
            return Optional.of(decision);
        } finally {
            uploads.end(upload);
        }
    }

    private Revision orphaning(Decision superseded) {
        Revision revision = new Revision();
        if (site.has(Publisher.Trait.MOVES_UPLOADS)) {
            superseded.uploads().forEach(upload -> revision.put(upload.orphaned()));
        } else {
            site.warnings()
                    .warn(
                            source,
                            "The files of the commit that its fresh copy replaces stay at the sink, since an earlier version of the target may have them.");
        }
        return revision;
    }

    private String write(UploadNote upload, long firstSequence) throws Exception {
        site.steps().reach(new FailPoints.Point(Step.UPLOAD, false));
        String receipt;
        StagedRows rows = new StagedRows(
                carried.stream()
                        .filter(entry -> entry.rows() > 0)
                        .map(site.folder()::fileOf)
                        .toList(),
                this::stir);
        try (rows) {
            receipt = site.publisher()
                    .write(new Upload(
                            upload.id(uploads.job()),
                            table(),
                            cargo.isCopy(),
                            cargo.mode(),
                            cargo.followed(),
                            firstSequence,
                            rows));
        } catch (Exception error) {
            throw rows.isDamaged() ? new Fallback(source, "a staged file is missing or damaged") : error;
        }
        site.steps().reach(new FailPoints.Point(Step.UPLOAD, true));
        return receipt;
    }

    private void publish(Decision decision) throws Exception {
        Duration delay = site.options().get(StagingOptions.DELAY);
        stirredMillis = site.clock().millis() + delay.toMillis();
        Thread.sleep(delay.toMillis());
        try {
            site.fuse().check();
            site.steps()
                    .around(Step.PUBLISH, () -> site.publisher().commit(decision.commit(uploads.job()), this::stir));
        } catch (Publisher.Lost lost) {
            throw revoke(decision, lost);
        }
        record(
                Step.MARK_DONE,
                new Revision()
                        .add(decision.notes())
                        .remove(decision.key())
                        .put(done(Track.of(source, site.log()), decision.rows())));
    }

    /** The staged files can be written again, unless they are only a part of it. */
    private Exception revoke(Decision decision, Publisher.Lost lost) throws InterruptedException {
        boolean chunked = decision.uploads().size() > 1;
        Revision revision = new Revision().remove(decision.key());
        decision.uploads().forEach(upload -> revision.put(upload.orphaned()));
        if (chunked) {
            // First, since a repair would publish the copy's last rows without the others.
            site.folder().delete(entries);
            revision.put(Track.of(source, site.log()).spoiled(true).note());
        }
        record(Step.REPAIR, revision);
        return chunked || entries.get(0).bytes() == Entry.GONE
                ? new Fallback(source, String.valueOf(lost.getMessage()))
                : Refusal.ofTable(String.valueOf(lost.getMessage()), "Find out what removes files at the sink");
    }

    private Note done(Track track, long rows) {
        return track.passing(through(), rows)
                .repairing(repairs ? Entry.instants(entries) : 0)
                .note();
    }
}
