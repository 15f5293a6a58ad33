package dev.bulkhead.engine.letters;

import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.job.DeadLetterSpec;
import dev.bulkhead.json.LetterJson;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeWriter;
import dev.bulkhead.plugin.Note;
import dev.bulkhead.plugin.RowMissingException;
import dev.bulkhead.plugin.TableChangedException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Applies a table's changes in one transaction, and sets aside those that fail. The target and the letters together always
 * come to the source as of the last change: a later change of a row drops its letter, and gets one itself if it fails.
 */
public final class Sifting {
    /** A row that was refused for a unique value, which a later change may have freed. */
    private record Rival(RowCursor row, Ledger.Place place, LetterNotes letter) {}

    private final ChangeLetters home;
    private final TablePath table;
    private final Ledger ledger;
    private final Identity identity;
    private final int columns;
    private final DeadLetterSpec spec;
    private final Attempt attempt;
    private final Judge judge;
    private final List<Rival> rivals = new ArrayList<>();
    private Optional<DeadLetter> latest = Optional.empty();

    Sifting(ChangeLetters home, TablePath table, Ledger ledger, Attempt attempt, Judge judge) {
        this.home = home;
        this.table = table;
        this.ledger = ledger;
        this.identity = ledger.identity();
        this.columns = identity.columns().size();
        this.spec = home.spec();
        this.attempt = attempt;
        this.judge = judge;
        ledger.begin();
    }

    /**
     * Takes the transaction's next changes.
     *
     * @param beforeRefusal may end the transaction instead, by an exception
     * @throws RowMissingException also if an update that gives only some values meets a letter, or would become one
     */
    public void apply(ChangeWriter writer, Changes changes, Side.Step beforeRefusal) throws Exception {
        Passage.Keeper keeper = new Passage.Keeper() {
            @Override
            public void review(List<Move> moves) throws Exception {
                attempt.enter(Phase.RUNTIME_WRITE);
                for (int at = 0; at < moves.size() && ledger.count() > 0; at++) {
                    meetLetters(moves.get(at));
                }
            }

            @Override
            public void refused(Move move, Refusal refusal) throws Exception {
                beforeRefusal.run();
                divert(writer, move, refusal);
            }
        };
        Optional<ChangeWriter.Refused> refused = Optional.empty();
        if (ledger.count() == 0) {
            refused = writer.applyUntilRefused(changes);
            if (refused.isEmpty()) {
                return;
            }
        }
        int first = refused.map(ChangeWriter.Refused::row).orElse(0);
        List<Move> moves = Move.allOf(changes, identity.keyed());
        moves.removeIf(move -> move.place() < first);
        if (refused.isPresent()) {
            keeper.refused(moves.get(0), refused.get().refusal());
        }
        Passage passage = new Passage(writer, identity);
        passage.send(moves, keeper);
        retryRivals(passage);
    }

    private void meetLetters(Move move) throws RowMissingException {
        if (move.truncates()) {
            ledger.dropAll();
        }
        boolean oldMet =
                move.old().map(row -> ledger.drop(ledger.place(row, false))).orElse(false);
        boolean freshMet =
                move.fresh().map(row -> ledger.drop(ledger.place(row, true))).orElse(false);
        if (oldMet || freshMet) {
            move.forgetOldValues();
        }
        if (identity.keyed()) {
            if ((oldMet || freshMet) && move.isPartial(columns)) {
                throw new RowMissingException();
            }
            return;
        }
        // The target never got the row that is taken, or still has the one that is given.
        if (oldMet) {
            move.strikeOld();
        }
        if (freshMet) {
            move.strikeFresh();
        }
    }

    /** Of an update that gives an identity up, the deletion is still tried, since no letter would stand for that row. */
    private void divert(ChangeWriter writer, Move move, Refusal refusal) throws Exception {
        if (!spec.enabled()) {
            throw refusal;
        } else if (move.isPartial(columns)) {
            throw new RowMissingException();
        }
        boolean deletion = move.fresh().isEmpty();
        RowCursor row = move.fresh().or(move::old).orElseThrow();
        Ledger.Place place = ledger.place(row, deletion);
        DeadLetter letter = letter(Phase.RUNTIME_WRITE, refusal, place, deletion);
        LetterNotes notes = write(writer, letter, place, RowValues.of(row, columns));
        if (identity.keyed() && !deletion && letter.reason().isDuplicate()) {
            rivals.add(new Rival(row, place, notes));
        }
        boolean keepsKey = identity.keyed() && move.old().map(identity::of).equals(Optional.of(place.identity()));
        if (deletion || keepsKey) {
            move.strikeOld();
        }
        move.strikeFresh();
    }

