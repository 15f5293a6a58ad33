package dev.bulkhead.engine.stream.shared;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.relay.Tap;
import dev.bulkhead.engine.stream.feed.Outset;
import dev.bulkhead.engine.stream.feed.Tracker;
import dev.bulkhead.engine.stream.notes.ShareNote;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Position;
import java.util.Optional;

/** Keeps one worker's {@link ShareNote}. The leader's also moves the job's position on. */
final class ShareTracker implements Tracker {
    private final Outset outset;
    private final int partition;
    private final Tap tap;
    private final Optional<Rearguard> rearguard;
    private long number;

    ShareTracker(Outset outset, int partition, Tap tap, Optional<Rearguard> rearguard) {
        this.outset = outset;
        this.partition = partition;
        this.tap = tap;
        this.rearguard = rearguard;
    }

    @Override
    public Note.Key next() {
        return ShareNote.key(partition, number + 1);
    }

    @Override
    public Edit edit(Position safe, Position read) {
        return new ShareNote(partition, number + 1, safe.text(), read.text(), tap.offset()).edit();
    }

    @Override
    public void written(Position safe) {
        number++;
    }

    @Override
    public boolean isAwaited(Position safe, Position recorded) {
        return !recorded.includes(safe)
                && tap.worthRecording()
                        .filter(wanted -> !recorded.includes(wanted))
                        .isPresent();
    }

    @Override
    public long follow() throws Fault.Shared {
        rearguard.ifPresent(Rearguard::prompt);
        if (!outset.job().sink().end().connector().stages()) {
            return number;
        }
        return Side.sink(outset.job()).call(() -> outset.journal().published(ShareNote.ALL)).stream()
                .map(Note::key)
                .filter(key -> key.subject().equals(next().subject()))
                .mapToLong(Note.Key::number)
                .max()
                .orElse(0);
    }
}
