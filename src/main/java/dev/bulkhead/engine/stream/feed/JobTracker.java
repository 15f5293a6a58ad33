package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.resume.Notes;
import dev.bulkhead.engine.resume.Recopies;
import dev.bulkhead.engine.stream.notes.StreamNote;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Position;
import java.util.List;
import java.util.stream.Stream;

/** Keeps the note of the whole job's position, and confirms that to the source. */
public final class JobTracker implements Tracker {
    private final Outset outset;
    private final boolean stages;

    /** The backlogs of an earlier try may reach further than this one has read. */
    private final List<Position> readEarlier;

    private long number;
    private long confirmed;

    public JobTracker(Outset outset) {
        this.outset = outset;
        this.stages = outset.job().sink().end().connector().stages();
        this.readEarlier = outset.start() == Outset.Start.RESUMED
                ? outset.records().reads().map(outset.log()::position).toList()
                : List.of();
        this.number = outset.records().job().map(StreamNote::number).orElse(0L);
        this.confirmed = number;
    }

    /** Of several that are equal, the last. */
    public static Position furthest(Stream<Position> positions) {
        return positions
                .reduce((one, other) -> other.includes(one) ? other : one)
                .orElseThrow();
    }

    @Override
    public Note.Key next() {
        return StreamNote.key(number + 1);
    }

    @Override
    public Edit edit(Position safe, Position read) {
        return new StreamNote(
                        number + 1,
                        outset.run(),
                        outset.job().source().end().connector().name(),
                        safe.text(),
                        furthest(Stream.concat(readEarlier.stream(), Stream.of(read)))
                                .text())
                .edit();
    }

    @Override
    public void written(Position safe) {
        number++;
        if (!stages) {
            confirmed = number;
            confirm(safe);
        }
    }

    /** A staging sink publishes a position some time after it was written, and until then the source has to keep its log. */
    @Override
    public long follow() throws Fault.Shared {
        if (stages) {
            for (Note note :
                    Side.sink(outset.job()).call(() -> outset.journal().published(Note.Span.all(Recopies.STREAM)))) {
                if (note.key().number() > confirmed) {
                    confirmed = note.key().number();
                    StreamNote published = Notes.parse(note, json -> StreamNote.read(confirmed, json));
                    confirm(outset.log().position(published.position()));
                }
            }
        }
        return confirmed;
    }

    private void confirm(Position position) {
        outset.reader().orElseThrow().confirm(position);
    }
}
