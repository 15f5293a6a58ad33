package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.engine.fault.Side;
import dev.bulkhead.engine.letters.ChangeLetters;
import dev.bulkhead.engine.letters.Letters;
import dev.bulkhead.engine.letters.Sifting;
import dev.bulkhead.engine.resume.Lineup;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.job.Job;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Journal;
import dev.bulkhead.plugin.Warnings;
import dev.bulkhead.state.StateStore;
import dev.bulkhead.state.SummaryJson;
import java.time.Clock;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The one way in which rows reach a followed target, and so the place where they are set aside. Workers share it. */
public final class Admissions {
    private final Job job;
    private final Journal journal;
    private final StateStore store;
    private final Clock clock;
    private final Set<TablePath> warned = ConcurrentHashMap.newKeySet();
    private volatile Optional<ChangeLetters> letters = Optional.empty();

    public Admissions(Job job, Journal journal, StateStore store, Clock clock) {
        this.job = job;
        this.journal = journal;
        this.store = store;
        this.clock = clock;
    }

    /** Finds the letters of earlier tries. Called before any table is at work. */
    public void open() throws Fault.Shared {
        letters = Optional.of(Side.sink(job).call(() -> ChangeLetters.open(job, journal, store, clock)));
    }

    public ChangeLetters all() {
        return letters.orElseThrow();
    }

    /** For one transaction. */
    Sifting begin(Fitting table, Attempt attempt, Judge judge) throws Exception {
        attempt.enterUnwatched(Phase.SINK_INIT);
        return all().begin(
                        table.table().path(),
                        table.target().layout(),
                        table.source().identity(),
                        attempt,
                        judge);
    }

    /** Tells of the first change that a table sets aside. */
    void committed(Sifting sifting, Warnings warnings) {
        sifting.committed()
                .filter(letter -> warned.add(letter.table()))
                .ifPresent(letter -> warnings.warn(
                        letter.table(),
                        "It sets changes aside as dead letters, such as "
                                + letter.reason().message() + ". " + SummaryJson.LETTERS_HINT));
    }

    public Letters forCopies(Lineup lineup) throws Fault.Shared {
        return Letters.open(job, journal, store, lineup, clock);
    }

    /** A copy of the table has arrived, with so many letters. */
    public void copied(TablePath table, long count) {
        all().copied(table, count);
    }

    /** Whether a letter of the table holds a row. One of something that could not be read does not. */
    boolean hasRowsAside(TablePath table) throws Exception {
        return all().of(table).stream()
                .anyMatch(stored -> stored.letter().reason().stage() != Phase.RUNTIME_READ);
    }

    long letters(TablePath table) {
        return letters.map(known -> known.count(table)).orElse(0L);
    }
}
