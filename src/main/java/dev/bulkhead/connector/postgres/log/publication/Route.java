package dev.bulkhead.connector.postgres.log.publication;

import dev.bulkhead.model.TablePath;
import java.util.Set;

/**
 * Leads a relation's changes to a table of the job.
 *
 * @param direct whether the relation is that table, rather than one of its partitions
 * @param parts the relations that hold all the table's rows between them
 */
public record Route(TablePath table, boolean direct, Set<Long> parts) {

    /** For a table that has left. Its partitions may be another's by now, so only a change under its own name is trusted. */
    Route astray() {
        return new Route(table, true, parts);
    }
}
