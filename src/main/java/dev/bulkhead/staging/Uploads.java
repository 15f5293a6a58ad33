package dev.bulkhead.staging;

import dev.bulkhead.outlet.Revision;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Step;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Names this process's uploads, and removes the files of those that no commit will have. Any thread may call it. */
final class Uploads {

    /** For so long a process that was presumed dead may still add files to its upload. */
    private static final Duration AFTERLIFE = Duration.ofDays(1);

    /**
     * More uploads than a repair makes. The leader repairs all workers' tables under the token that they go on to share, and a
     * target takes a commit whose number is not above its last for a repetition. So the others count from here.
     */
    private static final long REPAIR_TURNS = 1 << 24;

    private final Site site;
    private final AtomicLong count = new AtomicLong();
    private final Set<Long> live = ConcurrentHashMap.newKeySet();

    /** When the uploads that {@link #mayGrow} were last removed, by their numbers. */
    private final Map<Long, Long> removedMillis = new HashMap<>();

    Uploads(Site site) {
        this.site = site;
    }

    /** The {@link Commit#job}. */
    String job() {
        return site.log().find(Recovery.JOB).orElseThrow();
    }

    UploadNote begin(StagedTable table, long through, long instants) {
        Journal.Member place = site.log().hold().place();
        long turn = count.incrementAndGet() + (site.log().hold().leads() ? 0 : REPAIR_TURNS);
        long number = Serial.of(site.log().token(), turn * place.workers() + place.index());
        live.add(number);
        return new UploadNote(
                table.source(),
                table.target(),
                number,
                through,
                instants,
                site.clock().millis(),
                UploadNote.State.WRITING,
                "");
    }

    /** Its thread writes no more to it, and has recorded all that it will. */
    void end(UploadNote upload) {
        live.remove(upload.number());
    }

    synchronized void removeOrphans() {
        site.log().refresh();
        Revision gone = new Revision();
        for (UploadNote upload : UploadNote.all(site.log())) {
            // In this order, since an upload may be decided on while the others are looked at.
            if (upload.state() != UploadNote.State.HELD
                    && isOwn(upload)
                    && !live.contains(upload.number())
                    && site.log()
                            .find(upload.key())
                            .equals(Optional.of(upload.note().body()))
                    && isDue(upload)
                    && discard(upload)
                    && !mayGrow(upload)) {
                gone.remove(upload.key());
                removedMillis.remove(upload.number());
            }
        }
        site.append(Step.DISCARD, gone);
        new Stashes(site).removePublished();
    }

    /** Only the worker that has begun an upload can tell whether it is being written. The leader has those of earlier claims. */
    private boolean isOwn(UploadNote upload) {
        Hold hold = site.log().hold();
        boolean begunHere = Serial.count(upload.number()) % hold.place().workers()
                == hold.place().index();
        return Serial.token(upload.number()) == hold.token()
                ? begunHere || (hold.leads() && upload.state() == UploadNote.State.ORPHAN)
                : hold.leads();
    }

    private boolean mayGrow(UploadNote upload) {
        return upload.state() == UploadNote.State.WRITING
                && Serial.token(upload.number()) != site.log().token()
                && site.clock().millis() - upload.beganMillis() < AFTERLIFE.toMillis();
    }

    /** Each crash leaves some that may grow, so they are looked at less often as they age. */
    private boolean isDue(UploadNote upload) {
        long now = site.clock().millis();
        Long last = removedMillis.get(upload.number());
        return last == null || !mayGrow(upload) || now - last >= last - upload.beganMillis();
    }

    private boolean discard(UploadNote upload) {
        // After a page of unknown outcome, any upload may have been decided on.
        site.fuse().check();
        try {
            site.steps().around(Step.DISCARD, () -> site.publisher().discard(upload.target(), upload.id(job())));
            removedMillis.put(upload.number(), site.clock().millis());
            return true;
        } catch (Exception error) {
            site.warnings()
                    .warn(
                            upload.source(),
                            "Files that no reader sees stay at the sink until a repair can remove them: "
                                    + site.fuse().diagnose(error).message());
            return false;
        }
    }
}
