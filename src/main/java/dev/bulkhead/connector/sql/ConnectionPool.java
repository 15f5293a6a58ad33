package dev.bulkhead.connector.sql;

import dev.bulkhead.model.Daemon;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;

/**
 * Keeps one end's idle connections. It sets no limit and runs no thread: the engine bounds the workers, each holds at
 * most one lease, and a server that cannot be reached must fail at once rather than after a pool's timeout.
 */
public final class ConnectionPool implements AutoCloseable {

    /** Opens a connection that is ready for work. */
    public interface Opener {
        Connection open() throws SQLException;
    }

    /** Interrupts what a connection is doing, from another thread. */
    public interface Canceller {
        void cancel(Connection connection) throws SQLException;
    }

    /** Work on a borrowed connection. */
    public interface Work {
        void run(Connection connection) throws SQLException;
    }

    public static final int PING_SECONDS = 10;

    private static final int HANG_UP_MILLIS = 200;

    private final Opener opener;
    private final Canceller canceller;
    private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();
    private final Deque<Connection> held = new ConcurrentLinkedDeque<>();

    private final Set<Lease> leased = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;
    private volatile Work primer = connection -> {};

    public ConnectionPool(Opener opener, Canceller canceller) {
        this.opener = opener;
        this.canceller = canceller;
    }

    public Lease take() throws SQLException {
        Connection connection = idle.pollFirst();
        Lease lease = new Lease(connection != null ? connection : open());
        leased.add(lease);
        return lease;
    }

    /** Has every connection do this too before its next use. No lease may be out. */
    public void prime(Work work) throws SQLException {
        Work earlier = primer;
        primer = connection -> {
            earlier.run(connection);
            work.run(connection);
        };
        for (Connection connection : idle) {
            work.run(connection);
        }
    }

    private Connection open() throws SQLException {
        return Silence.setUp(opener.open(), primer);
    }

    /** Keeps a connection open, and unused, until the pool closes. */
    public void hold(Connection connection) {
        held.add(connection);
    }

    /** Runs the work and commits it. */
    public void transact(Work work) throws SQLException {
        try (Lease lease = take()) {
            work.run(lease.connection());
            if (!lease.connection().getAutoCommit()) {
                lease.connection().commit();
            }
        }
    }

    /** Fails unless the server answers. Drops the idle connections that turn out to be dead. */
    public void ping() throws SQLException {
        for (Connection connection = idle.pollFirst(); connection != null; connection = idle.pollFirst()) {
            if (connection.isValid(PING_SECONDS)) {
                idle.addLast(connection);
                return;
            }
            closeQuietly(connection);
        }
        idle.addLast(open());
        if (closed) {
            close();
        }
    }

    /** Also hangs up on the leases that are still out, whose holders may be waiting on a silent link. */
    @Override
    public void close() {
        closed = true;
        leased.forEach(ConnectionPool::hangUp);
        for (Connection connection = idle.pollFirst(); connection != null; connection = idle.pollFirst()) {
            closeQuietly(connection);
        }
        held.forEach(ConnectionPool::closeQuietly);
    }

    /** Some drivers first wait for the statement that is running, however long that takes. */
    private static void hangUp(Lease lease) {
        CompletableFuture.runAsync(
                        lease::abandon,
                        task -> Daemon.thread("bulkhead-hang-up", task).start())
                .completeOnTimeout(null, HANG_UP_MILLIS, TimeUnit.MILLISECONDS)
                .exceptionally(refused -> null)
                .join();
    }

    public static void closeQuietly(Connection connection) {
        try {
            connection.close();
        } catch (SQLException alreadyBroken) {
            // The server undoes whatever a lost connection left open.
        }
    }

    /** A connection in one worker's hands. */
    public final class Lease implements AutoCloseable {

        private final Connection connection;
        private volatile boolean spoiled;
        private boolean returned;

        private Lease(Connection connection) {
            this.connection = connection;
        }

        public Connection connection() {
            return connection;
        }

        /** Keeps the connection from being used again. */
        public synchronized void spoil() {
            spoiled = true;
        }

        /** Hangs up at once, in the middle of a statement that the caller no longer wants the result of. */
        public void abandon() {
            spoil();
            try {
                connection.abort(Runnable::run);
            } catch (SQLException alreadyBroken) {
                // Which is all that was wanted.
            }
        }

        /** Interrupts the connection, unless it is already someone else's. */
        public synchronized void cancel() {
            if (!returned) {
                // A cancel request may arrive late, and would then hit the next table.
                spoiled = true;
                try {
                    canceller.cancel(connection);
                } catch (SQLException unreachable) {
                    // The worker meets the same fault, and reports it.
                }
            }
        }

        /** Rolls back, and returns the connection if that worked. A second call does nothing. */
        @Override
        public void close() {
            if (!markReturned()) {
                return;
            }
            // It counts as leased until then, so that a rollback on a silent link can be hung up on.
            boolean clean = !spoiled && !closed && rolledBack();
            leased.remove(this);
            if (clean && !spoiled && !closed) {
                idle.addFirst(connection);
            } else {
                closeQuietly(connection);
            }
        }

        /** The same, once the work has released what used the connection. If that fails, the connection is not used again. */
        public void closeAfter(Work release) {
            try {
                release.run(connection);
            } catch (SQLException broken) {
                spoil();
            } finally {
                close();
            }
        }

        private synchronized boolean markReturned() {
            boolean first = !returned;
            returned = true;
            return first;
        }

        private boolean rolledBack() {
            try {
                if (!connection.getAutoCommit()) {
                    connection.rollback();
                }
                return true;
            } catch (SQLException broken) {
                return false;
            }
        }
    }
}
