package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.plan.Draft;
import java.util.List;

/** Where a process learns which tables it has, and what the log says of them. */
public interface Surveys {
    /**
     * The survey after this one, which may be the same. One thread at a time calls it.
     *
     * @param beforeLoss run first if a table has left
     */
    Survey next(Survey last, Runnable beforeLoss) throws Fault.Shared;

    /** All of the job's tables as of this, the latest survey, whichever workers have them. */
    default List<Draft.Entry> ofJob(Survey last) {
        return last.draft().tables();
    }

    /** Whether another survey is due, as far as that is known without asking the source. */
    default boolean hasNews() {
        return false;
    }

    /** It is time for a regular look at the source. */
    default void prompt() {}

    /** Returns when the surveys at hand reach up to the present, or the try is halted. */
    default void refresh() throws Fault.Shared {}
}
