package dev.bulkhead.connector.mysql.source;

import dev.bulkhead.connector.mysql.binlog.BinlogPosition;
import dev.bulkhead.connector.mysql.binlog.BinlogStatus;
import dev.bulkhead.connector.mysql.binlog.DomainGtids;
import dev.bulkhead.connector.mysql.binlog.InFlight;
import dev.bulkhead.connector.mysql.binlog.Obstacles;
import dev.bulkhead.connector.mysql.binlog.Reach;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Starts snapshots whose place in the binary log is known. */
public record Seams(ServerFacts facts, ConnectionPool control, boolean byGtids) {

    private static final int TRIES_FOR_ALL = 3;
    private static final int TRIES_FOR_ONE = 40;
    private static final int HOLD_UP_MILLIS = 200;
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    /** A snapshot sees all that the position holds and, if it is exact, no more. */
    record Seam(BinlogPosition position, boolean exact) {}

    /** Leaves each session with a snapshot, and locks nothing. Empty if the server never showed what they see. */
    Optional<Seam> start(List<Connection> sessions) throws SQLException {
        return bracket(sessions, TRIES_FOR_ALL);
    }

    /** Leaves the session seeing the table exactly as of the seam. */
    Seam startExactly(Connection session, CatalogTable table) throws SQLException {
        if (!table.isTransactional()) {
            lock(session, table, "READ");
            return new Seam(now(), true);
        }
        Optional<Seam> seam = facts.mariaDb() ? byOwnPlace(session) : Optional.empty();
        if (seam.isEmpty()) {
            seam = bracket(List.of(session), TRIES_FOR_ONE).filter(Seam::exact);
        }
        if (seam.isPresent()) {
            return seam.get();
        }
        try (ConnectionPool.Lease lease = control.take()) {
            // The lock ends with the connection.
            lease.spoil();
            stopWriters(lease, table);
            Alignment.start(session);
            return new Seam(new BinlogStatus(lease.connection(), facts).now(byGtids), true);
        }
    }

    private BinlogPosition now() throws SQLException {
        try (ConnectionPool.Lease lease = control.take()) {
            return new BinlogStatus(lease.connection(), facts).now(byGtids);
        }
    }

    /** The snapshots are exact if the log is the same before and after they are taken. */
    private Optional<Seam> bracket(List<Connection> sessions, int tries) throws SQLException {
        boolean visibleAtOnce = byGtids && !facts.mariaDb();
        try (ConnectionPool.Lease lease = control.take()) {
            BinlogStatus status = new BinlogStatus(lease.connection(), facts);
            for (int tried = 1; ; tried++) {
                Reach before = status.reach(byGtids);
                boolean landed = visibleAtOnce || new InFlight(status).land(status, PATIENCE);
                for (Connection session : sessions) {
                    Alignment.start(session);
                }
                if (!landed) {
                    return Optional.empty();
                }
                boolean exact = (!visibleAtOnce || InFlight.committing(status).isEmpty())
                        && status.reach(byGtids).equals(before);
                if (exact || tried == tries) {
                    return Optional.of(new Seam(status.witness(before), exact));
                }
            }
        }
    }

    /** MariaDB knows each snapshot's place, but not for XA commits, nor the GTIDs of any but a domain's last writer. */
    private Optional<Seam> byOwnPlace(Connection session) throws SQLException {
        try (ConnectionPool.Lease lease = control.take()) {
            BinlogStatus status = new BinlogStatus(lease.connection(), facts);
            long xaCommits = status.counter("Com_xa_commit");
            DomainGtids before = (DomainGtids) status.gtids();
            if (!new InFlight(status).land(status, PATIENCE)) {
                return Optional.empty();
            }
            Alignment.start(session);
            DomainGtids after = (DomainGtids) status.gtids();
            if (status.counter("Com_xa_commit") != xaCommits) {
                return Optional.empty();
            }
            Optional<DomainGtids> seen = after.equals(before)
                    ? Optional.of(before)
                    : status.gtidsAt(new BinlogStatus(session, facts).visible())
                            .filter(at -> after.gtids().stream()
                                    .allMatch(gtid -> before.gtids().contains(gtid)
                                            || at.gtids().stream().anyMatch(gtid::sharesOrigin)))
                            .map(at -> before.plus(at.gtids()));
            return seen.isEmpty() ? Optional.empty() : Optional.of(new Seam(status.witness(seen.get()), true));
        }
    }

    /** MySQL lets writers overtake a read lock, so a table that always has one needs the lock that stops readers too. */
    private static void stopWriters(ConnectionPool.Lease lease, CatalogTable table) throws SQLException {
        try {
            lock(lease.connection(), table, "READ");
        } catch (SQLException waited) {
            if (!Errors.isLockWait(waited)) {
                throw waited;
            }
            // All others wait behind this request, and the server's own limit is a second at least.
            CompletableFuture<Void> cancelling = CompletableFuture.runAsync(
                    lease::cancel, CompletableFuture.delayedExecutor(HOLD_UP_MILLIS, TimeUnit.MILLISECONDS));
            try {
                lock(lease.connection(), table, "WRITE");
            } catch (SQLException refused) {
                waited.addSuppressed(refused);
                throw waited;
            } finally {
                cancelling.cancel(false);
            }
        }
    }

    private static void lock(Connection connection, CatalogTable table, String mode) throws SQLException {
        try {
            Sql.execute(connection, "SET lock_wait_timeout = 1, innodb_lock_wait_timeout = 1");
            Sql.execute(connection, "LOCK TABLES " + Syntax.NAMES.quote(table.path()) + " " + mode);
        } catch (SQLException refused) {
            if (!Errors.isDenied(refused)) {
                throw refused;
            }
            throw new Refusal(
                    Scope.TABLE,
                    "its copy can be matched to the binlog only under a lock on it, which the user may not take",
                    "Give the table a primary key, or run: GRANT LOCK TABLES ON "
                            + Syntax.NAMES.quote(table.path().schema()) + ".* TO " + Obstacles.account(connection),
                    refused);
        }
    }
}
