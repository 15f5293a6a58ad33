package dev.bulkhead.connector.postgres.wal;

import dev.bulkhead.connector.postgres.server.Errands;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Daemon;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.PositionLostException;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Makes a slot keep the log from the present on. That may take as long as the source's open transactions do. */
public record SlotSetup(Slot slot, int version, Warnings warnings, BooleanSupplier stopped) {
    private static final int FAILOVER_VERSION = 17;
    private static final Duration QUIET = Duration.ofSeconds(2);
    private static final Duration GLANCE = Duration.ofMillis(100);

    private static final String WRITERS = """
            SELECT transactionid, 'transaction ' || transactionid || coalesce(' of process ' || pid, ' (prepared)')
            FROM pg_locks WHERE locktype = 'transactionid' AND mode = 'ExclusiveLock' AND granted""";

    private static final String YOUNG_PUBLICATION = """
            SELECT FROM pg_publication p, pg_replication_slots s
            WHERE pubname = '%1$s' AND slot_name = '%1$s' AND age(p.xmin) <= age(s.catalog_xmin)""";

    public WalPosition fromNow(Timeline timeline) throws SQLException, InterruptedException {
        Optional<Slot.State> state = slot.state();
        if (state.isPresent() && !state.get().invalid()) {
            try {
                return reuse(timeline);
            } catch (SQLException failure) {
                if (!Slot.isLost(failure)) {
                    throw failure;
                }
            }
        }
        if (state.isPresent()) {
            slot.drop();
        }
        patiently("pg_create_logical_replication_slot('" + slot.name() + "', 'pgoutput'"
                + (version >= FAILOVER_VERSION ? ", failover => true)" : ")"));
        long confirmed = slot.state().orElseThrow().confirmed();
        return new WalPosition(
                timeline, confirmed, slot.errands().ask(WalEnd::read).clock(), 0);
    }

    /** Starts at a place that a user has named, which a slot must have kept. */
    public WalPosition from(String wanted, Timeline timeline) throws SQLException {
        WalPosition now = WalEnd.settled(slot.errands(), timeline);
        long lsn = kept(slot, wanted, now.lsn());
        warnings.warn(
                "A table's changes are in the log only from when it was added to the publication " + slot.name() + ".");
        return new WalPosition(timeline, lsn, now.seen(), 0);
    }

    /** Reads a place that a user has named. It refuses one that is not between the slot's and the end of the log. */
    public static long kept(Slot slot, String wanted, long end) throws SQLException {
        String hint = "Set source.startup to initial, to latest, or to an LSN such as 16/B374D848 that the slot "
                + slot.name() + " has kept";
        try {
            long lsn = WalPosition.lsn(wanted);
            slot.require(lsn);
            if (lsn > end) {
                throw new Refusal(
                        Scope.FATAL, "the source's log ends at " + WalPosition.spell(end) + ", before " + wanted, hint);
            }
            return lsn;
        } catch (IllegalArgumentException | PositionLostException unusable) {
            throw new Refusal(Scope.FATAL, "the job cannot start at " + wanted + ": " + unusable.getMessage(), hint);
        }
    }

    private WalPosition reuse(Timeline timeline) throws SQLException, InterruptedException {
        Errands errands = slot.errands();
        // The server cannot decode a change that was made before the publication.
        if (errands.ask(connection -> Errands.finds(connection, YOUNG_PUBLICATION.formatted(slot.name())))) {
            Set<String> open = errands.ask(SlotSetup::writers).keySet();
            waitOut(
                    open,
                    () -> errands.await(
                            GLANCE,
                            connection -> Collections.disjoint(
                                    open, writers(connection).keySet())));
        }
        WalPosition now = WalEnd.settled(errands, timeline);
        patiently("pg_replication_slot_advance('" + slot.name() + "', '" + WalPosition.spell(now.lsn()) + "')");
        // It moves by whole records, so it may have gone a little further.
        long confirmed = Math.max(now.lsn(), slot.state().orElseThrow().confirmed());
        return new WalPosition(timeline, confirmed, errands.ask(WalEnd::read).clock(), 0);
    }

    private void patiently(String call) throws SQLException, InterruptedException {
        Set<String> open = slot.errands().ask(SlotSetup::writers).keySet();
        try (ConnectionPool.Lease lease = slot.errands().pool().take()) {
            FutureTask<Boolean> task = new FutureTask<>(() -> {
                Sql.execute(
                        lease.connection(),
                        Errands.WRITE + "SET LOCAL lock_timeout = 0; SET LOCAL application_name = "
                                + Pg.literal(slot.signature()) + "; SELECT " + call);
                return true;
            });
            Thread thread = Daemon.thread("bulkhead-slot", task);
            thread.start();
            try {
                waitOut(open, () -> hasEnded(task));
            } finally {
                if (!task.isDone()) {
                    lease.cancel();
                }
            }
        }
    }

    private static boolean hasEnded(FutureTask<Boolean> task) throws SQLException, InterruptedException {
        try {
            return task.get(GLANCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException notYet) {
            return false;
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof SQLException sql ? sql : new SQLException(failure.getCause());
        }
    }

    private interface Glance {
        boolean isOver() throws SQLException, InterruptedException;
    }

    /** Names the transactions that were open at the last look and still are, which also shows that the server answers. */
    private void waitOut(Set<String> open, Glance glance) throws SQLException, InterruptedException {
        Set<String> earlier = open;
        long lookedAt = System.nanoTime();
        while (!glance.isOver()) {
            if (stopped.getAsBoolean() || Thread.currentThread().isInterrupted()) {
                throw new InterruptedException("stopped while waiting for the replication slot " + slot.name());
            }
            if (System.nanoTime() - lookedAt > QUIET.toNanos()) {
                Map<String, String> writers = slot.errands().ask(SlotSetup::writers);
                earlier.stream()
                        .filter(writers::containsKey)
                        .forEach(xid -> warnings.warn("The replication slot " + slot.name()
                                + " cannot start until the source's " + writers.get(xid) + " has ended."));
                earlier = writers.keySet();
                lookedAt = System.nanoTime();
            }
        }
    }

    private static Map<String, String> writers(Connection connection) throws SQLException {
        Map<String, String> writers = new TreeMap<>();
        Sql.query(connection, WRITERS, row -> writers.put(row.getString(1), row.getString(2)));
        return writers;
    }
}
