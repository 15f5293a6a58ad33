package dev.bulkhead.connector.mysql.catalog;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.OptionalLong;

/** Describes a query's result as if it were a view. */
public final class QueryColumns {
    private static final int LONGEST_VARCHAR = 16_383;

    private QueryColumns() {}

    /** The query as something to select from. Line breaks keep a closing comment from swallowing the bracket. */
    public static String derived(String query) {
        return "(\n" + query.strip().replaceFirst(";+$", "") + "\n) AS _bulkhead_query";
    }

    public static CatalogTable describe(Connection connection, TablePath path, String query) throws SQLException {
        CatalogTable table =
                new CatalogTable(path, new CatalogTable.Storage("VIEW", "", "", "", 0, 0, OptionalLong.empty(), false));
        try (Statement statement = Sql.plain(connection);
                ResultSet none = statement.executeQuery("SELECT * FROM " + derived(query) + " LIMIT 0")) {
            ResultSetMetaData result = none.getMetaData();
            for (int at = 1; at <= result.getColumnCount(); at++) {
                table.columns()
                        .add(new CatalogColumn(result.getColumnLabel(at), type(result, at), true, null, null, "", ""));
            }
        }
        return table;
    }

    private static String type(ResultSetMetaData result, int at) throws SQLException {
        String spelled = result.getColumnTypeName(at).toLowerCase(Locale.ROOT);
        String name = NativeType.parse(spelled).name();
        int size = result.getPrecision(at);
        boolean sized = size > 0 && size <= LONGEST_VARCHAR;
        return switch (name) {
            case "decimal" -> {
                int scale = Math.min(result.getScale(at), 30);
                yield "decimal(" + Math.min(Math.max(size, Math.max(1, scale)), 65) + "," + scale + ")";
            }
            case "char", "varchar", "enum", "set", "null" -> sized ? "varchar(" + size + ")" : "longtext";
            case "binary", "varbinary" -> sized ? "varbinary(" + size + ")" : "longblob";
            case "tinytext", "text", "mediumtext" -> "longtext";
            case "tinyblob", "blob", "mediumblob" -> "longblob";
            case "time", "datetime", "timestamp" -> name + "(" + Math.min(result.getScale(at), 6) + ")";
            case "bit" -> "bit(" + size + ")";
            case "tinyint" -> size == 1 && spelled.equals(name) ? "tinyint(1)" : spelled;
            default -> spelled;
        };
    }
}
