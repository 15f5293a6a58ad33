package dev.bulkhead.engine.run;

import dev.bulkhead.engine.cluster.Term;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.orders.Helm;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** Those with whom a process shares its job. The defaults are for one that has it to itself. Any thread may call it. */
public interface Team extends AutoCloseable {

    Team NONE = new Team() {};

    default Overview overview() {
        return Overview.ALONE;
    }

    default Share share() {
        return Share.ALL;
    }

    /** Waits until the process has its share of the work, for the try that is being planned. */
    default Optional<Term> convene() throws Fault.Shared {
        return Optional.empty();
    }

    /** The term of the try at hand. */
    default Optional<Term> term() {
        return Optional.empty();
    }

    /** The try's tables are known. */
    default void opened(Try own, Oversight oversight) {}

    /** Called a few times a second. */
    default void sweep(Reports reports) throws IOException {}

    /** So many of its own tables have failed, one of them just now. */
    default void countFailures(long failed) {}

    /** The try has done its work, or has been halted. */
    default void ran() {}

    /** The try writes no more. Returns whether it is the one to finish the sink and close the run, now that nobody does. */
    default boolean windUp() {
        return true;
    }

    /** The try is over, or was not to be. */
    default void released(Reports reports) {}

    /** Lets the others have its share while it pauses. */
    default void leave() {}

    /** What steers the whole job just now, given what steers the process's own tables. */
    default Optional<Helm> helm(Optional<Helm> own) {
        return own;
    }

    /** How long an order waits for a {@link #helm}. */
    default Duration patience() {
        return Duration.ofSeconds(10);
    }

    /** Whether the run under way is still this process's, so that its limits hold for all. */
    default boolean hasSay() {
        return true;
    }

    /** Has the others stop, too. */
    default void stopAll() {}

    @Override
    default void close() {}
}
