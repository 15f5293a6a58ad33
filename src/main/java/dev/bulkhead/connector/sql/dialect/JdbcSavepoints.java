package dev.bulkhead.connector.sql.dialect;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** The driver's own savepoints. */
final class JdbcSavepoints implements Savepoints {

    private final Connection connection;
    private @Nullable Savepoint latest;
    private boolean releases = true;

    JdbcSavepoints(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void mark() throws SQLException {
        latest = connection.setSavepoint();
    }

    @Override
    public void keep() {
        try {
            if (releases) {
                connection.releaseSavepoint(requireNonNull(latest));
            }
        } catch (SQLException unsupported) {
            // Some databases let go of one only at the commit, or already at a rollback. Any real fault will show
            // again.
            releases = false;
        }
    }

    @Override
    public void undo() throws SQLException {
        connection.rollback(requireNonNull(latest));
        keep();
    }
}
