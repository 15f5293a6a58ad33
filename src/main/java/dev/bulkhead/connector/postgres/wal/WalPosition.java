package dev.bulkhead.connector.postgres.wal;

import dev.bulkhead.plugin.Position;
import java.util.Locale;
import java.util.regex.Pattern;
import org.postgresql.replication.LogSequenceNumber;

/**
 * A place in the write-ahead log. A server that is restored from a copy of its files stays on its timeline and writes other
 * things to the same places, which {@code seen} and {@code lastCommit} give away.
 *
 * @param seen a time by the server's clock, in its own microseconds, at which the log had got this far
 * @param lastCommit where the last published transaction before it committed; 0 if that is not known
 * @param overdue whether the slot still keeps much of the log before it. A server lets go of a large transaction only once a
 *     place some seconds after its end is confirmed. It is no part of the text
 */
public record WalPosition(Timeline timeline, long lsn, long seen, long lastCommit, boolean overdue)
        implements Position {
    private static final long OVERDUE_MICROS = 5_000_000;
    private static final long FAR_BYTES = 256 << 10;
    private static final int HEX = 16;
    private static final int PARTS = 6;
    private static final Pattern PLACE = Pattern.compile("\\p{XDigit}{1,8}/\\p{XDigit}{1,8}");

    public WalPosition(Timeline timeline, long lsn, long seen, long lastCommit) {
        this(timeline, lsn, seen, lastCommit, false);
    }

    /** Reads its own text or that of a {@link Seam}. */
    public static Position parse(String text) {
        String[] halves = text.split(";", 2);
        String[] parts = halves[0].split(":", -1);
        if (parts.length != PARTS) {
            throw new IllegalArgumentException("not a position in PostgreSQL's log: " + text);
        }
        WalPosition position = new WalPosition(
                new Timeline(parts[1], Long.parseLong(parts[2]), lsn(parts[3])),
                lsn(parts[0]),
                Long.parseLong(parts[4]),
                lsn(parts[5]));
        return halves.length == 1 ? position : new Seam(position, Visibility.parse(halves[1]));
    }

    /** The place from which on the log has everything that the position holds. */
    public static WalPosition of(Position position) {
        return position instanceof Seam seam ? seam.after() : (WalPosition) position;
    }

    public static long lsn(String text) {
        if (!PLACE.matcher(text).matches()) {
            throw new IllegalArgumentException("not a place in PostgreSQL's log: " + text);
        }
        return LogSequenceNumber.valueOf(text).asLong();
    }

    public static String spell(long lsn) {
        return (Long.toHexString(lsn >>> Integer.SIZE) + '/' + Integer.toHexString((int) lsn)).toUpperCase(Locale.ROOT);
    }

    /** A transaction's name: where its commit record starts, and its id. */
    public static String transaction(long commit, int xid) {
        return Long.toHexString(commit) + ':' + Integer.toHexString(xid);
    }

    public static long commit(String transaction) {
        return Long.parseLong(transaction, 0, transaction.indexOf(':'), HEX);
    }

    public static int xid(String transaction) {
        return Integer.parseUnsignedInt(transaction, transaction.indexOf(':') + 1, transaction.length(), HEX);
    }

    @Override
    public String text() {
        return String.join(
                ":",
                spell(lsn),
                timeline.system(),
                Long.toString(timeline.number()),
                spell(timeline.start()),
                Long.toString(seen),
                spell(lastCommit));
    }

    @Override
    public boolean holds(String transaction) {
        return commit(transaction) < lsn;
    }

    @Override
    public boolean includes(Position other) {
        WalPosition end = of(other);
        return lsn >= end.lsn && timeline.system().equals(end.timeline.system());
    }

    @Override
    public boolean isFarFrom(Position earlier) {
        WalPosition last = of(earlier);
        return lsn - last.lsn >= FAR_BYTES || (overdue && lsn > last.lsn && seen - last.seen >= OVERDUE_MICROS);
    }
}
