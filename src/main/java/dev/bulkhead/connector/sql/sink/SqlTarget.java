package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Footprint;
import dev.bulkhead.plugin.TableWriter;
import dev.bulkhead.plugin.TargetTable;
import java.sql.SQLException;
import java.util.function.Consumer;

/**
 * A table of a SQL sink: runs its {@link Load} on the sink's connections.
 *
 * @param arrival what the journal gets in the commit that completes the table
 * @param onArrival is told once that has happened
 */
record SqlTarget(Workshop shop, TablePath source, LoadState state, Edit arrival, Consumer<Load> onArrival)
        implements TargetTable {

    /** Takes the place of a prepared load, and says whether that was possible. */
    boolean resume(Footprint footprint, boolean filled) throws SQLException {
        try (ConnectionPool.Lease lease = shop.pool().take()) {
            return state.resume(lease.connection(), footprint, filled);
        }
    }

    @Override
    public boolean acceptsChunks() {
        return state.load().acceptsChunks();
    }

    @Override
    public boolean prefersOnePiece() {
        return state.load().prefersOnePiece();
    }

    @Override
    public boolean hasKey() {
        return !state.load().plan().key().isEmpty();
    }

    @Override
    public void check() throws SQLException {
        try (ConnectionPool.Lease lease = shop.pool().take()) {
            state.load().check(lease.connection());
        }
    }

    @Override
    public TableWriter open() throws SQLException {
        return new SqlTableWriter(this, shop.journal().lease());
    }

    @Override
    public Footprint footprint() {
        return state.load().footprint();
    }

    @Override
    public boolean completesAtomically() {
        return state.load().completesAtomically();
    }

    @Override
    public boolean isPartial() {
        return state.isPartial();
    }
}
