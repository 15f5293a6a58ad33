package dev.bulkhead.connector.postgres.source;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.postgres.wal.Seam;
import dev.bulkhead.connector.postgres.wal.Visibility;
import dev.bulkhead.connector.postgres.wal.WalPosition;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The point in time that all readers share. It lasts as long as the transaction that exported it. */
public final class Snapshot implements AutoCloseable {

    /** What the server answers for a snapshot whose transaction has ended; the code depends on its version. */
    private static final Set<String> GONE = Set.of("22023", "42704", "55000");

    /** The log that a snapshot is to meet. */
    public record Log(Structures structures, End end) {}

    /** Gives the structures by which the log's changes of the snapshot's tables are decoded. */
    public interface Structures {
        /** The tables that will be asked for. */
        void expect(List<Selection> tables);

        /** The table as the connection's transaction sees it. {@code view} is as in {@link PgReader}. */
        Structure structure(Connection connection, Scan scan, String view) throws SQLException;
    }

    public interface End {
        WalPosition now() throws SQLException;
    }

    interface Entrant<T> {
        T run(String entry) throws SQLException;
    }

    private final ConnectionPool pool;
    private final Optional<Log> log;
    private final Map<Visibility, Seam> seams = new HashMap<>();
    private final Warnings warnings;
    private ConnectionPool.@Nullable Lease keeper;
    private String id = "";

    /** The name under which the keeper has exported it, which is not its id if that is another process's. */
    private String exported = "";

    Snapshot(ConnectionPool pool, Warnings warnings, Optional<Log> log) {
        this.log = log;
        this.pool = pool;
        this.warnings = warnings;
    }

    /** For another process to {@link #join}. */
    synchronized String ticket() throws SQLException {
        return current() + " " + exported;
    }

    /** Exports another process's snapshot again, so that it outlasts that process. */
    synchronized void join(String ticket) throws SQLException {
        String[] names = ticket.split(" ", 2);
        close();
        keeper = pool.take();
        try {
            Sql.execute(keeper.connection(), entry(names[1]));
            exported = export(keeper.connection());
            id = names[0];
        } catch (SQLException failure) {
            close();
            if (!GONE.contains(PgErrors.state(failure))) {
                throw failure;
            }
            if (log.isEmpty()) {
                warnings.warn(
                        "The leading worker's snapshot of the source is not to be had here, so this worker reads its tables at a later point in time.");
            }
        }
    }

    /** Starts the connection's transaction at the shared point in time, and returns that point's id. */
    String enter(Connection connection) throws SQLException {
        String current = current();
        try {
            Sql.execute(connection, entry(exportOf(current)));
            return current;
        } catch (SQLException failure) {
            if (!GONE.contains(PgErrors.state(failure))) {
                throw failure;
            }
            connection.rollback();
            forget(current);
            current = current();
            Sql.execute(connection, entry(exportOf(current)));
            return current;
        }
    }

    /**
     * Has the work start the transaction at that point in time, by the statement that it is given, which saves a round
     * trip. Empty, with no transaction begun, if the snapshot may have been lost since.
     */
    <T> Optional<T> enterWith(Connection connection, String wanted, Entrant<T> work) throws SQLException {
        try {
            return wanted.equals(current()) ? Optional.of(work.run(entry(exportOf(wanted)))) : Optional.empty();
        } catch (SQLException failure) {
            if (!GONE.contains(PgErrors.state(failure))) {
                throw failure;
            }
            connection.rollback();
            return Optional.empty();
        }
    }

    /** A snapshot that has been replaced meanwhile must not be mistaken for its successor. */
    private synchronized String exportOf(String snapshot) {
        return snapshot.equals(id) ? exported : snapshot;
    }

    private static String export(Connection connection) throws SQLException {
        return Sql.strings(connection, "SELECT pg_export_snapshot()").get(0);
    }

    private static String entry(String snapshot) {
        return "SET TRANSACTION SNAPSHOT " + Pg.literal(snapshot);
    }

    /** What the connection's transaction sees, be it at the shared point in time or at one of its own. */
    Seam seam(Connection connection) throws SQLException {
        Visibility visibility = Visibility.of(connection);
        synchronized (seams) {
            Seam seam = seams.get(visibility);
            if (seam == null) {
                seam = new Seam(log.orElseThrow().end().now(), visibility);
                seams.put(visibility, seam);
            }
            return seam;
        }
    }

    /** Empty unless it is to meet a log. */
    Optional<Structures> structures() {
        return log.map(Log::structures);
    }

    private synchronized String current() throws SQLException {
        if (id.isEmpty()) {
            close();
            keeper = pool.take();
            exported = export(keeper.connection());
            id = exported;
        }
        return id;
    }

    private synchronized void forget(String lost) {
        if (id.equals(lost)) {
            id = "";
            warnings.warn(
                    "The connection that held the source's snapshot was lost. The remaining tables are read at a later point in time.");
        }
    }

    @Override
    public synchronized void close() {
        if (keeper != null) {
            // Rolling back would wait for ever on a link that has fallen silent.
            keeper.spoil();
            keeper.close();
            keeper = null;
        }
    }
}
