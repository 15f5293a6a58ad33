package dev.bulkhead.plugin;

import dev.bulkhead.model.SchemaChange;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A system to write tables to. Workers call {@link #match} and {@link #resume} at the same time; one thread calls the rest. */
public interface Sink extends End {
    /** The name under which the system would store this one: shortened if too long, folded if it is case-blind. */
    TablePath fit(TablePath wanted);

    /** The same, for a sink whose own names may use the table's <code>${database_name}</code>. */
    default TablePath fit(TablePath wanted, String database) {
        return fit(wanted);
    }

    /** The topics that get the target's messages, if the system has topics. */
    default List<String> topics(TablePath target) {
        return List.of();
    }

    /** Whether tables keep their schemas here, whatever their source. */
    default boolean keepsSchemas() {
        return false;
    }

    /**
     * Finds the job's journal, and changes nothing. Called at most once, before {@link #inspect}.
     *
     * @param schemas the targets' schemas, where a new journal may go
     */
    Journal journal(String job, List<String> schemas) throws Exception;

    /** The commits that follow those of its writers, if it stages their rows. Known once the journal is claimed. */
    default Instants instants() {
        return Instants.NONE;
    }

    /** Drops what earlier processes' unfinished loads have set aside, except for these source tables. Needs the claim. */
    default void sweep(Set<TablePath> spared) throws Exception {}

    /**
     * Says that every target will get changes, deletions included, for as long as the sink is open. {@link #finish} then adds
     * foreign keys only between the tables that were {@link #cutOver cut over}. Called before {@link #inspect}.
     */
    void expectChanges();

    /**
     * Says that several processes write under one claim, and names the targets of them all, this one's included. Called before
     * {@link #inspect}, and again with targets that come later. It touches nothing.
     *
     * <p>The process that has claimed does what a job does once, for all these targets: {@link #sweep}, {@link #begin} and {@link
     * #finish}. In one that has {@link Journal#join joined}, the first and the last do nothing, and {@code begin}, which follows
     * the other's, only learns what that has done. Any of them may {@link #resume} a load that another has prepared, once it has
     * inspected the target, and add chunks to it.
     */
    default void share(List<Destination> all) {}

    /**
     * Looks all targets up in a few queries, and warns of what loading them will involve. Changes nothing. Where changes are
     * expected, any thread may call it again at any time, for targets that no writer has open.
     */
    void inspect(List<Destination> destinations) throws Exception;

    /** Whether the target is there, with some row if one is expected. If it cannot be read just now, it is taken to. */
    boolean holds(Destination destination, boolean rows) throws Exception;

    /**
     * Puts right what a crashed run left, and does what a run does once. Called before a process writes any row.
     *
     * @param underWay whether rows of this run are in the sink already
     */
    void begin(String run, boolean underWay) throws Exception;

    /**
     * Counts a table that an earlier process completed among those that have arrived.
     *
     * @param interrupted whether that process may have died before the steps that follow the rows
     */
    default void recall(TableSchema table, Destination destination, Footprint footprint, boolean interrupted)
            throws Exception {}

    /** Matches a table's columns to its target's, or to the types that a new target gets. Changes nothing. */
    TargetTable match(TableSchema table, Destination destination) throws Exception;

    /**
     * The same for a load that was prepared before; nothing if what it has committed is gone.
     *
     * @param rows whether it has committed any
     * @param filled whether all rows are in, so that its completion may have begun
     */
    Optional<TargetTable> resume(
            TableSchema table, Destination destination, Footprint footprint, boolean rows, boolean filled)
            throws Exception;

    /** Drops what an unfinished load of the source table has set aside. Called when none of its writers is open. */
    default void discard(TablePath source) throws Exception {}

    /**
     * Removes a target that a streaming job's copy has created without arriving, unless someone has changed it since. Only a sink
     * that shows a new target before its arrival commits has any. Called just before the table is copied again.
     */
    default void withdraw(Destination destination) throws Exception {}

    /**
     * Restores what was lifted for loading, and adds the foreign keys between the tables that arrived. Called however
     * the run ends, once no writer is open.
     */
    void finish() throws Exception;

    /** Pairs a table with its target, which has to exist. Changes nothing; workers call it at the same time. */
    Counterpart counterpart(TableSchema table, Destination destination) throws Exception;

    /**
     * Readies a table's target for its changes, as it was last inspected. Changes nothing; workers call it at the same time.
     *
     * @param identity as in {@link LoggedTable#identity}
     */
    Follower follow(TableSchema table, List<String> identity, Destination destination) throws Exception;

    /** Takes a connection for the {@link Follower#share shares} of several tables. Workers call it at the same time. */
    default JointWriter join() throws Exception {
        throw new UnsupportedOperationException("this sink's tables do not share transactions");
    }

    /**
     * Makes one change to a table's target, durably, and looks the target up again. No writer has it open; workers call this at
     * the same time for different tables. It waits for a lock only as briefly as a writer does, and fails like one if the
     * journal has changed hands.
     *
     * <p>What the target already has is not done again, so the latest change may be repeated after a crash at any point, or
     * have been made by hand. A column that is there already still gets a fill that is not NULL. Only what the change
     * concerns is touched, and nothing at all if there is no target. It keeps to the destination's {@link Evolution#behavior}:
     *
     * <ul>
     *   <li>{@code LENIENT} makes a dropped column nullable instead, keeps a type that the new one does not include, and adds
     *       no NOT NULL except for a key.
     *   <li>{@code QUARANTINE} runs no DDL, and refuses unless the target has the change.
     * </ul>
     *
     * @param table the source's structure once this and the changes that come with it are made, for its dialect, key and
     *     prerequisites. It may not have the change's columns
     * @throws Refusal if the target does not take the change. Its message has the statement
     */
    void applySchemaChange(SchemaChange change, TableSchema table, Destination destination) throws Exception;

    /**
     * Sets the target's sequences past its own values and the source's, and counts it among the tables that get their
     * foreign keys at the {@link #finish}. It has been inspected since it was last loaded, and no writer has it open.
     *
     * @param created whether the job has created the target
     */
    default void cutOver(TableSchema table, Destination destination, boolean created) throws Exception {}
}
