package dev.bulkhead.connector.jdbc.source;

import dev.bulkhead.connector.jdbc.vendor.Catalog;
import dev.bulkhead.connector.jdbc.vendor.JdbcEnd;
import dev.bulkhead.connector.jdbc.vendor.Vendor;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.TableReader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A database that is read with one {@code SELECT} for each table. */
public final class JdbcSource implements Source {
    private final JdbcEnd end;
    private final Map<TablePath, String> relations = new TreeMap<>();

    public JdbcSource(JdbcEnd end) {
        this.end = end;
    }

    @Override
    public List<Listed> list() throws SQLException {
        end.pool().transact(connection -> relations.putAll(end.catalog().relations(connection)));
        relations.keySet().removeIf(path -> isInternal(path.schema()) || isInternal(path.table()));
        return relations.entrySet().stream()
                .map(relation ->
                        new Listed(relation.getKey(), !relation.getValue().equals(Catalog.TABLE)))
                .toList();
    }

    private static boolean isInternal(String name) {
        return name.toLowerCase(Locale.ROOT).startsWith("_bulkhead");
    }

    @Override
    public List<SourceTable> describe(List<Selection> selections, int readers) throws SQLException {
        try (ConnectionPool.Lease lease = end.pool().take()) {
            Vendor.Schemas schemas = end.vendor().schemas(lease.connection(), end.catalog());
            return selections.stream()
                    .<SourceTable>map(selection -> new Table(end, schemas, selection))
                    .toList();
        }
    }

    @Override
    public List<String> leftBehind(List<TablePath> tables) throws SQLException {
        Set<TablePath> copied = Set.copyOf(tables);
        Set<String> schemas = tables.stream().map(TablePath::schema).collect(Collectors.toSet());
        List<String> left = new ArrayList<>();
        relations.forEach((path, kind) -> {
            if (!kind.equals(Catalog.TABLE) && schemas.contains(path.schema()) && !copied.contains(path)) {
                left.add(kind + " " + path);
            }
        });
        end.pool().transact(connection -> left.addAll(end.vendor().leftBehind(connection, tables)));
        return left;
    }

    @Override
    public Server server() {
        return end.server();
    }

    @Override
    public void ping() throws SQLException {
        end.pool().ping();
    }

    @Override
    public void close() {
        end.pool().close();
    }

    private record Table(JdbcEnd end, Vendor.Schemas schemas, Selection selection) implements SourceTable {
        @Override
        public long estimatedRows() {
            return schemas.estimatedRows(selection.path());
        }

        @Override
        public TableReader open() throws SQLException {
            ConnectionPool.Lease lease = end.pool().take();
            try {
                return new JdbcReader(end, lease, schemas, selection);
            } catch (SQLException | RuntimeException failure) {
                lease.close();
                throw failure;
            }
        }
    }
}
