package dev.bulkhead.plugin;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A change to a {@link Journal}: first the removals, then the additions, whose keys must be free by then.
 *
 * @param required for each of these there must be a note of its kind and subject, with this number or a higher one.
 *     Otherwise the edit fails with {@link Journal#lostCommits}
 */
public record Edit(List<Note.Key> required, List<Note.Span> removed, List<Note> added) {
    public static final Edit NONE = new Edit(List.of(), List.of());

    public Edit(List<Note.Span> removed, List<Note> added) {
        this(List.of(), removed, added);
    }

    public static Edit requiring(List<Note.Key> keys) {
        return new Edit(keys, List.of(), List.of());
    }

    /** Puts a note in the place of one with a lower number, which has to be there. */
    public static Edit succeeding(Note.Key earlier, Note note) {
        return new Edit(List.of(earlier), List.of(earlier.span()), List.of(note));
    }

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
                edits.stream().flatMap(edit -> edit.required.stream()).toList(),
                edits.stream().flatMap(edit -> edit.removed.stream()).toList(),
                edits.stream().flatMap(edit -> edit.added.stream()).toList());
    }

    /** Whether it consists of {@link #succeeding} edits, each within one kind and subject. */
    public boolean isSuccessions() {
        return required.size() == added.size()
                && removed.equals(required.stream().map(Note.Key::span).toList())
                && IntStream.range(0, added.size())
                        .allMatch(at -> required.get(at)
                                        .kind()
                                        .equals(added.get(at).key().kind())
                                && required.get(at)
                                        .subject()
                                        .equals(added.get(at).key().subject()));
    }

    public boolean isEmpty() {
        return required.isEmpty() && removed.isEmpty() && added.isEmpty();
    }
}
