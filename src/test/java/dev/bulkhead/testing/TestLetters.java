package dev.bulkhead.testing;

import dev.bulkhead.connector.Unheard;
import dev.bulkhead.engine.letters.Letterbox;
import dev.bulkhead.engine.letters.Replay;
import dev.bulkhead.engine.letters.StoredLetter;
import dev.bulkhead.engine.stream.StoppedReplay;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.DeadLetter;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.plugin.FailPoints;
import dev.bulkhead.routing.report.LetterCopies;
import dev.bulkhead.state.StateFolder;
import dev.bulkhead.state.StateStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A test job's dead letters, as the commands see them. */
public record TestLetters(TestJob job) {

    /** A letter with its row, which is empty if it is withheld. */
    public record Seen(DeadLetter letter, Optional<RowValues> row) {

        public String message() {
            return letter.reason().message();
        }

        public List<String> values() {
            return row.orElseThrow().values();
        }
    }

    /** Turns dead letters on for the job. */
    public static TestLetters of(TestJob job) {
        return new TestLetters(job.set("dead_letters.enabled", "true"));
    }

    public List<Seen> list() {
        List<Seen> seen = new ArrayList<>();
        return Unchecked.get(() -> {
            Letterbox.list(job.job(), new Unheard(), letters -> seen.addAll(withRows(letters)));
            return seen;
        });
    }

    /** The letters that the state store has. */
    public List<Seen> stored() {
        return Unchecked.get(() -> {
            try (StateStore store = job.job().store().reader()) {
                return withRows(StoredLetter.allIn(store));
            }
        });
    }

    /** The first value of each letter's row, in the order of the numbers that they are. */
    public List<Integer> ids() {
        // A running job may remove a letter between the reading of its head and of its row.
        return list().stream()
                .filter(seen -> seen.row().isPresent())
                .map(seen -> Integer.valueOf(seen.values().get(0)))
                .sorted()
                .toList();
    }

    /** Each letter's fate, followed by the obstacle if it had no try. */
    public List<String> replay() {
        return replay(FailPoints.NONE);
    }

    public List<String> replay(FailPoints failPoints) {
        List<String> fates = new ArrayList<>();
        Job described = job.job();
        return Unchecked.get(() -> {
            try (StateFolder state = StateFolder.hold(described.stateDir())) {
                StateStore store = state.store(described.store());
                Replay.Listener listener = (letter, fate, obstacle) -> fates.add((fate + " " + obstacle).strip());
                if (described.streaming().isPresent()) {
                    new StoppedReplay(described, store, new Unheard(), listener, failPoints, () -> false).run();
                } else {
                    new Replay(described, store, new Unheard(), listener, failPoints, () -> false).run();
                }
                LetterCopies.update(described, store, new Unheard());
            }
            return fates;
        });
    }

    private static List<Seen> withRows(List<StoredLetter> letters) throws Exception {
        List<Seen> seen = new ArrayList<>();
        for (StoredLetter stored : letters) {
            seen.add(new Seen(stored.letter(), stored.row()));
        }
        return seen;
    }
}
