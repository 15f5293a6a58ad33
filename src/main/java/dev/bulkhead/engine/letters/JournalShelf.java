package dev.bulkhead.engine.letters;

import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Step;
import java.util.List;
import java.util.Optional;

/** The letters in the sink's journal. */
record JournalShelf(Journal journal) implements Shelf {

    @Override
    public List<Note.Key> keys() throws Exception {
        return journal.keys(Note.Span.all(LetterNotes.KIND));
    }

    @Override
    public Optional<String> body(Note.Key key) throws Exception {
        return journal.read(key.span()).stream().map(Note::body).findFirst();
    }

    @Override
    public void write(Edit edit) throws Exception {
        journal.write(Step.REPLAY, edit);
    }

    @Override
    public boolean commitsWithRows() {
        return true;
    }
}