    /** Together, since values that trade places are refused one by one. */
    private void retryRivals(Passage passage) throws Exception {
        Map<Move, Rival> open = new LinkedHashMap<>();
        rivals.stream()
                .filter(rival -> ledger.at(rival.place()).contains(rival.letter()))
                .forEach(rival -> open.put(Move.writing(rival.row()), rival));
        rivals.clear();
        open.keySet().removeAll(passage.tryAll(List.copyOf(open.keySet())).keySet());
        open.values().forEach(rival -> ledger.drop(rival.place()));
    }

    /** Whether an error in reading a row again costs only that row. */
    public boolean tolerates(Exception error) {
        return spec.enabled() && judge.concernsRow(Phase.RUNTIME_READ, error);
    }

    /** The source has this row, but it cannot be read. Its letter replaces its key's; equal rows without a key each have one. */
    public void unreadable(ChangeWriter writer, RowCursor row, Exception error) throws Exception {
        Ledger.Place place = ledger.place(row, false);
        if (identity.keyed()) {
            ledger.drop(place);
        }
        Optional<RowValues> likeness = error instanceof Refusal refusal ? refusal.skipped() : Optional.empty();
        write(
                writer,
                letter(Phase.RUNTIME_READ, error, place, false),
                place,
                likeness.orElseGet(() -> RowValues.of(row, columns)));
    }

    /** The source has passed over a row that it cannot read. What is known of it may resemble any other such row. */
    public void skipped(ChangeWriter writer, Refusal refusal) throws Exception {
        RowValues likeness = refusal.skipped().orElseThrow();
        Ledger.Place place = new Ledger.Place(identity.of(likeness), false);
        write(writer, letter(Phase.RUNTIME_READ, refusal, place, false), place, likeness);
    }

    /** The source has lost a row without a key, for which a transform fails. Only its letter shows that the target lacks it. */
    public void withdraw(RowCursor row) throws TableChangedException {
        if (!ledger.drop(ledger.place(row, false))) {
            throw new TableChangedException("a transform fails for a row that has to be removed, and that has no key");
        }
    }

    private DeadLetter letter(Phase stage, Exception error, Ledger.Place place, boolean deletion) {
        DeadLetter.Reason reason = DeadLetter.Reason.of(judge.blame(table, stage, error));
        if (ledger.count() >= spec.maxRows()) {
            throw Limits.tooMany(
                    spec,
                    reason,
                    error,
                    "Mend what the rows have in common, replay or discard the table's letters, or raise dead_letters.max_rows");
        }
        return new DeadLetter(
                table,
                ledger.takeNumber(),
                home.now(),
                reason,
                identity.columns(),
                identity.key(),
                place.identity(),
                Optional.empty(),
                false,
                deletion);
    }

    private LetterNotes write(ChangeWriter writer, DeadLetter letter, Ledger.Place place, RowValues row)
            throws Exception {
        String stored = spec.includeData() ? LetterJson.store(row) : "";
        LetterNotes notes = LetterNotes.of(letter, stored);
        notes.write(letter, stored, writer::record);
        ledger.add(place, notes);
        latest = Optional.of(letter);
        attempt.moved(Math.max(1, stored.length()));
        return notes;
    }

    /** The transaction is about to commit, and then the table has had so many rows and changes since its copy began. */
    public void finish(ChangeWriter writer, long rows) throws Exception {
        if (ledger.hasGrown()) {
            Limits.requireWithinRatio(spec, ledger.count(), Math.max(rows, ledger.count()), "rows and changes");
        }
        if (ledger.hasChanged()) {
            writer.record(ledger.closing(Note.subject(table)));
        }
    }

    /** Returns the last letter that it has written, if the table now has more than before. */
    public Optional<DeadLetter> committed() {
        Optional<DeadLetter> news = latest.filter(any -> ledger.hasGrown());
        if (ledger.hasChanged()) {
            ledger.commit();
            home.counted(table, ledger.count());
        }
        return news;
    }
}
