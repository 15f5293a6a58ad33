package dev.bulkhead.connector.mysql.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Generator;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A target's column in the parts that {@code MODIFY} has to restate, since it drops whatever it does not mention.
 *
 * @param type with its collation
 * @param formula the clause of a generated column, or empty
 * @param generator its clauses {@code DEFAULT}, {@code ON UPDATE} or {@code AUTO_INCREMENT}, or empty
 * @param rest its visibility, comment and the like
 */
record Definition(String name, String type, String formula, boolean nullable, String generator, String rest) {
    static final String COUNTS = "AUTO_INCREMENT";

    static Definition read(Connection connection, CatalogTable table, Column held, boolean mariaDb)
            throws SQLException {
        CatalogColumn column = table.column(held.name()).orElseThrow();
        String type = column.type()
                + (column.collation() == null || column.type().equals("json") ? "" : " COLLATE " + column.collation());
        String formula = column.formula().isEmpty()
                ? ""
                : formula(column.formula(), !column.extra().contains("virtual"));
        StringBuilder rest = new StringBuilder(column.isInvisible() ? " INVISIBLE" : "");
        Sql.query(
                connection,
                "SELECT column_comment, " + (mariaDb ? "NULL" : "srs_id")
                        + " FROM information_schema.columns WHERE table_schema = "
                        + Syntax.literal(table.path().schema()) + " AND table_name = "
                        + Syntax.literal(table.path().table()) + " AND column_name = " + Syntax.literal(held.name()),
                row -> rest.append(row.getString(1).isEmpty() ? "" : " COMMENT " + Syntax.literal(row.getString(1)))
                        .append(row.getString(2) == null ? "" : " SRID " + row.getString(2)));
        table.checks().stream()
                .filter(check -> mariaDb && check.name().equals(held.name()))
                .forEach(check -> rest.append(' ').append(check.sql()));
        return new Definition(
                held.name(), type, formula, column.nullable(), generator(connection, table, held), rest.toString());
    }

    static String formula(String sql, boolean stored) {
        return "GENERATED ALWAYS AS (" + sql + (stored ? ") STORED" : ") VIRTUAL");
    }

    /** The catalog garbles some bytes and characters of a constant, so its value is asked for where a row allows that. */
    private static String generator(Connection connection, CatalogTable table, Column held) throws SQLException {
        Generator generator = held.generator();
        if (generator instanceof Generator.Counter) {
            return COUNTS;
        } else if (generator instanceof Generator.Now now) {
            return now.sql();
        } else if (generator instanceof Generator.Expression expression) {
            return expression.sql();
        }
        if (!(generator instanceof Generator.Constant constant)) {
            return "";
        }
        boolean bytes = held.type().kind().isBytes();
        if ((!bytes && !constant.sql().contains("?")) || constant.sql().startsWith("DEFAULT (")) {
            return constant.sql();
        }
        String value = "DEFAULT(" + Syntax.NAMES.quote(held.name()) + ")";
        return Sql.strings(
                        connection,
                        "SELECT HEX(" + (bytes ? value : "CONVERT(" + value + " USING utf8mb4)") + ") FROM "
                                + Syntax.NAMES.quote(table.path()) + " LIMIT 1")
                .stream()
                .map(hex -> "DEFAULT " + (bytes ? "" : "_utf8mb4 ") + "x'" + hex + "'")
                .findFirst()
                .orElse(constant.sql());
    }

    Definition typed(String newType) {
        return new Definition(name, newType, formula, nullable, generator, rest);
    }

    /** In a column that allows NULL, a counter would replace it. */
    Definition allowingNull(boolean allows) {
        return new Definition(name, type, formula, allows, allows && generator.equals(COUNTS) ? "" : generator, rest);
    }

    /** Without the check that {@link #read} has put last; nothing if it has none. */
    Optional<Definition> unchecked() {
        Matcher check = Pattern.compile(
                        "(?s)((?: INVISIBLE)?(?: COMMENT '(?:[^'\\\\]|''|\\\\.)*+')?) (?!SRID|COMMENT|INVISIBLE).+")
                .matcher(rest);
        return check.matches()
                ? Optional.of(new Definition(name, type, formula, nullable, generator, check.group(1)))
                : Optional.empty();
    }

    Definition generatedBy(String newFormula, String newGenerator) {
        return new Definition(name, type, newFormula, nullable, newGenerator, rest);
    }

    String modify() {
        return Stream.of(
                                "MODIFY COLUMN",
                                Syntax.NAMES.quote(name),
                                type,
                                formula,
                                nullable ? formula.isEmpty() ? "NULL" : "" : "NOT NULL",
                                generator)
                        .filter(part -> !part.isEmpty())
                        .collect(joining(" "))
                + rest;
    }
}
