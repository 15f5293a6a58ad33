package dev.bulkhead.staging;

import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.outlet.Revision;
import dev.bulkhead.plugin.Instants;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Step;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** The instants of one claim, as the engine and the writers see them. Any thread may call it. */
final class Pending implements Instants {

    /** How long a probe waits for the commit that it has had tried again. */
    private static final Duration PROBE = Duration.ofSeconds(1);

    private final Site site;
    private final Uploads uploads;
    private final Docket docket;
    private final Positions positions;
    private final boolean heals;

    /** @param heals whether a stuck commit is tried again, rather than left to the next run */
    Pending(Site site, Uploads uploads, List<Entry> left, Handover handover, boolean heals) {
        this.site = site;
        this.uploads = uploads;
        this.heals = heals;
        this.docket = new Docket(site, uploads, left, handover);
        this.positions = new Positions(site, docket);
    }

    Docket docket() {
        return docket;
    }

    Positions positions() {
        return positions;
    }

    @Override
    public void barrier(long checkpoint) {
        docket.barrier(checkpoint);
    }

    @Override
    public void complete(long checkpoint) {
        docket.seal(checkpoint);
        positions.publish();
    }

    @Override
    public BooleanSupplier hurry() {
        long through = docket.hurry();
        return () -> {
            synchronized (docket) {
                return docket.lanes().stream().allMatch(lane -> lane.isHalted() || !lane.hasThrough(through));
            }
        };
    }

    @Override
    public void flush() throws InterruptedException {
        drain(lane -> true);
        positions.publish();
    }

    @Override
    public void clearTheWay() throws InterruptedException {
        if (site.fuse().isBlown()) {
            return;
        }
        docket.setAwaited(heals);
        try {
            var unused = drain(lane -> true);
        } finally {
            docket.setAwaited(false);
        }
    }

    /** Returns the error of one that is stuck, once each of the lanes is empty or stuck. */
    Optional<Exception> drain(Predicate<Lane> chosen) throws InterruptedException {
        synchronized (docket) {
            site.fuse().check();
            List<Lane> lanes = docket.lanes().stream().filter(chosen).toList();
            lanes.forEach(Lane::hurry);
            docket.tick();
            for (Lane lane : lanes) {
                while (!lane.isHalted() && (lane.isBusy() || lane.last().isPresent())) {
                    lane.hurry();
                    docket.pause();
                }
            }
            return lanes.stream()
                    .filter(lane -> !lane.is(Lane.Outlook.FORSAKEN))
                    .flatMap(lane -> lane.failure().stream())
                    .findFirst();
        }
    }

    /** Returns once all that is staged for the target is published, and fails if that cannot be. */
    void publish(TablePath source, TablePath target) throws Exception {
        probe(source);
        Optional<Exception> stuck = drain(lane -> lane.source().equals(source) || lane.feeds(target));
        if (stuck.isPresent()) {
            throw stuck.get();
        }
    }

    /**
     * The same for the table's own entries. Of other tables it waits only for what they have staged by now, since a busy one is
     * never empty, and not at all for one that is stuck.
     */
    void publishOwn(TablePath source, TablePath target) throws Exception {
        probe(source);
        synchronized (docket) {
            long through = docket.lastId();
            List<Lane> sharing =
                    docket.lanes().stream().filter(lane -> lane.feeds(target)).toList();
            sharing.forEach(Lane::hurry);
            Optional<Exception> stuck = drain(lane -> lane.source().equals(source));
            while (stuck.isEmpty()
                    && sharing.stream().anyMatch(lane -> lane.failure().isEmpty() && lane.hasThrough(through))) {
                docket.pause();
            }
            if (stuck.isPresent()) {
                throw stuck.get();
            }
        }
    }

    /** The error of a table whose rows are lost. */
    Optional<Exception> loss() {
        synchronized (docket) {
            return docket.lanes().stream()
                    .filter(lane -> lane.is(Lane.Outlook.LOST))
                    .flatMap(lane -> lane.failure().stream())
                    .findFirst();
        }
    }

    @Override
    public Map<TablePath, Stuck> stuck() {
        Map<TablePath, Stuck> stuck = new HashMap<>();
        synchronized (docket) {
            docket.tick();
            site.fuse().check();
            for (Lane lane : docket.lanes()) {
                if (lane.failure().isPresent() && !lane.is(Lane.Outlook.FORSAKEN)) {
                    boolean decided = Decision.of(lane.source(), site.log()).isPresent();
                    stuck.put(lane.source(), new Stuck(lane.failure().get(), decided, lane.is(Lane.Outlook.LOST)));
                }
            }
        }
        return stuck;
    }

    @Override
    public void probe(TablePath table) throws Exception {
        synchronized (docket) {
            Lane lane = docket.lane(Note.subject(table)).orElse(null);
            if (lane == null || lane.failure().isEmpty()) {
                return;
            }
            site.fuse().check();
            if (heals) {
                lane.retry();
                docket.advance(lane);
                long deadline = System.nanoTime() + PROBE.toNanos();
                while (lane.is(Lane.Outlook.RETRIED) && lane.isBusy() && System.nanoTime() - deadline < 0) {
                    docket.pause();
                }
            }
            // A followed table whose rows are lost or forsaken has not failed: the engine has them read again.
            if (lane.failure().isPresent() && (!heals || lane.is(Lane.Outlook.RETRIED))) {
                throw lane.failure().get();
            }
        }
    }

    @Override
    public void forsake(TablePath table) {
        synchronized (docket) {
            docket.lane(Note.subject(table)).ifPresent(Lane::forsake);
        }
    }

    @Override
    public void giveUp(TablePath table) {
        Optional<Decision> decision = Decision.of(table, site.log());
        Revision forgotten = new Revision();
        synchronized (docket) {
            Lane lane = docket.lane(Note.subject(table)).orElseThrow();
            List<Entry> entries = lane.take(lane.entries().size());
            site.folder().delete(entries);
            for (Entry entry : entries) {
                entry.notes().changes().forEach((key, body) -> {
                    // What the engine has forgotten of the table must not come back with a commit that is made later.
                    if (body.isEmpty() && entry.cargo().sort() == Cargo.Sort.NOTES) {
                        forgotten.remove(key);
                    }
                    new Revision().set(key, site.log().find(key)).applyTo(docket.notes());
                });
            }
            forgotten.applyTo(docket.notes());
        }
        if (decision.isPresent() && !forgotten.isEmpty()) {
            decision.get().notes().add(forgotten);
            forgotten.put(decision.get().note());
        }
        UploadNote.of(table, UploadNote.State.WRITING, site.log()).forEach(upload -> forgotten.put(upload.givenUp()));
        site.append(Step.FORGET, forgotten);
    }

    @Override
    public void repair() {
        synchronized (docket) {
            site.fuse().check();
            docket.lanes().stream().filter(any -> heals).forEach(Lane::retry);
            docket.tick();
        }
        uploads.removeOrphans();
    }

    @Override
    public Map<TablePath, InstantCounts> counts() {
        Map<TablePath, InstantCounts> counts = docket.counts();
        synchronized (docket) {
            // A table that was given up has no entries, but its commit is still to be made.
            for (Lane lane : docket.lanes()) {
                if (lane.last().isEmpty() && lane.failure().isPresent()) {
                    long owed = Decision.of(lane.source(), site.log())
                            .map(decision -> decision.last().instants())
                            .orElse(0L);
                    counts.merge(lane.source(), new InstantCounts(owed, owed, 0), InstantCounts::plus);
                }
            }
        }
        return counts;
    }
}
