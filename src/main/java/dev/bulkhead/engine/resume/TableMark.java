package dev.bulkhead.engine.resume;

import dev.bulkhead.engine.incremental.Increment;
import dev.bulkhead.engine.incremental.Mark;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Sink;
import java.util.List;
import java.util.Optional;

/** A table's mark in the journal, which outlasts its run, and whether it still holds. */
final class TableMark {
    private final TableNotes notes;
    private final Mark.Basis basis;
    private final boolean fresh;
    private volatile boolean occupied;

    TableMark(TableNotes notes, Mark.Basis basis, boolean fresh) {
        this.notes = notes;
        this.basis = basis;
        this.fresh = fresh;
    }

    /** The mark of the rows that the present target holds, whether or not the job can go on from it. */
    Optional<Mark> stored() {
        return notes.read(TableNotes.MARK, Mark::read)
                .filter(mark -> mark.basis().target().equals(basis.target()));
    }

    /** Why the job cannot go on from the mark; empty if it can. */
    Optional<String> flawOf(Mark mark) {
        return fresh ? Optional.of("the run is a fresh one") : mark.basis().differenceFrom(basis);
    }

    Optional<Mark> valid() {
        return stored().filter(mark -> flawOf(mark).isEmpty());
    }

    /**
     * Removes the mark for a fresh run, which so stays fresh when it is resumed. Without a key the table may be refused
     * instead, and must then be able to go on from its mark.
     */
    Edit review() {
        return fresh
                        && !notes.has(TableNotes.DONE)
                        && stored().filter(Mark::keyed).isPresent()
                ? forgetting()
                : Edit.NONE;
    }

    /**
     * Removes the mark if its rows are gone. That has to commit before any table is copied: rows of another table or of a
     * failed copy would make the target look as it was.
     */
    Edit inspect(Sink sink, Destination destination) throws Exception {
        occupied = sink.holds(destination, true);
        return occupied || stored().isEmpty() ? Edit.NONE : forgetting();
    }

    /** Whether the target held rows when it was inspected. */
    boolean isOccupied() {
        return occupied;
    }

    private Edit forgetting() {
        return notes.apply(notes.without(List.of(TableNotes.MARK)));
    }

    /** What commits with the complete table. A copy that is not incremental leaves no mark true. */
    Edit arriving(Optional<Increment> copied) {
        return notes.without(List.of(TableNotes.MARK))
                .and(copied.map(rows -> Edit.adding(notes.note(TableNotes.MARK, 0, rows.to()::write)))
                        .orElse(Edit.NONE));
    }
}
