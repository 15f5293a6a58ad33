package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.dialect.RowWriter;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.TableChangedException;
import dev.bulkhead.plugin.TableWriter;
import dev.bulkhead.plugin.Trials;
import dev.bulkhead.plugin.UnknownCommitException;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One transaction of a {@link SqlTarget}. */
final class SqlTableWriter implements TableWriter {
    private final SqlTarget target;
    private final Workshop shop;
    private final TablePath source;
    private final LoadState state;
    private final ConnectionPool.Lease lease;
    private @Nullable RowWriter rows;
    private @Nullable SqlTrials trials;
    private boolean joined;
    private boolean wrote;
    private boolean completed;

    SqlTableWriter(SqlTarget target, ConnectionPool.Lease lease) {
        this.target = target;
        this.shop = target.shop();
        this.source = target.source();
        this.state = target.state();
        this.lease = lease;
    }

    @Override
    public void prepare(boolean chunked) throws SQLException {
        // An earlier try may have set rows aside, which this one will not look for.
        shop.leftovers().discard(lease.connection(), source);
        shop.journal().around(Step.PREPARE, () -> state.prepare(lease.connection(), chunked));
        joined = true;
    }

    @Override
    public RowLayout layout() {
        return state.load().match().layout();
    }

    @Override
    public void write(Batch batch) throws SQLException {
        if (rows == null) {
            WritePlan plan = state.load().plan();
            rows = state.load().match().fitting(shop.dialect().writer(joined(), plan), plan);
        }
        noteWrite();
        rows.write(batch);
    }

    @Override
    public Trials trials() throws SQLException {
        if (trials == null) {
            trials = new SqlTrials(joined(), shop.dialect(), state.load(), this::noteWrite);
        }
        return trials;
    }

    private void noteWrite() {
        wrote = true;
        state.notePartial(!target.footprint().staged() && !state.load().rollsBack());
    }

    @Override
    public void record(Edit edit) throws SQLException {
        shop.journal().record(lease.connection(), edit);
    }

    @Override
    public void complete(long written) throws SQLException, TableChangedException {
        if (!target.completesAtomically()) {
            closeRows();
            shop.leftovers().announce(lease.connection(), source, written);
        }
        complete();
    }

    @Override
    public void complete() throws SQLException, TableChangedException {
        closeRows();
        state.complete(joined(), shop.journal());
        completed = true;
    }

    @Override
    public void commit(Step step, Edit edit) throws SQLException, UnknownCommitException {
        closeRows();
        boolean shows = completed || (wrote && !target.footprint().staged());
        boolean adopts = completed && state.load().creates();
        Edit all = edit.and(completed ? target.arrival() : Edit.NONE)
                .and(adopts ? shop.leftovers().struckOff(source) : Edit.NONE);
        try {
            shop.journal().commitOnce(lease, step, all);
        } catch (UnknownCommitException unknown) {
            state.notePartial(shows);
            throw unknown;
        }
        state.notePartial(shows);
        if (adopts) {
            shop.leftovers().release(source);
        }
        if (completed) {
            target.onArrival().accept(state.load());
            lease.close();
            settle();
        }
    }

    private void settle() {
        if (state.load().creates()) {
            return;
        }
        try {
            shop.journal()
                    .around(
                            Step.SETTLE,
                            () -> shop.pool().transact(connection -> {
                                state.load().settle(connection);
                                connection.commit();
                                shop.leftovers().discard(connection, source);
                            }));
        } catch (SQLException | Refusal failure) {
            shop.warnings()
                    .warn(
                            source,
                            "The rows arrived, but sequences or statistics were not updated: "
                                    + shop.warnings().quote(String.valueOf(failure.getMessage())));
        }
    }

    private Connection joined() throws SQLException {
        if (!joined) {
            state.load().join(lease.connection());
            joined = true;
        }
        return lease.connection();
    }

    private void closeRows() throws SQLException {
        try (RowWriter unusedRows = rows;
                SqlTrials unusedTrials = trials) {
            rows = null;
            trials = null;
        }
    }

    @Override
    public void cancel() {
        lease.cancel();
    }

    @Override
    public void close() {
        lease.closeAfter(connection -> closeRows());
    }
}
