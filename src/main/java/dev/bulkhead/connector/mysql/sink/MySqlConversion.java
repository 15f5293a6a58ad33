package dev.bulkhead.connector.mysql.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.Alterations;
import dev.bulkhead.connector.sql.dialect.Conversion;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Index;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** Gives a column another type, and works around what the server objects to, as creating the table would have. */
final class MySqlConversion {
    static final int ROW_TOO_LARGE = 1118;

    private static final Set<Integer> UNFIT_GENERATOR = Set.of(1063, 1067, 1101, 1294);
    private static final Set<Integer> UNFIT_INDEX = Set.of(1071, 1089, 1170, 3152);

    private final Alterations ddl;
    private final CatalogTable table;
    private final Conversion change;
    private final String name;
    private final Deque<String> generators;
    private final Deque<String> expendable = new ArrayDeque<>();
    private final List<Index> rebuilt = new ArrayList<>();

    /** {@code wantedDefault} is the clause that a created column would have, or empty. */
    MySqlConversion(Alterations ddl, CatalogTable table, Conversion change, String wantedDefault) {
        this.ddl = ddl;
        this.table = table;
        this.change = change;
        this.name = change.held().name();
        this.generators = new ArrayDeque<>(List.of(wantedDefault, ""));
    }

    /** The type whose values lie outside the row, for a string's that lie in it. */
    static String outOfRow(String type) {
        return type.replaceFirst("^varchar\\(\\d+\\)", "mediumtext").replaceFirst("^varbinary\\(\\d+\\)", "blob");
    }

    /** What follows {@code UPDATE}. A column that is set to itself escapes its {@code ON UPDATE}. */
    static String assigning(CatalogTable table, String column, String value) {
        return Syntax.NAMES.quote(table.path()) + " SET " + Syntax.NAMES.quote(column) + " = " + value
                + table.columns().stream()
                        .filter(other ->
                                other.onUpdate().isPresent() && !other.name().equals(column))
                        .map(other -> Syntax.NAMES.quote(other.name()))
                        .map(other -> ", " + other + " = " + other)
                        .collect(joining());
    }

    void apply(Definition held) throws SQLException {
        String type = change.to().nativeType();
        Definition column = held.typed(type
                + change.collation()
                        .filter(any -> ColumnDesigns.takesCollation(type))
                        .map(collation -> " COLLATE " + collation)
                        .orElse(""));
        if (change.loss() == Conversion.Loss.FORBIDDEN && !ddl.areForbidden()) {
            ddl.refuseIfAnyRow(Misfits.condition(change), statement(column), Conversion.CHANGES_VALUES);
        } else if (change.loss() == Conversion.Loss.ALLOWED
                && held.nullable()
                && held.formula().isEmpty()) {
            expendable.addAll(List.of(Misfits.condition(change), "TRUE"));
        }
        for (Optional<SQLException> refusal = ddl.attempt(statement(column));
                refusal.isPresent();
                refusal = ddl.attempt(statement(column))) {
            column = remedied(column, refusal.get());
        }
        rebuilt.stream()
                .filter(index -> index.unique() || !canIndex(index, type))
                .forEach(index -> ddl.leftOut(
                        (index.unique() ? "unique index " : "index ") + index.name(),
                        "it cannot hold column " + name + " as " + type));
    }

    /** Each remedy is tried once. */
    private Definition remedied(Definition column, SQLException refusal) throws SQLException {
        int code = refusal.getErrorCode();
        if (UNFIT_GENERATOR.contains(code) && !generators.isEmpty()) {
            return column.generatedBy(column.formula(), generators.remove());
        }
        if (code == ROW_TOO_LARGE && !outOfRow(column.type()).equals(column.type())) {
            return column.typed(outOfRow(column.type()));
        }
        if (UNFIT_INDEX.contains(code)
                && rebuilt.isEmpty()
                && rebuilt.addAll(table.indexes().stream()
                        .filter(index ->
                                index.columns().contains(name) && !index.name().equals(CatalogTable.PRIMARY))
                        .toList())) {
            return column;
        }
        if (Errors.concernsRow(refusal) && !expendable.isEmpty()) {
            String clear = "UPDATE IGNORE " + assigning(table, name, "NULL") + " WHERE " + expendable.remove();
            ddl.failureOf(connection -> Sql.execute(connection, clear));
            return column;
        }
        throw ddl.refusal(statement(column), refusal);
    }

    /** An index comes back on prefixes. A unique one would then refuse values that differ only later. */
    private String statement(Definition column) {
        StringJoiner clauses = new StringJoiner(", ", "ALTER TABLE " + Syntax.NAMES.quote(table.path()) + " ", "");
        clauses.add(column.modify());
        for (Index index : rebuilt) {
            String quoted = Syntax.NAMES.quote(index.name());
            clauses.add("DROP INDEX " + quoted);
            if (canIndex(index, column.type())) {
                clauses.add("ADD INDEX " + quoted + " "
                        + IndexClauses.withPrefixes(index.columns().stream()
                                .map(part -> part.equals(name)
                                        ? TargetColumn.of(name, change.to().type(), column.type())
                                        : table.column(part).orElseThrow().asTarget())
                                .toList()));
            }
        }
        return clauses.toString();
    }

    private static boolean canIndex(Index index, String type) {
        return index.sql().matches("(?s)(UNIQUE )?INDEX \\(`.*") && !type.equals("json");
    }
}
