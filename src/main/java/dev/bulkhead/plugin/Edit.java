package dev.bulkhead.plugin;

import java.util.List;

/** A change to a {@link Journal}: first the removals, then the additions, whose keys must be free by then. */
public record Edit(List<Note.Span> removed, List<Note> added) {
    public static final Edit NONE = new Edit(List.of(), List.of());

    public static Edit adding(Note note) {
        return new Edit(List.of(), List.of(note));
    }

    public static Edit replacing(Note note) {
        return new Edit(List.of(note.key().span()), List.of(note));
    }

    public static Edit removing(Note.Span... spans) {
        return new Edit(List.of(spans), List.of());
    }

    /** All removals of both, and then all additions. */
    public Edit and(Edit other) {
        return all(List.of(this, other));
    }

    public static Edit all(List<Edit> edits) {
        return new Edit(
                edits.stream().flatMap(edit -> edit.removed.stream()).toList(),
                edits.stream().flatMap(edit -> edit.added.stream()).toList());
    }

    public boolean isEmpty() {
        return removed.isEmpty() && added.isEmpty();
    }
}
