package dev.bulkhead.engine.letters;

import dev.bulkhead.json.LetterJson;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Note;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The notes of one letter: its head, and then its row in parts that any server takes in one statement. Their numbers
 * follow from the letter's. The note with the number 0 is the table's {@link Mark}.
 *
 * @param parts how many notes the row takes; none if it is withheld
 */
record LetterNotes(String subject, long number, int parts) {

    static final String KIND = "letter";

    /** Enough for the widest row, should every byte of it need an escape. */
    private static final int MOST_NOTES = 1024;

    private static final int PART_LETTERS = 256 << 10;

    /** Takes a letter's notes, a few at a time. */
    interface Recorder {
        void record(Edit edit) throws Exception;
    }

    static boolean isMark(Note.Key key) {
        return key.number() == 0;
    }

    /** Of the letter to which the note belongs. */
    static long numberOf(Note.Key key) {
        return key.number() / MOST_NOTES;
    }

    static boolean isHead(Note.Key key) {
        return key.number() % MOST_NOTES == 0;
    }

    /** The letters that have these notes, by the subjects of their tables and in the order of their numbers. */
    static Map<String, List<LetterNotes>> among(List<Note.Key> keys) {
        Map<String, List<LetterNotes>> letters = new LinkedHashMap<>();
        for (Note.Key key : keys) {
            List<LetterNotes> ofTable = letters.computeIfAbsent(key.subject(), subject -> new ArrayList<>());
            LetterNotes letter = new LetterNotes(key.subject(), numberOf(key), (int) (key.number() % MOST_NOTES));
            if (letter.parts() == 0 && !isMark(key)) {
                ofTable.add(letter);
            } else if (!ofTable.isEmpty() && ofTable.get(ofTable.size() - 1).number() == letter.number()) {
                ofTable.set(ofTable.size() - 1, letter);
            }
        }
        return letters;
    }

    /** @param row as it is stored; empty if it is withheld */
    static LetterNotes of(DeadLetter letter, String row) {
        return new LetterNotes(
                Note.subject(letter.table()), letter.number(), (row.length() + PART_LETTERS - 1) / PART_LETTERS);
    }

    /** The head comes with the last part, so that a letter is seen whole or not at all. */
    void write(DeadLetter letter, String row, Recorder recorder) throws Exception {
        Edit edit = Edit.NONE;
        for (int part = 1; part <= parts; part++) {
            if (!edit.isEmpty()) {
                recorder.record(edit);
            }
            edit = Edit.adding(new Note(
                    key(part), row.substring((part - 1) * PART_LETTERS, Math.min(row.length(), part * PART_LETTERS))));
        }
        recorder.record(edit.and(Edit.adding(head(letter))));
    }

    Note head(DeadLetter letter) {
        return new Note(key(0), LetterJson.store(letter));
    }

    /** Empty if a running job has removed it meanwhile. */
    Optional<DeadLetter> read(Shelf shelf) throws Exception {
        Optional<String> head = shelf.body(key(0));
        return head.isEmpty() ? Optional.empty() : Optional.of(LetterJson.readLetter(number, head.get()));
    }

    Optional<RowValues> readRow(Shelf shelf) throws Exception {
        List<String> row = new ArrayList<>();
        for (int part = 1; part <= parts; part++) {
            shelf.body(key(part)).ifPresent(row::add);
        }
        return parts == 0 || row.size() < parts
                ? Optional.empty()
                : Optional.of(LetterJson.readRow(String.join("", row)));
    }

    static Edit removal(Collection<LetterNotes> letters) {
        return new Edit(
                letters.stream()
                        .flatMap(letter -> IntStream.rangeClosed(0, letter.parts())
                                .mapToObj(part -> letter.key(part).span()))
                        .toList(),
                List.of());
    }

    private Note.Key key(int part) {
        return new Note.Key(KIND, subject, number * MOST_NOTES + part);
    }
}
