package dev.bulkhead.plugin;

import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Remedy;
import dev.bulkhead.model.TableFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Knows what mends a table's failure in one kind of database. It only ever reads. */
public interface Advisor {
    /** The cause and the names that an error gives apart from its message. Any thread may ask; it touches nothing. */
    Evidence read(Exception error);

    /**
     * The SQL that mends the failure, the best first.
     *
     * @param failure its evidence has a cause and an object
     * @param catalog the job's own login at that end, if the server answers. Without it, nothing is thrown
     */
    List<Remedy> remedies(TableFailure failure, Optional<Connection> catalog) throws SQLException;

    /** The SQL that mends what keeps this server from taking any table's rows. */
    default List<Remedy> remediesForSink(Connection catalog) throws SQLException {
        return List.of();
    }
}
