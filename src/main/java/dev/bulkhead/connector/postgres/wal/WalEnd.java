package dev.bulkhead.connector.postgres.wal;

import dev.bulkhead.connector.postgres.server.Errands;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a server's log ends.
 *
 * @param written also what is only in memory, such as commits with {@code synchronous_commit} off
 * @param flushed as far as a reader can get
 * @param clock the server's, in microseconds since 2000
 */
public record WalEnd(long written, long flushed, long clock) {
    private static final String QUERY = """
            SELECT pg_current_wal_insert_lsn() - '0/0', pg_current_wal_flush_lsn() - '0/0',
                   (extract(epoch FROM clock_timestamp() - '2000-01-01 00:00+00') * 1000000)::int8""";
    private static final int PAGE_BYTES = 8192;
    private static final Duration FLUSH_PATIENCE = Duration.ofSeconds(40);

    public static WalEnd read(Connection connection) throws SQLException {
        List<WalEnd> ends = new ArrayList<>();
        Sql.query(connection, QUERY, row -> ends.add(new WalEnd(row.getLong(1), row.getLong(2), row.getLong(3))));
        return ends.get(0);
    }

    /** Whether a reader can get no further. The last page on disk may end in the middle of a record. */
    boolean isReadAt(long lsn) {
        return lsn >= flushed || (flushed < written && flushed % PAGE_BYTES == 0 && flushed - lsn < PAGE_BYTES);
    }

    /** The present end, once it is on disk: a reader then gets there, and no crash takes it back. */
    public static WalPosition settled(Errands errands, Timeline timeline) throws SQLException {
        WalEnd end = errands.ask(WalEnd::read);
        if (end.flushed < end.written) {
            // An idle server leaves the rest of a page in memory until something commits.
            errands.write("SELECT txid_current()");
            if (!errands.await(FLUSH_PATIENCE, connection -> read(connection).flushed >= end.written)) {
                throw new Refusal(Scope.SHARED, "the source does not write its log to disk", "Check the server's disk");
            }
        }
        return new WalPosition(timeline, end.written, end.clock, 0);
    }
}
