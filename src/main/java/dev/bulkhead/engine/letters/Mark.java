package dev.bulkhead.engine.letters;

import dev.bulkhead.json.Json;
import dev.bulkhead.plugin.Note;
import java.util.Optional;

/**
 * What a table's last complete copy says of its letters. It is written when the copy arrives, if there are any.
 *
 * @param next the letters with lower numbers are of complete copies, and the others of one that is unfinished
 * @param onePiece whether the copy could set its rows aside only in one piece
 */
record Mark(long next, boolean onePiece) {

    static final Mark NONE = new Mark(0, false);

    static Note.Key key(String subject) {
        return new Note.Key(LetterNotes.KIND, subject, 0);
    }

    static Mark read(Shelf shelf, String subject) throws Exception {
        Optional<String> body = shelf.body(key(subject));
        if (body.isEmpty()) {
            return NONE;
        }
        Json.Tree json = Json.read(body.get());
        return new Mark(json.get("next").number(), json.get("one_piece").isTrue());
    }

    boolean covers(LetterNotes letter) {
        return letter.number() < next;
    }

    Note toNote(String subject) {
        return new Note(key(subject), Json.ascii(json -> {
            json.writeNumberField("next", next);
            json.writeBooleanField("one_piece", onePiece);
        }));
    }
}
