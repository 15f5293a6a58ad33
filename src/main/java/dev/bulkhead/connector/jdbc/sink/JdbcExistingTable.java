package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.jdbc.vendor.Errors;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.ExistingTable;
import dev.bulkhead.connector.sql.dialect.OwnValues;
import dev.bulkhead.connector.sql.dialect.RowEditor;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A target that is already there. */
final class JdbcExistingTable implements ExistingTable {
    private final SinkContext sink;
    private final Identifiers names;
    private final TablePath path;
    private final List<Column> columns;
    private final List<String> key;
    private final List<Index> indexes;
    private final boolean transactional;
    private @Nullable List<String> fixed;

    JdbcExistingTable(SinkContext sink, Connection connection, TablePath path) throws SQLException {
        this.sink = sink;
        this.names = sink.names();
        this.path = path;
        this.columns = sink.columns(connection, path);
        this.key =
                sink.catalog().primaryKey(connection, path).map(Index::columns).orElse(List.of());
        this.indexes = new ArrayList<>(
                sink.isFollowed()
                        ? sink.catalog()
                                .indexes(
                                        connection,
                                        path,
                                        key,
                                        columns.stream().map(Column::name).toList())
                        : List.of());
        if (!key.isEmpty()) {
            indexes.add(Index.plain("", key, true));
        }
        this.transactional = connection.getMetaData().supportsTransactions();
    }

    @Override
    public List<TargetColumn> columns() {
        // No column is marked case-blind: the writer compares every text key that it finds.
        return columns.stream()
                .map(column -> new TargetColumn(
                        column.name(),
                        column.type(),
                        column.nativeType(),
                        column.generator() instanceof Generator.Computed,
                        column.nullability() == Column.Nullability.NOT_NULL && column.generator() == null,
                        false))
                .toList();
    }

    @Override
    public List<String> primaryKey() {
        return key;
    }

    @Override
    public boolean rollsBack() {
        return transactional;
    }

    @Override
    public boolean acceptsChunks() {
        return sink.vendor().isH2();
    }

    @Override
    public void check(Connection connection, boolean deletes) throws SQLException {
        sink.lifted().requireHarmless(path);
        sink.vendor().requireUnlocked(connection, names.quote(path));
    }

    @Override
    public void unlink(Connection connection) throws SQLException {
        check(connection, false);
        sink.lifted().lift(connection, path);
        sink.shared().pin(connection, path);
    }

    @Override
    public void clear(Connection connection) throws SQLException {
        Sql.execute(connection, "DELETE FROM " + names.quote(path));
    }

    @Override
    public OwnValues.Stash clearKeeping(Connection connection, OwnValues values) throws SQLException {
        OwnValues.Stash stash = JdbcStash.of(connection, sink, this, values);
        clear(connection);
        return stash;
    }

    @Override
    public void createStaging(Connection connection, TablePath staging, List<String> kept) throws SQLException {
        sink.ddl()
                .run(
                        connection,
                        "CREATE TABLE " + names.quote(staging) + " AS (SELECT " + names.list(kept) + " FROM "
                                + names.quote(path) + ") WITH NO DATA");
    }

    @Override
    public void moveIn(Connection connection, TablePath staging, List<String> kept) throws SQLException {
        try (PreparedStatement insert = Inserts.prepare(
                connection,
                sink.vendor().isH2(),
                "INSERT INTO " + names.quote(path) + " (" + names.list(kept) + ")",
                "SELECT " + names.list(kept) + " FROM " + names.quote(staging))) {
            insert.executeUpdate();
        }
    }

    @Override
    public void catchUp(Connection connection) throws SQLException {
        advanceCounters(connection, Map.of());
    }

    @Override
    public void settle(Connection connection) throws SQLException {
        catchUp(connection);
        if (sink.vendor().isH2()) {
            sink.ddl().run(connection, "ANALYZE TABLE " + names.quote(path));
        }
    }

    /** Only H2 is known to say quickly which keys there are. */
    @Override
    public void beginChanges(Connection connection) throws SQLException {
        if (sink.vendor().isH2()) {
            sink.lifted().lookForNew(connection, path);
        }
        unlink(connection);
    }

    @Override
    public boolean hasIndexOn(List<String> wanted) {
        return indexes.stream()
                .anyMatch(index ->
                        index.portable() && wanted.contains(index.columns().get(0)));
    }

    @Override
    public boolean isUniqueOn(List<String> wanted) {
        return indexes.stream()
                .anyMatch(index -> index.portable() && index.unique() && wanted.containsAll(index.columns()));
    }

    @Override
    public RowEditor editor(Connection connection, ChangePlan plan) throws SQLException {
        return new JdbcEditor(connection, sink, plan, this);
    }

    /** The identity columns that no update may set. JDBC does not tell them from the others, so the database is asked. */
    synchronized List<String> fixedColumns(Connection connection) throws SQLException {
        if (fixed == null) {
            List<String> found = new ArrayList<>();
            for (Column column : columns) {
                if (column.generator() instanceof Generator.Counter counter
                        && (sink.vendor().isH2()
                                ? counter.style() == Generator.Counter.Style.IDENTITY_ALWAYS
                                : !canSet(connection, column.name()))) {
                    found.add(column.name());
                }
            }
            fixed = found;
        }
        return fixed;
    }

    private boolean canSet(Connection connection, String column) throws SQLException {
        try (PreparedStatement unused =
                connection.prepareStatement("UPDATE " + names.quote(path) + " SET " + names.quote(column) + " = ?")) {
            return true;
        } catch (SQLException refused) {
            if (Errors.mayPass(refused)) {
                throw refused;
            }
            return false;
        }
    }

    @Override
    public void advanceCounters(Connection connection, Map<String, Long> handedOut) throws SQLException {
        new Counters(sink).advance(connection, path, handedOut);
    }
}
