package dev.bulkhead.connector.postgres.wal;

import dev.bulkhead.plugin.Position;

/**
 * The transactions that a snapshot sees. They are not all those up to some place in the log, since transactions become
 * visible in another order than they are logged.
 *
 * @param after where the log ended some time after the snapshot was taken
 */
public record Seam(WalPosition after, Visibility visibility) implements Position {
    @Override
    public String text() {
        return after.text() + ";" + visibility.text();
    }

    /** Asking the log first keeps the answer right when ids have come full circle. */
    @Override
    public boolean holds(String transaction) {
        return after.holds(transaction) && visibility.sees(WalPosition.xid(transaction));
    }

    @Override
    public boolean includes(Position other) {
        return equals(other);
    }

    @Override
    public boolean isFarFrom(Position earlier) {
        return after.isFarFrom(earlier);
    }
}
