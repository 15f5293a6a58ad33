package dev.bulkhead.engine.letters;

import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.TableWriter;
import dev.bulkhead.plugin.TargetTable;
import dev.bulkhead.plugin.Trials;
import java.util.List;
import java.util.Optional;

/** Writes the rows of one table's letters, each in the transaction that removes its letter. */
record Redelivery(TargetTable target, Shelf shelf, Judge judge, Identity identity) {

    /** The target's answer to a row. */
    record Answer(Fate fate, Optional<Exception> refusal) {}

    Answer deliver(DeadLetter letter, LetterNotes notes, Batch row) throws Exception {
        Edit removal = LetterNotes.removal(List.of(notes));
        Fate fate;
        try (TableWriter writer = target.open()) {
            writer.prepare(false);
            Trials trials = writer.trials();
            fate = write(trials, letter, row);
            if (!trials.areInPlace()) {
                writer.complete();
            }
            writer.commit(Step.REPLAY, removal);
        } catch (Exception error) {
            if (!judge.concernsRow(Phase.RUNTIME_WRITE, error)) {
                throw error;
            }
            return new Answer(Fate.LEFT, Optional.of(error));
        }
        if (!shelf.commitsWithRows()) {
            shelf.write(removal);
        }
        return new Answer(fate, Optional.empty());
    }

    /**
     * A row of the target is replaced only if it still is the one that was there when the letter was written. Where there
     * is none, the row is inserted rather than upserted, so that one which appears just then is not overwritten either.
     */
    private Fate write(Trials trials, DeadLetter letter, Batch row) throws Exception {
        Optional<String> version = trials.find(
                        RowValues.of(row, identity.columns().size()),
                        letter.replaces().isPresent())
                .map(held -> identity.version(held, letter.columns()));
        if (version.isEmpty() || letter.rivalled()) {
            trials.add(row);
        } else if (version.equals(letter.replaces())) {
            trials.write(row);
        } else {
            return Fate.SUPERSEDED;
        }
        return Fate.WRITTEN;
    }

    /** Has the target's sequences and statistics follow the rows. */
    void settle() throws Exception {
        try (TableWriter writer = target.open()) {
            writer.prepare(false);
            writer.complete();
            writer.commit(Step.REPLAY, Edit.NONE);
        }
    }
}
