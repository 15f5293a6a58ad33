package dev.bulkhead.connector.jdbc;

import dev.bulkhead.connector.sql.ExistingTable;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.TargetColumn;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** A target that is already there. */
final class JdbcTable implements ExistingTable {
    private final SinkContext sink;
    private final Identifiers names;
    private final TablePath path;
    private final List<Column> columns;
    private final List<String> key;
    private final boolean transactional;

    JdbcTable(SinkContext sink, Connection connection, TablePath path) throws SQLException {
        this.sink = sink;
        this.names = sink.names();
        this.path = path;
        this.columns = sink.columns(connection, path);
        this.key =
                sink.catalog().primaryKey(connection, path).map(Index::columns).orElse(List.of());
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
    }

    @Override
    public void clear(Connection connection) throws SQLException {
        Sql.execute(connection, "DELETE FROM " + names.quote(path));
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
        new Counters(sink).advance(connection, path, Map.of());
    }

    @Override
    public void settle(Connection connection) throws SQLException {
        catchUp(connection);
        if (sink.vendor().isH2()) {
            sink.ddl().run(connection, "ANALYZE TABLE " + names.quote(path));
        }
    }
}
