package dev.bulkhead.engine.team;

import dev.bulkhead.engine.cluster.Cluster;
import dev.bulkhead.engine.cluster.Parting;
import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.run.Ending;
import dev.bulkhead.model.JobReport;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** How a worker's try leaves its term, and whether the job ends with it. One thread at a time calls it. */
final class Windup {
    private static final Duration GLANCE = Duration.ofMillis(20);

    /** Signals that are meant for all workers at once may arrive so far apart. */
    private static final Duration SKEW = Duration.ofMillis(500);

    /** How long a worker that leaves waits for the others to part. */
    private static final Duration COURTESY = Duration.ofSeconds(5);

    private final Cluster cluster;
    private final Ending ending;
    private final Liaison liaison;
    private final Runnable tell;
    private final boolean endless;

    private boolean finishes;
    private volatile boolean hadLastWord;

    /** @param tell says to all how this worker's tables stand */
    Windup(Cluster cluster, Ending ending, Liaison liaison, Runnable tell, boolean endless) {
        this.cluster = cluster;
        this.ending = ending;
        this.liaison = liaison;
        this.tell = tell;
        this.endless = endless;
    }

    /** Ends the term for all, unless a change of workers has done so. */
    void close(Term term) {
        cluster.review();
        term.close(ending.closing());
    }

    private void part(Term term) {
        close(term);
        tell.run();
        term.part(ending.isBroken() ? Parting.BROKEN : ending.isOver() ? Parting.LEAVES : Parting.STAYS);
    }

    /**
     * See {@link Team#windUp}. Finishing a sink may validate every foreign key, so it is not done while anybody goes on.
     *
     * @param judge applies the failure policy to what the others have told last
     */
    boolean settle(Term term, Runnable judge) throws InterruptedException {
        if (term.wasLeft()) {
            // If it says that it stays and then leaves too, nobody finishes the sink.
            await(ending::isOver, SKEW);
        }
        part(term);
        if (!term.leads()) {
            // Once the group has changed, the leader waits for nobody's parting.
            await(
                    () -> !ending.isOver()
                            || !term.isSeated()
                            || term.deal().workers().stream().allMatch(term::hasParted),
                    COURTESY);
            return false;
        }
        Optional<List<Parting>> others = term.awaitPartings();
        judge.run();
        boolean quiet = others.filter(all -> !all.contains(Parting.BROKEN)).isPresent();
        boolean anyStays = (ending.isAdjourned() && !ending.isOver())
                || others.orElse(List.of()).contains(Parting.STAYS);
        finishes = quiet && (ending.endsJob() || !ending.isHalted() || !anyStays);
        if (finishes) {
            ending.finish();
        } else {
            ending.interrupt();
        }
        return finishes;
    }

    private static void await(BooleanSupplier state, Duration limit) throws InterruptedException {
        long began = System.nanoTime();
        while (!state.getAsBoolean() && System.nanoTime() - began < limit.toNanos()) {
            Thread.sleep(GLANCE.toMillis());
        }
    }

    /** Parts from the try's term. Returns that, or a later one which has begun too late for a try. */
    Optional<Term> partFrom(Optional<Term> served) {
        Optional<Term> last = ending.isOver() ? cluster.latest().or(() -> served) : served;
        served.ifPresent(this::part);
        last.filter(Term::works).ifPresent(this::part);
        return last;
    }

    /** If the job ends here, the leader says how, and the others wait to hear it. */
    void conclude(Optional<Term> last, JobReport report) throws InterruptedException {
        boolean done = finishes && (!ending.isHalted() || (!endless && report.isFinished()));
        finishes = false;
        if (last.filter(Term::leads).isEmpty()) {
            awaitLastWord(last);
        } else if (!ending.isBroken() && !ending.isAdopted() && (done || ending.endsJob())) {
            ending.conclude();
            liaison.awaitAnswers();
            hadLastWord = cluster.endAll(last.orElseThrow(), report);
        }
    }

    /** It waits no longer than the leader counts as alive. */
    private void awaitLastWord(Optional<Term> last) throws InterruptedException {
        while (isWaiting() && last.filter(Term::isSeated).isPresent()) {
            Thread.sleep(GLANCE.toMillis());
        }
        if (isWaiting()) {
            cluster.catchUp();
        }
    }

    private boolean isWaiting() {
        return ending.endsJob() && !ending.isAdopted();
    }

    /** Whether it is this worker that has ended the job. */
    boolean hadLastWord() {
        return hadLastWord;
    }
}
