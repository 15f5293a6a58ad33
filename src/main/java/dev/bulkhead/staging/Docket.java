package dev.bulkhead.staging;

import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.outlet.Revision;
import dev.bulkhead.plugin.Note;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;

/** What is staged and not published yet, and the notes as they will be once it is. Any thread may call it. */
final class Docket {

    private static final Duration GLANCE = Duration.ofMillis(20);

    /** Each is a file, and has its notes in memory. */
    private static final int MOST_ENTRIES = 20_000;

    private final Site site;
    private final Committers committers;
    private final Handover handover;
    private final NavigableMap<Note.Key, String> notes;

    /** By their subjects. One that is empty and idle goes. */
    private final Map<String, Lane> lanes = new LinkedHashMap<>();

    private final Map<TablePath, Long> repaired = new HashMap<>();
    private long lastId;
    private long open;
    private long sealed;
    private long urgent;
    private boolean closed;
    private boolean awaited;
    private long tickedNanos = System.nanoTime();

    /** Goes on from the entries that earlier processes have left, which are in order. */
    Docket(Site site, Uploads uploads, List<Entry> left, Handover handover) {
        this.site = site;
        this.handover = handover;
        this.committers = new Committers(site, uploads, this);
        this.notes = site.log().all();
        this.lastId = Serial.of(site.log().token(), 0);
        this.sealed = lastId;
        this.open = lastId + 1;
        for (Entry entry : left) {
            if (handover.isAway(entry.source())) {
                entry.notes().applyTo(notes);
                site.folder().delete(List.of(entry));
            } else {
                enter(entry);
            }
        }
        Track.all(site.log()).forEach(this::count);
    }

    private void count(Track track) {
        if (track.repaired() > 0) {
            repaired.put(track.source(), track.repaired());
        }
    }

    private Lane enter(Entry entry) {
        Lane lane = lanes.computeIfAbsent(Note.subject(entry.source()), first -> new Lane(entry.source()));
        lane.add(entry);
        entry.notes().applyTo(notes());
        return lane;
    }

    /** Whoever calls this, {@link #lanes} or {@link #lane} holds its lock for as long as it uses the answer. */
    NavigableMap<Note.Key, String> notes() {
        site.log().takeNews().applyTo(notes);
        return notes;
    }

    Handover handover() {
        return handover;
    }

    Collection<Lane> lanes() {
        return lanes.values();
    }

    Optional<Lane> lane(String subject) {
        return Optional.ofNullable(lanes.get(subject));
    }

    synchronized long lastId() {
        return lastId;
    }

    synchronized long openInstant() {
        return open;
    }

    synchronized void barrier(long checkpoint) {
        open = Math.max(open, Serial.of(site.log().token(), checkpoint + 1));
    }

    synchronized void seal(long checkpoint) {
        sealed = Math.max(sealed, Serial.of(site.log().token(), checkpoint));
        tick();
    }

    /** Adds the file to the open instant. */
    synchronized void stage(UnitWriter file, Cargo cargo, Revision revision) {
        site.fuse().check();
        TablePath source = cargo.table().source();
        handover.requireHere(source);
        long previous = lane(Note.subject(source))
                .flatMap(Lane::last)
                .map(Entry::id)
                .orElseGet(() -> Track.of(source, site.log()).through());
        Entry entry = new Entry(
                lastId + 1, previous, open, site.clock().millis(), cargo, file.rows(), file.bytes(), revision);
        List<Entry> needless = lane(Note.subject(source))
                .filter(stuck ->
                        cargo.restarts() && cargo.followed() && stuck.failure().isPresent())
                .map(stuck -> stuck.supersession().unfinished())
                .orElse(List.of());
        file.seal(entry);
        lastId++;
        Lane lane = enter(entry);
        needless.stream().filter(chunk -> chunk.rows() > 0).forEach(chunk -> hollow(lane, chunk));
        if (cargo.sort() == Cargo.Sort.ARRIVAL || (cargo.restarts() && cargo.followed())) {
            lane.retry();
        }
        if (cargo.sort() != Cargo.Sort.CHANGES) {
            advance(lane);
        }
    }

    /** No bound holds for a stuck table, so copies that fail behind it again and again would fill the disk. */
    private void hollow(Lane lane, Entry chunk) {
        try (UnitWriter file = new UnitWriter(site.folder())) {
            file.seal(chunk.withoutRows());
        }
        lane.hollow(chunk);
    }

    synchronized void published(Lane lane, int entries) {
        site.folder().delete(lane.take(entries));
        lane.heal();
        count(Track.of(lane.source(), site.log()));
        notifyAll();
    }

    /** Starts what is due of the lane. */
    synchronized void advance(Lane lane) {
        offer(lane);
        committers.start();
        notifyAll();
    }

    private void offer(Lane lane) {
        if (lane.entries().isEmpty()
                && lane.underWay().isEmpty()
                && lane.failure().isEmpty()) {
            lanes.remove(Note.subject(lane.source()), lane);
        } else if (!closed && !site.fuse().isBlown()) {
            committers.offer(
                    lane,
                    new Lane.Due(
                            sealed,
                            urgent,
                            site.clock().millis(),
                            site.publisher().gathering()));
        }
    }

    /** Says whether all tables are at a standstill until the commits have ended. */
    synchronized void setAwaited(boolean now) {
        awaited = now;
    }

    /** Notices what the passing of time has brought. */
    synchronized void tick() {
        tickedNanos = System.nanoTime();
        committers.expire(awaited);
        if (isFilled(2)) {
            urgent = lastId;
        }
        List.copyOf(lanes.values()).forEach(this::offer);
        committers.start();
    }

    /** Whether this fraction of the room is taken. Stuck tables do not count, so that they cannot make the others wait. */
    synchronized boolean isFilled(int divisor) {
        long bytes = 0;
        long entries = 0;
        for (Lane lane : lanes.values()) {
            if (lane.failure().isEmpty()) {
                bytes += lane.bytes();
                entries += lane.entries().size();
            }
        }
        return bytes >= site.options().get(StagingOptions.MAX_SIZE) / divisor || entries >= MOST_ENTRIES / divisor;
    }

    /** Has nothing that is staged by now wait for a checkpoint or for more rows. Returns the last entry's id. */
    synchronized long hurry() {
        urgent = lastId;
        tick();
        return lastId;
    }

    /** Waits for a moment, or for a change. The caller holds the lock, and looks again at what it waits for. */
    @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
    synchronized void pause() throws InterruptedException {
        site.fuse().check();
        wait(GLANCE.toMillis());
        if (System.nanoTime() - tickedNanos >= GLANCE.toNanos()) {
            tick();
        }
        site.fuse().check();
    }

    synchronized Map<TablePath, InstantCounts> counts() {
        Map<TablePath, InstantCounts> counts = new HashMap<>();
        repaired.forEach((table, instants) -> counts.put(table, new InstantCounts(0, 0, instants)));
        for (Lane lane : lanes.values()) {
            long pending = Entry.instants(lane.entries());
            counts.merge(
                    lane.source(),
                    new InstantCounts(pending, lane.failure().isPresent() ? pending : 0, 0),
                    InstantCounts::plus);
        }
        return counts;
    }

    synchronized void close() {
        committers.abandonAll();
        closed = true;
        notifyAll();
    }
}
