package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.dialect.RowWriter;
import dev.bulkhead.connector.sql.dialect.Savepoints;
import dev.bulkhead.connector.sql.dialect.SinkDialect;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.Trials;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tries rows under savepoints, in one transaction of a {@link Load}. */
final class SqlTrials implements Trials, AutoCloseable {

    private final Connection connection;
    private final SinkDialect dialect;
    private final Load load;
    private final Runnable onWrite;
    private final Savepoints savepoints;
    private final RowLayout layout;
    private final WritePlan plan;
    private final Map<WritePlan.Mode, RowWriter> writers = new EnumMap<>(WritePlan.Mode.class);

    /** The connection has joined the load. */
    SqlTrials(Connection connection, SinkDialect dialect, Load load, Runnable onWrite) throws SQLException {
        this.connection = connection;
        this.dialect = dialect;
        this.load = load;
        this.onWrite = onWrite;
        this.savepoints =
                !load.footprint().staged() && !load.rollsBack() ? Savepoints.NONE : dialect.savepoints(connection);
        RowLayout usual = load.match().layout();
        this.layout = usual.format().opaque() ? new RowLayout(RowFormat.TEXT, usual.columns()) : usual;
        this.plan = load.plan();
    }

    @Override
    public boolean areCostly() {
        return savepoints.areCostly();
    }

    @Override
    public boolean takeBatches() {
        return !savepoints.equals(Savepoints.NONE);
    }

    @Override
    public RowLayout layout() {
        return layout;
    }

    @Override
    public List<Integer> key() {
        return plan.key().stream().map(plan.columnNames()::indexOf).toList();
    }

    @Override
    public boolean areInPlace() {
        return !load.footprint().staged();
    }

    @Override
    public boolean replaceRows() {
        return plan.mode() == WritePlan.Mode.UPSERT;
    }

    @Override
    public void checkAtOnce() throws SQLException {
        dialect.checkAtOnce(connection);
    }

    @Override
    public void addKeys() throws SQLException {
        load.addKeys(connection);
    }

    @Override
    public void write(Batch batch) throws SQLException {
        send(writer(plan.mode()), batch);
    }

    @Override
    public void add(Batch batch) throws SQLException {
        send(writer(WritePlan.Mode.INSERT), batch);
    }

    private void send(RowWriter writer, Batch batch) throws SQLException {
        onWrite.run();
        savepoints.mark();
        writer.send(batch);
        if (savepoints.spareOneFor(batch)) {
            savepoints.keep();
            return;
        }
        savepoints.undo();
        try {
            writer.send(batch);
        } catch (SQLException | Refusal fickle) {
            throw new Refusal(
                    Scope.TRANSIENT,
                    "the target refused rows that it had accepted a moment before",
                    "Run the job when nobody else writes to the target",
                    fickle);
        }
    }

    @Override
    public Optional<List<String>> find(RowValues row, boolean lock) throws SQLException {
        List<Integer> key = key();
        if (key.isEmpty()
                || key.stream()
                        .anyMatch(at ->
                                row.values().get(at) == null || row.inexact().contains(at))) {
            return Optional.empty();
        }
        RowWriter writer = writer(plan.mode());
        RowCursor wanted = new RowCursor(row.only(key).toBatch(), plan.columns().size());
        wanted.next();
        savepoints.mark();
        Optional<List<String>> found = writer.find(wanted, lock);
        savepoints.keep();
        return found;
    }

    @Override
    public void undo() throws SQLException {
        savepoints.undo();
    }

    /** Made outside any savepoint, which would otherwise take its temporary table along. */
    private RowWriter writer(WritePlan.Mode mode) throws SQLException {
        RowWriter writer = writers.get(mode);
        if (writer == null) {
            WritePlan own = new WritePlan(plan.table(), plan.columns(), plan.key(), layout.format(), mode);
            writer = load.match().fitting(dialect.writer(connection, own), own);
            writers.put(mode, writer);
        }
        return writer;
    }

    @Override
    public void close() throws SQLException {
        for (RowWriter writer : writers.values()) {
            writer.close();
        }
    }
}
