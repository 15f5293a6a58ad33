package dev.bulkhead.engine.stream;

import dev.bulkhead.engine.control.Control;
import java.time.Duration;

/** The course of a cut-over: the job catches up, the source stays silent, and only then are the targets readied. */
public final class Draining {

    /** How long the source's tables have to stay as they are. */
    static final Duration SILENCE = Duration.ofSeconds(1);

    private static final int MOST_LISTENS = 5;

    /**
     * What a step has found.
     *
     * @param transactions a count of those that have changed the tables, which only grows
     */
    public record Sight(boolean reached, long transactions) {}

    /** What it takes of the job's tables, wherever those are. */
    public interface Steps {
        /** Tries the tables in quarantine again. */
        void probe() throws Control.Unable, InterruptedException;

        /** Waits until every table is copied or held up, and has caught up. */
        Sight settle() throws Control.Unable, InterruptedException;

        /** Catches up, and looks whether nothing is left to do. */
        Sight rest() throws Control.Unable, InterruptedException;

        void readyTargets() throws Control.Unable, InterruptedException;

        /** Returns early once it {@link #isOver}. */
        void pause(Duration span) throws InterruptedException;

        /** Whether the time is up, or the try has ended. */
        boolean isOver();
    }

    private Draining() {}

    public static Control.Drain run(Steps steps) throws Control.Unable, InterruptedException {
        steps.probe();
        boolean written = false;
        for (int listens = 0; listens < MOST_LISTENS; listens++) {
            Sight settled = steps.settle();
            if (!settled.reached()) {
                return listens == 0 ? Control.Drain.TIMED_OUT : Control.Drain.STILL_WRITTEN;
            }
            steps.pause(SILENCE);
            // A pause that the timeout has cut short may fall between two writes.
            boolean listened = !steps.isOver();
            Sight later = steps.rest();
            written |= later.transactions() != settled.transactions();
            if (listened && later.equals(settled)) {
                steps.readyTargets();
                if (steps.rest().equals(settled)) {
                    return Control.Drain.DONE;
                }
            } else if (steps.isOver()) {
                return written ? Control.Drain.STILL_WRITTEN : Control.Drain.TIMED_OUT;
            }
        }
        return Control.Drain.STILL_WRITTEN;
    }
}
