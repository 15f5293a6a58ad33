package dev.bulkhead.plugin;

import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import java.util.List;

/** A system to write tables to. Workers call {@link #match} at the same time; one thread calls the rest. */
public interface Sink extends End {

    /** The name under which the system would store this one: shortened if too long, folded if it is case-blind. */
    TablePath fit(TablePath wanted);

    /** Looks all targets up in a few queries, and warns of what loading them will involve. Changes nothing. */
    void inspect(List<Destination> destinations) throws Exception;

    /** Puts right what a crashed run left. Called before a run writes anything. */
    void begin() throws Exception;

    /** Matches a table's columns to its target's, or to the types that a new target gets. Changes nothing. */
    TargetTable match(TableSchema table, Destination destination) throws Exception;

    /**
     * Restores what was lifted for loading, and adds the foreign keys between the tables that arrived. Called however
     * the run ends, once no writer is open.
     */
    void finish() throws Exception;
}
