package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what rests on a column that is about to go. */
final class Dependents {
    private Dependents() {}

    /** The clauses that drop them. The server would keep an index without the column, even a unique one. */
    static List<String> clauses(CatalogTable table, String column) {
        List<String> clauses = new ArrayList<>();
        table.foreignKeys().stream()
                .filter(key -> key.columns().contains(column))
                .forEach(key -> clauses.add("DROP FOREIGN KEY " + Syntax.NAMES.quote(key.name())));
        table.indexes().stream()
                .filter(index -> index.columns().contains(column))
                .forEach(index -> clauses.add("DROP INDEX " + Syntax.NAMES.quote(index.name())));
        table.checks().stream()
                .filter(check ->
                        check.columns().contains(column) && check.columns().size() > 1)
                .forEach(check -> clauses.add("DROP CONSTRAINT " + Syntax.NAMES.quote(check.name())));
        return clauses;
    }

    /** The views that read it, of those whose definitions this user may see. The server would let them break. */
    static List<String> views(Connection connection, TablePath table, String column) throws SQLException {
        String name = Syntax.NAMES.quote(table);
        Pattern alias = Pattern.compile(Pattern.quote(name) + " (`(?:[^`]|``)++`)");
        List<String> views = new ArrayList<>();
        Sql.query(
                connection,
                "SELECT table_schema, table_name, view_definition FROM information_schema.views WHERE INSTR(view_definition, "
                        + Syntax.literal(name) + ")",
                row -> {
                    String sql = row.getString(3);
                    if (Stream.concat(
                                    Stream.of(name),
                                    alias.matcher(sql).results().map(found -> found.group(1)))
                            .anyMatch(owner -> sql.contains(owner + "." + Syntax.NAMES.quote(column)))) {
                        views.add(new TablePath(row.getString(1), row.getString(2)).toString());
                    }
                });
        return views;
    }
}
