package dev.bulkhead.connector.mysql.catalog;

import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.TablePath;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Describes tables with a few queries for each database. None of them waits for {@code LOCK TABLES}. */
public final class Catalog {
    /** Reads a row that belongs to a wanted table. */
    interface Handler {
        void accept(CatalogTable table, ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final ServerFacts facts;
    private final String schema;
    private final String names;
    private final Map<String, CatalogTable> tables = new HashMap<>();

    private Catalog(Connection connection, ServerFacts facts, String schema, List<String> names) {
        this.connection = connection;
        this.facts = facts;
        this.schema = schema;
        this.names = names.size() == 1 ? "= " + Syntax.literals(names) : "IN (" + Syntax.literals(names) + ")";
    }

    /** Those of the tables that exist and that the user may see, under the paths that were asked for. */
    public static Map<TablePath, CatalogTable> read(
            Connection connection, ServerFacts facts, Collection<TablePath> paths) throws SQLException {
        Map<String, List<String>> bySchema = paths.stream()
                .distinct()
                .collect(Collectors.groupingBy(
                        TablePath::schema, Collectors.mapping(TablePath::table, Collectors.toList())));
        Map<TablePath, CatalogTable> stored = new HashMap<>();
        for (Map.Entry<String, List<String>> group : bySchema.entrySet()) {
            // The catalog's own comparisons may ignore case, so its answers are matched again here.
            new Catalog(connection, facts, group.getKey(), group.getValue())
                    .readAll()
                    .forEach(table -> stored.put(facts.fold(table.path()), table));
        }
        Map<TablePath, CatalogTable> found = new HashMap<>();
        for (TablePath path : paths) {
            Optional.ofNullable(stored.get(facts.fold(path))).ifPresent(table -> found.put(path, table));
        }
        return found;
    }

    public static Optional<CatalogTable> read(Connection connection, ServerFacts facts, TablePath path)
            throws SQLException {
        return Optional.ofNullable(read(connection, facts, List.of(path)).get(path));
    }

    private Collection<CatalogTable> readAll() throws SQLException {
        Sql.query(
                connection,
                "SELECT table_schema, table_name, table_type, engine, create_time, table_rows, data_length,"
                        + " auto_increment, create_options, table_collation FROM information_schema.tables"
                        + where("table_schema"),
                this::addTable);
        if (!tables.isEmpty()) {
            query(
                    "SELECT table_name, column_name, column_type, is_nullable, collation_name, column_default, extra,"
                            + " generation_expression FROM information_schema.columns" + where("table_schema")
                            + " ORDER BY ordinal_position",
                    this::addColumn);
            new CatalogKeys(this, facts.mariaDb()).read();
        }
        return tables.values();
    }

    /** The clause that picks the wanted tables from a view of the catalog. */
    String where(String schemaColumn) {
        return " WHERE " + schemaColumn + " = " + Syntax.literal(schema) + " AND table_name " + names;
    }

    /** Runs a query whose first column is a table's name. */
    void query(String sql, Handler handler) throws SQLException {
        Sql.query(connection, sql, row -> {
            CatalogTable table = tables.get(row.getString(1));
            if (table != null) {
                handler.accept(table, row);
            }
        });
    }

    /** A MariaDB table's {@code CREATE TABLE}. Empty if the table is gone, or the user may read only some of its columns. */
    String definition(TablePath table) throws SQLException {
        StringBuilder definition = new StringBuilder();
        try {
            Sql.query(
                    connection,
                    "SET STATEMENT sql_quote_show_create = 1 FOR SHOW CREATE TABLE " + Syntax.NAMES.quote(table),
                    row -> definition.append(row.getString(2)));
        } catch (SQLException refused) {
            if (!Errors.isPermanent(refused)) {
                throw refused;
            }
        }
        return definition.toString();
    }

    String expression(String stored) {
        return facts.mariaDb() ? stored : StoredExpression.toSql(stored);
    }

    public static String text(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNullElse(row.getString(column), "");
    }

    private void addTable(ResultSet row) throws SQLException {
        BigInteger nextId = new BigInteger("0" + text(row, 8));
        boolean counted = nextId.compareTo(BigInteger.ONE) > 0 && nextId.bitLength() < Long.SIZE;
        CatalogTable.Storage storage = new CatalogTable.Storage(
                text(row, 3),
                text(row, 4),
                text(row, 10),
                text(row, 5),
                row.getLong(6),
                row.getLong(7),
                counted ? OptionalLong.of(nextId.longValue() - 1) : OptionalLong.empty(),
                text(row, 9).contains("partitioned"));
        tables.put(text(row, 2), new CatalogTable(new TablePath(text(row, 1), text(row, 2)), storage));
    }

    private void addColumn(CatalogTable table, ResultSet row) throws SQLException {
        String type = text(row, 3);
        String extra = text(row, 7).toLowerCase(Locale.ROOT);
        table.columns()
                .add(new CatalogColumn(
                        text(row, 2),
                        type,
                        text(row, 4).equals("YES"),
                        row.getString(5),
                        defaultSql(row.getString(6), type, extra),
                        extra,
                        expression(text(row, 8))));
    }

    /** MariaDB gives a default as SQL; MySQL gives a constant as bare text. */
    private @Nullable String defaultSql(@Nullable String stored, String type, String extra) {
        if (stored == null || facts.mariaDb()) {
            return "NULL".equals(stored) ? null : stored;
        }
        if (extra.contains("default_generated")) {
            return expression(stored);
        }
        Kind kind = NativeType.parse(type).dataType().kind();
        boolean bare = kind.isNumber() || kind.isBits() || (kind.isBytes() && stored.matches("0x\\p{XDigit}+"));
        return bare ? stored : Syntax.literal(stored);
    }
}
