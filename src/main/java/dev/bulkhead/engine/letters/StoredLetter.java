package dev.bulkhead.engine.letters;

import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A letter whose row is read only when it is asked for, since a thousand of them may not fit in memory. */
public final class StoredLetter {

    private final DeadLetter letter;
    private final LetterNotes notes;
    private final Shelf shelf;

    private StoredLetter(DeadLetter letter, LetterNotes notes, Shelf shelf) {
        this.letter = letter;
        this.notes = notes;
        this.shelf = shelf;
    }

    public static List<StoredLetter> allIn(StateStore store) throws Exception {
        return allOn(new StoreShelf(store, false));
    }

    /** Reads no more of the store than it takes to find so many. */
    public static List<DeadLetter> oldestIn(StateStore store, TablePath table, int most) throws IOException {
        return new StoreShelf(store, false).oldest(Note.subject(table), most);
    }

    public static long countIn(StateStore store) throws IOException {
        return LetterNotes.among(new StoreShelf(store, false).keys()).values().stream()
                .mapToLong(List::size)
                .sum();
    }

    /** By table, and then in the order in which they were set aside. */
    static List<StoredLetter> allOn(Shelf shelf) throws Exception {
        List<StoredLetter> all = new ArrayList<>();
        for (List<LetterNotes> ofTable : LetterNotes.among(shelf.keys()).values()) {
            all.addAll(on(shelf, ofTable));
        }
        all.sort(Comparator.comparing(stored -> stored.letter.table()));
        return all;
    }

    static List<StoredLetter> on(Shelf shelf, List<LetterNotes> letters) throws Exception {
        List<StoredLetter> present = new ArrayList<>();
        for (LetterNotes notes : letters) {
            notes.read(shelf).ifPresent(letter -> present.add(new StoredLetter(letter, notes, shelf)));
        }
        return present;
    }

    public DeadLetter letter() {
        return letter;
    }

    /** Empty if it is withheld. */
    public Optional<RowValues> row() throws Exception {
        return notes.readRow(shelf);
    }

    LetterNotes notes() {
        return notes;
    }
}
