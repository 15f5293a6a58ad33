package dev.bulkhead.connector.postgres.log.publication;

/**
 * Where a table or partition keeps its rows.
 *
 * @param file differs once it has been truncated or rewritten
 * @param toast the relation for its large values, or 0. {@code TRUNCATE}, {@code VACUUM FULL} and {@code CLUSTER} keep that, and
 *     an {@code ALTER TABLE} that rewrites the rows does not
 */
public record Storage(long file, long toast) {
    /** Differs once it has been unlogged. */
    long stamp() {
        return toast == 0 ? file : toast;
    }

    public boolean mayBeAlteredIn(Storage later) {
        return file != later.file && stamp() != later.stamp();
    }
}
