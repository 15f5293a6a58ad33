package dev.bulkhead.engine.letters;

import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;
import java.util.List;
import java.util.Optional;

/** Where a job's letters are kept, as the notes that {@link LetterNotes} makes of them. */
public interface Shelf {

    /** In order. */
    List<Note.Key> keys() throws Exception;

    /** Empty if the note has gone since its key was read. */
    Optional<String> body(Note.Key key) throws Exception;

    /** Commits the edit by itself. */
    void write(Edit edit) throws Exception;

    /** Whether it is the sink's journal, whose notes a writer can change together with its rows. */
    boolean commitsWithRows();
}
