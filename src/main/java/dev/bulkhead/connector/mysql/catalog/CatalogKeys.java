package dev.bulkhead.connector.mysql.catalog;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.Check;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.TablePath;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Adds indexes, foreign keys and checks to the tables of a {@link Catalog}. */
final class CatalogKeys {
    private record Name(TablePath table, String name) {}

    private record Rules(String onUpdate, String onDelete) {}

    private static final Pattern RULES = Pattern.compile("(?m)^ {2}CONSTRAINT `((?:[^`]|``)++)` FOREIGN KEY .*`\\)"
            + "(?: ON DELETE ([A-Z ]+?))?(?: ON UPDATE ([A-Z ]+?))?,?$");
    private static final String NO_ACTION = "NO ACTION";

    private final Catalog catalog;
    private final boolean mariaDb;
    private final Map<Name, Rules> rules = new HashMap<>();
    private final Set<TablePath> defined = new HashSet<>();

    CatalogKeys(Catalog catalog, boolean mariaDb) {
        this.catalog = catalog;
        this.mariaDb = mariaDb;
    }

    void read() throws SQLException {
        catalog.query(
                "SELECT table_name, index_name, non_unique, index_type, column_name, sub_part, collation, "
                        + (mariaDb ? "NULL" : "expression") + " FROM information_schema.statistics"
                        + catalog.where("table_schema") + " ORDER BY seq_in_index",
                this::addIndexPart);
        catalog.query(
                "SELECT table_name, constraint_name, update_rule, delete_rule"
                        + " FROM information_schema.referential_constraints" + catalog.where("constraint_schema"),
                (table, row) -> rules.put(
                        new Name(table.path(), row.getString(2)), new Rules(row.getString(3), row.getString(4))));
        catalog.query(
                "SELECT table_name, constraint_name, column_name, referenced_table_schema, referenced_table_name,"
                        + " referenced_column_name FROM information_schema.key_column_usage"
                        + catalog.where("table_schema")
                        + " AND referenced_table_name IS NOT NULL ORDER BY ordinal_position",
                this::addForeignKeyPart);
        catalog.query(
                mariaDb
                        ? "SELECT table_name, constraint_name, check_clause, 'YES',"
                                + " /*M!100510 level = 'Column' OR */ FALSE"
                                + " FROM information_schema.check_constraints" + catalog.where("constraint_schema")
                        : "SELECT table_name, constraint_name, check_clause, enforced, FALSE"
                                + " FROM information_schema.table_constraints JOIN information_schema.check_constraints"
                                + " USING (constraint_schema, constraint_name)" + catalog.where("table_schema")
                                + " AND constraint_type = 'CHECK'",
                this::addCheck);
    }

    private void addIndexPart(CatalogTable table, ResultSet row) throws SQLException {
        String column = row.getString(5);
        if (column != null
                && table.column(column).map(CatalogColumn::isPeriodEnd).orElse(true)) {
            // Only current rows are read, and they all end at the same time.
            return;
        }
        String name = row.getString(2);
        String method = row.getString(4);
        boolean ordinary = method.equals("BTREE") || method.equals("HASH");
        boolean prefixed = ordinary && row.getInt(6) > 0;
        String formula = catalog.expression(Catalog.text(row, 8));
        String part = (column == null ? "(" + formula + ")" : Syntax.NAMES.quote(column))
                + (prefixed ? "(" + row.getInt(6) + ")" : "")
                + (Catalog.text(row, 7).equals("D") ? " DESC" : "");
        boolean unique = row.getInt(3) == 0;
        Optional<Index> begun = take(table.indexes(), index -> index.name().equals(name));
        String head = begun.map(index -> index.sql().substring(0, index.sql().length() - 1) + ", ")
                .orElse((unique ? "UNIQUE " : ordinary ? "" : method + " ") + "INDEX (");
        // What is unique by its prefix is also unique as a whole, so any system can have that primary key.
        boolean portable = ordinary && column != null && (!prefixed || name.equals(CatalogTable.PRIMARY));
        table.indexes()
                .add(new Index(
                        name,
                        extend(begun.map(Index::columns), column == null ? table.columnsIn(formula) : List.of(column)),
                        unique,
                        portable && begun.map(Index::portable).orElse(true),
                        false,
                        head + part + ")"));
    }

    private void addForeignKeyPart(CatalogTable table, ResultSet row) throws SQLException {
        String name = row.getString(2);
        Name key = new Name(table.path(), name);
        if (mariaDb && !rules.containsKey(key) && defined.add(table.path())) {
            readRulesInDefinition(table.path());
        }
        Rules actions = rules.getOrDefault(key, new Rules(NO_ACTION, NO_ACTION));
        Optional<ForeignKey> begun =
                take(table.foreignKeys(), known -> known.name().equals(name));
        table.foreignKeys()
                .add(new ForeignKey(
                        name,
                        extend(begun.map(ForeignKey::columns), List.of(row.getString(3))),
                        new TablePath(row.getString(4), row.getString(5)),
                        extend(begun.map(ForeignKey::parentColumns), List.of(row.getString(6))),
                        false,
                        actions.onUpdate(),
                        actions.onDelete(),
                        ""));
    }

    /** MariaDB's catalog hides the actions of foreign keys from a user who may only read. */
    private void readRulesInDefinition(TablePath table) throws SQLException {
        RULES.matcher(catalog.definition(table))
                .results()
                .forEach(found -> rules.put(
                        new Name(table, found.group(1).replace("``", "`")),
                        new Rules(
                                Objects.requireNonNullElse(found.group(3), NO_ACTION),
                                Objects.requireNonNullElse(found.group(2), NO_ACTION))));
    }

    private void addCheck(CatalogTable table, ResultSet row) throws SQLException {
        String name = row.getString(2);
        String clause = catalog.expression(row.getString(3));
        // A column's own check keeps its name when the column is renamed.
        boolean ofColumn = row.getBoolean(5);
        Optional<CatalogColumn> json = table.columns().stream()
                .filter(column -> ofColumn || column.name().equalsIgnoreCase(name))
                .filter(column -> mariaDb && column.type().equals("longtext"))
                .filter(column -> clause.equals("json_valid(" + Syntax.NAMES.quote(column.name()) + ")"))
                .findFirst();
        if (json.isPresent()) {
            // This is all that MariaDB keeps of the type JSON.
            table.columns().set(table.columns().indexOf(json.get()), json.get().typed("json"));
        } else {
            String enforcement = row.getString(4).equals("YES") ? "" : " NOT ENFORCED";
            table.checks().add(new Check(name, table.columnsIn(clause), "CHECK (" + clause + ")" + enforcement));
        }
    }

    private static <T> Optional<T> take(List<T> items, Predicate<T> wanted) {
        Optional<T> found = items.stream().filter(wanted).findFirst();
        found.ifPresent(items::remove);
        return found;
    }

    private static List<String> extend(Optional<List<String>> head, List<String> tail) {
        return Stream.concat(head.orElse(List.of()).stream(), tail.stream()).toList();
    }
}
