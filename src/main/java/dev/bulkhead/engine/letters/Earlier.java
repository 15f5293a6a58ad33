package dev.bulkhead.engine.letters;

import dev.bulkhead.engine.plan.Draft;
import dev.bulkhead.plugin.DataSaveMode;
import dev.bulkhead.plugin.Destination;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.Selection;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The letters of a table's complete copies, and which of them the next one supersedes.
 *
 * @param byIdentity empty if it supersedes them all
 * @param setAsideAgain the identities for which the copy under way has letters from an earlier process
 * @param care what the next copy should take from its start, since it will probably meet the same rows
 */
record Earlier(
        Mark mark,
        List<LetterNotes> letters,
        Map<String, List<LetterNotes>> byIdentity,
        Set<String> setAsideAgain,
        Set<Care> care) {

    static final Earlier NONE = new Earlier(Mark.NONE, List.of(), Map.of(), Set.of(), Set.of());

    static Earlier read(Shelf shelf, Draft.Entry table, List<LetterNotes> all) throws Exception {
        Mark mark = Mark.read(shelf, Note.subject(table.path()));
        List<LetterNotes> letters = all.stream().filter(mark::covers).toList();
        Map<String, List<LetterNotes>> byIdentity = new HashMap<>();
        Set<String> again = new HashSet<>();
        for (LetterNotes notes : accumulates(table) && !letters.isEmpty() ? all : List.<LetterNotes>of()) {
            String identity = notes.read(shelf).orElseThrow().identity();
            if (mark.covers(notes)) {
                byIdentity.computeIfAbsent(identity, first -> new ArrayList<>()).add(notes);
            } else {
                again.add(identity);
            }
        }
        Set<Care> care = EnumSet.noneOf(Care.class);
        if (!all.isEmpty()) {
            care.add(Care.EACH_BATCH);
        }
        if (!letters.isEmpty() && mark.onePiece() && table.destination().replacesRows()) {
            care.add(Care.ONE_PIECE);
        }
        return new Earlier(mark, letters, byIdentity, again, care);
    }

    /**
     * Whether the target is meant to keep rows that a later copy no longer reads. A letter may then be all that is left
     * of its row, and stays until that very row is read again.
     */
    static boolean accumulates(Draft.Entry table) {
        Destination destination = table.destination();
        Selection selection = table.selection();
        return !destination.replacesRows()
                && (destination.dataSaveMode().equals(Optional.of(DataSaveMode.APPEND_DATA))
                        || selection.where().isPresent()
                        || selection.query().isPresent()
                        || table.incremental().isPresent());
    }

    List<LetterNotes> supersededBy(Predicate<String> readAgain) {
        return byIdentity.isEmpty()
                ? letters
                : byIdentity.entrySet().stream()
                        .filter(row -> readAgain.test(row.getKey()))
                        .flatMap(row -> row.getValue().stream())
                        .toList();
    }
}
