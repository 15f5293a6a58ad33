package dev.bulkhead.connector.mysql.binlog;

import dev.bulkhead.connector.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** The transactions that were in the binary log at some moment, but perhaps not yet visible to other sessions. */
public final class InFlight {

    /** MariaDB cannot tell an XA transaction that is being committed from one that is only prepared. */
    private static final Duration XA_COMMIT = Duration.ofMillis(200);

    private static final Pattern OWNED = Pattern.compile("\\d+#\\d+");
    private static final long PAUSE_NANOS = 500_000;

    private final long noted = System.nanoTime();
    private final FileOffset end;
    private final Set<String> committing;
    private FileOffset latestEnd;

    /** At least so many transactions have been logged since. */
    private long followers;

    public InFlight(BinlogStatus status) throws SQLException {
        end = status.head().end();
        latestEnd = end;
        committing = committing(status);
    }

    /** MySQL's transactions own their GTIDs from before they are logged until they are visible. */
    public static Set<String> committing(BinlogStatus status) throws SQLException {
        Set<String> found = new HashSet<>();
        if (status.facts().mariaDb()) {
            Sql.query(status.connection(), "XA RECOVER FORMAT = 'SQL'", row -> found.add(row.getString(4)));
        } else {
            OWNED.matcher(status.global("gtid_owned")).results().forEach(gtid -> found.add(gtid.group()));
        }
        return found;
    }

    /** One of them that is still not visible, or may not be. */
    public Optional<String> awaited(BinlogStatus status) throws SQLException {
        if (!committing.isEmpty()) {
            committing.retainAll(committing(status));
        }
        Optional<String> first = committing.stream().findFirst();
        if (status.facts().mariaDb()) {
            return status.visible().includes(end)
                    ? first.filter(xid -> System.nanoTime() - noted < XA_COMMIT.toNanos())
                            .map(xid -> "XA transaction " + xid)
                    : Optional.of("the commit of a transaction before " + end);
        }
        if (first.isPresent()) {
            return Optional.of("transaction " + first.get().replace("#", " of thread "));
        }
        return areAnonymousOnesVisible(status)
                ? Optional.empty()
                : Optional.of("the commit of a transaction before " + end);
    }

    /**
     * Without GTIDs, MySQL only counts the transactions that are committing. They finish in the order of the log, so while one
     * from before is among them, so are all that have followed it.
     */
    private boolean areAnonymousOnesVisible(BinlogStatus status) throws SQLException {
        FileOffset now = status.head().end();
        if (!now.equals(latestEnd) && status.facts().isOn("binlog_order_commits")) {
            latestEnd = now;
            followers++;
        }
        return status.counter("Ongoing_anonymous_transaction_count") <= followers;
    }

    /** Whether all become visible in time. */
    public boolean land(BinlogStatus status, Duration patience) throws SQLException {
        while (awaited(status).isPresent()) {
            if (System.nanoTime() - noted > patience.toNanos()) {
                return false;
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        return true;
    }
}
