package dev.bulkhead.engine.letters;

import dev.bulkhead.engine.fault.Judge;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Footprint;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.TableWriter;
import dev.bulkhead.plugin.TargetTable;
import dev.bulkhead.plugin.Trials;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one try at a unit of work does about bad rows. It takes the fastest path that the table's {@link Care} allows. If
 * a row fails there that cannot be singled out, the unit or the table starts again with more care.
 */
public final class Sorting {

    private final TableLetters letters;
    private final Judge judge;
    private final Sieve.Pace pace;
    private final boolean starts;
    private final Set<Care> taken = EnumSet.noneOf(Care.class);
    private @Nullable Sieve sieve;
    private @Nullable TargetTable completing;
    private Edit arrival = Edit.NONE;

    /** @param starts whether the unit is the first of its copy */
    public Sorting(TableLetters letters, Judge judge, Sieve.Pace pace, boolean starts) {
        this.letters = letters;
        this.judge = judge;
        this.pace = pace;
        this.starts = starts;
        letters.care().stream().filter(care -> starts || care != Care.ONE_PIECE).forEach(taken::add);
    }

    public boolean allowsChunks() {
        return !taken.contains(Care.ONE_PIECE);
    }

    /** Readies both ends, and says how the rows must come. */
    public RowLayout begin(TableReader reader, TableWriter writer, Footprint footprint) throws Exception {
        if (!letters.spec().enabled()) {
            return writer.layout();
        }
        pace.enter(Phase.RUNTIME_WRITE);
        Trials trials = writer.trials();
        if (trials.areCostly() && !taken.contains(Care.EACH_BATCH)) {
            pace.enter(Phase.RUNTIME_READ);
            return writer.layout();
        }
        taken.add(Care.EACH_BATCH);
        if (taken.contains(Care.ONE_PIECE)) {
            trials.addKeys();
        }
        if (taken.contains(Care.NOTHING_DEFERRED)) {
            trials.checkAtOnce();
        }
        pace.enter(Phase.RUNTIME_READ);
        reader.singleOutBadRows();
        sieve = new Sieve(
                letters, judge, pace, writer, trials, Identity.of(reader.schema(), trials.layout()), footprint);
        return trials.layout();
    }

    public boolean fill(TableReader reader, Batch batch) throws Exception {
        return sieve == null ? reader.fill(batch) : sieve.fill(reader, batch);
    }

    /** Returns how many of the rows were stored. */
    public int write(TableWriter writer, Batch batch) throws Exception {
        if (sieve != null) {
            return sieve.write(batch);
        }
        writer.write(batch);
        pace.moved(batch.length());
        return batch.rows();
    }

    /** How many rows it has set aside since it last committed. */
    public int setAside() {
        return written().size();
    }

    /** All rows are read. Fails if too large a share of them was set aside. */
    public void beforeCompleting(TargetTable target, long rowsWritten) {
        letters.requireWithinRatio(rowsWritten);
        completing = target;
    }

    /** The table is complete, and the writer is about to commit that. */
    public void arrive(TableWriter writer) throws Exception {
        arrival = letters.arrival(written(), sieve == null ? Set.of() : sieve.met());
        writer.record(arrival);
    }

    /** The unit has ended without a fault. */
    public void committed() throws Exception {
        if (sieve != null) {
            letters.committed(sieve.written(), sieve.met());
            sieve = null;
        }
        letters.writeUnlessJournalled(arrival);
    }

    /** Turns an error about a row that was not set aside into one that has the work done again, if that can help. */
    public Exception reconsider(Exception error, Phase phase) {
        Set<Care> needed = needed(phase);
        if (!letters.spec().enabled() || needed.isEmpty() || !judge.concernsRow(phase, error)) {
            return error;
        }
        boolean undone = completing == null || completing.completesAtomically();
        if (taken.containsAll(needed) || !undone) {
            return beyondHelp(error, phase, undone);
        }
        letters.take(needed);
        return needed.contains(Care.ONE_PIECE) && !starts
                ? new TableChangedException(
                        "a row was refused when its chunks were put together, and can be set aside only by a copy in one piece")
                : new Refusal(Scope.TRANSIENT, "a row was refused before it could be set aside", "Run the job again");
    }

    private Set<Care> needed(Phase phase) {
        if (phase == Phase.CHECKPOINT) {
            return completing == null || starts
                    ? Set.of(Care.EACH_BATCH, Care.NOTHING_DEFERRED)
                    : Set.of(Care.EACH_BATCH, Care.NOTHING_DEFERRED, Care.ONE_PIECE);
        }
        if (completing != null) {
            return Set.of(Care.EACH_BATCH, Care.ONE_PIECE);
        }
        return phase == Phase.RUNTIME_READ || phase == Phase.RUNTIME_WRITE ? Set.of(Care.EACH_BATCH) : Set.of();
    }

    private Refusal beyondHelp(Exception error, Phase phase, boolean undone) {
        TableFailure failure = judge.blame(letters.table(), phase, error);
        String why = undone
                ? "the " + (phase.atSource() ? "source" : "sink") + " does not tell which row is at fault"
                : "the target cannot undo what it has taken";
        return new Refusal(
                Scope.TABLE,
                "no row can be set aside for this, because " + why + ": " + failure.message(),
                failure.hint(),
                error instanceof Refusal own ? own.getCause() : error);
    }

    private Set<LetterNotes> written() {
        return sieve == null ? Set.of() : sieve.written();
    }

    /** Gives back the places of the letters that have not committed. */
    public void release() {
        if (sieve != null) {
            letters.release(sieve.places());
            sieve = null;
        }
    }
}
