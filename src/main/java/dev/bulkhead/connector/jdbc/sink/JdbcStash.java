package dev.bulkhead.connector.jdbc.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.jdbc.vendor.ColumnReader;
import dev.bulkhead.connector.jdbc.vendor.H2Vendor;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.OwnValues;
import dev.bulkhead.connector.sql.dialect.RowEditor;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowFormat;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps a target's own values in memory, since JDBC has no temporary tables. */
final class JdbcStash implements OwnValues.Stash {
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private final Connection connection;
    private final JdbcExistingTable target;
    private final OwnValues values;
    private final ChangePlan plan;
    private final List<Batch> batches = new ArrayList<>(List.of(new Batch()));

    private JdbcStash(Connection connection, JdbcExistingTable target, OwnValues values, ChangePlan plan) {
        this.connection = connection;
        this.target = target;
        this.values = values;
        this.plan = plan;
    }

    /** It leaves out the identity columns that no update may set. */
    static JdbcStash of(Connection connection, SinkContext sink, JdbcExistingTable target, OwnValues values)
            throws SQLException {
        List<String> fixed = target.fixedColumns(connection);
        List<TargetColumn> columns = values.keyAndOwn().stream()
                .filter(name -> values.key().contains(name) || !fixed.contains(name))
                .flatMap(name ->
                        target.columns().stream().filter(column -> column.name().equals(name)))
                .toList();
        ChangePlan plan = new ChangePlan(
                values.table(),
                columns,
                IntStream.range(0, values.key().size()).boxed().toList(),
                true,
                sink.vendor().isH2() ? H2Vendor.WITH_OFFSETS : RowFormat.TEXT);
        JdbcStash stash = new JdbcStash(connection, target, values, plan);
        stash.read(sink);
        return stash;
    }

    private void read(SinkContext sink) throws SQLException {
        List<ColumnReader> readers = new ArrayList<>();
        for (TargetColumn column : plan.columns()) {
            if (column.type().kind() == Kind.UNSUPPORTED) {
                throw values.cannotBeKept("the type " + column.nativeType() + " cannot be read", "Change its type");
            }
            readers.add(sink.vendor().reader(column.type().kind(), plan.format()));
        }
        String query = "SELECT " + sink.names().list(plan.of(plan.columns()).columnNames()) + " FROM "
                + sink.names().quote(values.table())
                + values.key().stream()
                        .map(name -> sink.names().quote(name) + " IS NOT NULL")
                        .collect(joining(" AND ", " WHERE ", ""));
        Sql.query(connection, query, row -> add(row, readers));
    }

    private void add(ResultSet row, List<ColumnReader> readers) throws SQLException {
        if (batches.get(batches.size() - 1).isFull()) {
            if (batches.stream().mapToLong(Batch::length).sum() > MOST_BYTES) {
                throw values.cannotBeKept(
                        "they take more than a 16th of the heap", "Raise the heap (JAVA_OPTS=-Xmx4g)");
            }
            batches.add(new Batch());
        }
        RowEncoder out = new RowEncoder(batches.get(batches.size() - 1));
        for (int column = 0; column < readers.size(); column++) {
            readers.get(column).read(row, column + 1, out);
        }
        out.endRow();
    }

    @Override
    public void restore() throws SQLException {
        List<TargetColumn> own =
                plan.columns().subList(values.key().size(), plan.columns().size());
        try (RowEditor editor = target.editor(connection, plan)) {
            for (Batch batch : batches) {
                editor.update(own, batch);
            }
        }
    }
}
