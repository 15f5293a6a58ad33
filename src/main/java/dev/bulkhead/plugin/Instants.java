package dev.bulkhead.plugin;

import dev.bulkhead.model.InstantCounts;
import dev.bulkhead.model.TablePath;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * The commits of a sink that stages its rows. A writer's commit only adds to the open <em>instant</em>, of which there is one for
 * each checkpoint. Tables are named by their source's paths. Any thread may call it, and what it throws concerns all tables.
 */
public interface Instants {

    /** Those of a sink whose writers commit by themselves. */
    Instants NONE = new Instants() {};

    /** The barrier of this checkpoint has been issued, so the next instant is open. */
    default void barrier(long checkpoint) {}

    /** Has the pending instants up to this checkpoint's published, and does not wait for that. */
    default void complete(long checkpoint) throws Exception {}

    /** Has all that is staged by now published. The answer tells when each table's part is published, or stuck. */
    default BooleanSupplier hurry() {
        return () -> true;
    }

    /** The same, and waits for it. */
    default void flush() throws Exception {}

    /**
     * Has all that is staged published, and waits for it, between two tries. No table moves meanwhile, so in a streaming job a
     * commit soon counts as hung. The next try has it tried again.
     */
    default void clearTheWay() throws Exception {}

    /** The tables whose commit has failed or hangs. Called a few times a second. */
    default Map<TablePath, Stuck> stuck() throws Exception {
        return Map.of();
    }

    /** Has a stuck table's commit tried again, and throws its error unless that succeeds at once. */
    default void probe(TablePath table) throws Exception {}

    /** Takes back what a stuck table of a batch run has staged, with its notes. Its writers can commit nothing more. */
    default void giveUp(TablePath table) throws Exception {}

    /**
     * Says that the next copy which a followed table begins will replace its target's rows. If it is stuck on what it has staged
     * by now, or gets so, it waits for that copy instead, and does not count as stuck.
     */
    default void forsake(TablePath table) {}

    /** Has stuck commits tried again, and removes the files that no commit will use. */
    default void repair() throws Exception {}

    /** For each table that has any. It answers also once the sink is closed. */
    default Map<TablePath, InstantCounts> counts() {
        return Map.of();
    }

    /**
     * Why a table's rows are not published.
     *
     * @param decided whether readers may yet get them, even if the table is given up
     * @param lost whether they are gone. The job's position then stays before them, until the table is {@link #forsake forsaken}
     */
    record Stuck(Exception error, boolean decided, boolean lost) {}
}
