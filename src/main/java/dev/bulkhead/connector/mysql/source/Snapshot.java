package dev.bulkhead.connector.mysql.source;

import dev.bulkhead.connector.mysql.binlog.BinlogStatus;
import dev.bulkhead.connector.mysql.binlog.Reach;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.Sessions;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * The readers' connections. MySQL cannot hand a snapshot from one session to another, so they all take theirs at the
 * start and keep it to the end.
 */
final class Snapshot implements AutoCloseable {
    private interface Start {
        Optional<Seams.Seam> start(Connection connection) throws SQLException;
    }

    private final Sessions sessions;
    private final ConnectionPool control;
    private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();
    private final Set<Session> lent = ConcurrentHashMap.newKeySet();
    private final Optional<Seams> seams;
    private volatile boolean begun;
    private volatile boolean aligned;
    private volatile Optional<String> place = Optional.empty();
    private volatile Optional<Seams.Seam> seam = Optional.empty();

    /** With {@code seams}, it is a snapshot of the binary log. */
    Snapshot(Sessions sessions, ConnectionPool control, Optional<Seams> seams) {
        this.seams = seams;
        this.sessions = sessions;
        this.control = control;
    }

    /**
     * Opens the readers' sessions, and says whether they are known to see the same.
     *
     * @param tables all that will be read, if that is known
     */
    boolean begin(int readers, Optional<List<TablePath>> tables) throws SQLException {
        begun = true;
        for (int reader = 0; reader < readers; reader++) {
            idle.add(open());
        }
        if (seams.isPresent()) {
            seam = seams.get().start(List.copyOf(idle));
            aligned = readers == 1 || seam.filter(Seams.Seam::exact).isPresent();
            return aligned;
        }
        try (ConnectionPool.Lease lease = control.take()) {
            Alignment alignment = new Alignment(sessions.facts(), lease.connection(), List.copyOf(idle));
            aligned = alignment.reach(tables);
            place = alignment.place();
        }
        return aligned;
    }

    boolean hasBegun() {
        return begun;
    }

    /** Whether the changes that follow it will be applied too. */
    boolean isOfLog() {
        return seams.isPresent();
    }

    /** The log's end, in the way that its seams count. */
    Reach reach(BinlogStatus status) throws SQLException {
        return status.reach(seams.orElseThrow().byGtids());
    }

    /** Equal in two processes only if their original sessions see the same. Empty for a snapshot of the log. */
    Optional<String> place() {
        return place;
    }

    boolean isAligned() {
        return aligned;
    }

    /** A session at the job's point in time or, if the connection of one was lost and none is free, at the present. */
    Session take() throws SQLException {
        Connection connection = idle.pollFirst();
        return connection == null ? takePresent() : new Session(connection, true, seam);
    }

    Session takePresent() throws SQLException {
        return takeNew(connection -> {
            if (seams.isPresent()) {
                return seams.get().start(List.of(connection));
            }
            Alignment.start(connection);
            return Optional.empty();
        });
    }

    private Connection open() throws SQLException {
        Connection connection = sessions.openForConditions();
        try {
            if (sessions.facts().mariaDb() && sessions.facts().isOn("log_bin")) {
                stopLogging(connection);
            }
        } catch (SQLException failure) {
            ConnectionPool.closeQuietly(connection);
            throw failure;
        }
        return connection;
    }

    /** A session at the present, whose seam is exact for this table. */
    Session takeExact(CatalogTable table) throws SQLException {
        return takeNew(connection -> Optional.of(seams.orElseThrow().startExactly(connection, table)));
    }

    private Session takeNew(Start start) throws SQLException {
        Connection connection = open();
        try {
            return new Session(connection, false, start.start(connection));
        } catch (SQLException | RuntimeException failure) {
            ConnectionPool.closeQuietly(connection);
            throw failure;
        }
    }

    /** MariaDB keeps the metadata locks of a logged session past a rollback to a savepoint, even if it only reads. */
    private static void stopLogging(Connection connection) throws SQLException {
        try {
            Sql.execute(connection, "SET sql_log_bin = 0");
        } catch (SQLException refused) {
            if (!Errors.isDenied(refused)) {
                throw refused;
            }
        }
    }

    @Override
    public void close() {
        // A reader on a silent link would otherwise wait for ever.
        lent.forEach(Session::hangUp);
        for (Connection connection = idle.pollFirst(); connection != null; connection = idle.pollFirst()) {
            ConnectionPool.closeQuietly(connection);
        }
    }

    /** A connection in one reader's hands. */
    final class Session implements AutoCloseable {
        private final Connection connection;
        private final boolean original;
        private final Optional<Seams.Seam> seam;
        private boolean returned;

        private Session(Connection connection, boolean original, Optional<Seams.Seam> seam) {
            this.seam = seam;
            this.connection = connection;
            this.original = original;
            lent.add(this);
        }

        Connection connection() {
            return connection;
        }

        Optional<Seams.Seam> seam() {
            return seam;
        }

        /** Whether it sees the job's point in time. */
        boolean isOriginal() {
            return original;
        }

        /** Ends the statement and keeps the snapshot. The server forgets the request when the next statement starts. */
        synchronized void interrupt() {
            if (returned) {
                return;
            }
            try {
                long thread =
                        connection.unwrap(org.mariadb.jdbc.Connection.class).getThreadId();
                control.transact(other -> Sql.execute(other, "KILL QUERY " + thread));
            } catch (SQLException unreachable) {
                // Hanging up is then the only way to keep the reader from waiting for the whole result.
                hangUp();
            }
        }

        private void hangUp() {
            try {
                connection.abort(Runnable::run);
            } catch (SQLException alreadyBroken) {
                // The reader meets the same fault, and reports it.
            }
        }

        /** Lets go of the table's metadata lock, so that nobody's DDL waits for the rest of the job. */
        @Override
        public synchronized void close() {
            if (returned) {
                return;
            }
            returned = true;
            boolean reusable = original && rewound();
            lent.remove(this);
            if (reusable) {
                idle.addFirst(connection);
            } else {
                ConnectionPool.closeQuietly(connection);
            }
        }

        private boolean rewound() {
            try {
                Sql.execute(connection, "ROLLBACK TO SAVEPOINT " + Alignment.SAVEPOINT);
                return true;
            } catch (SQLException lost) {
                return false;
            }
        }
    }
}
