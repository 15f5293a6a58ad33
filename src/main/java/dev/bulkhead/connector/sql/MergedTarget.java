package dev.bulkhead.connector.sql;

import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Destination;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A target that several tables go to. The first of them to start creates or admits it; all then add their rows. */
final class MergedTarget {

    private final SinkDialect dialect;
    private @Nullable ExistingTable table;
    private boolean admitted;

    MergedTarget(SinkDialect dialect, Optional<ExistingTable> present) {
        this.dialect = dialect;
        this.table = present.orElse(null);
    }

    /** How the table would be loaded as things stand. */
    synchronized Load preview(TableSchema source, Destination destination) {
        return table == null
                ? new NewTableLoad(dialect, source, destination, Optional.empty())
                : new ExistingTableLoad(dialect, source, destination, table);
    }

    /** Commits what has to happen once for all the tables, and says how this one is loaded. */
    synchronized Load enter(Connection connection, TableSchema source, Destination destination) throws SQLException {
        if (!admitted) {
            Load first = preview(source, destination);
            if (first instanceof ExistingTableLoad existing) {
                existing.rule().admit(connection);
                existing.rule().runCustomSql(connection);
            } else {
                first.prepare(connection, false);
                first.complete(connection);
            }
            connection.commit();
            table = table != null ? table : dialect.describe(connection, destination.target());
            admitted = true;
        }
        return preview(source, destination);
    }
}
