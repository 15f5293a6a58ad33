package dev.bulkhead.connector.mysql.log;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.bulkhead.connector.mysql.catalog.CatalogColumn;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.mysql.log.ddl.Words;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.model.Kind;
import dev.bulkhead.plugin.TableChangedException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's {@code where}, which the server judges for rows that are no longer, or not only, in the table. */
final class Condition {

    enum Verdict {
        MET,
        UNMET,
        UNSURE
    }

    private static final Set<String> COMPARING =
            Set.of("=", "<", ">", "!", "(", "NOT", "IN", "BETWEEN", "LIKE", "REGEXP");

    private final String sql;

    private final Words words;
    private final List<CatalogColumn> columns;
    private final List<NativeType> types;
    private final int[] places;

    Condition(String where, CatalogTable table, ServerFacts facts) {
        String mode = facts.variable("sql_mode");
        this.sql = "(\n" + where + "\n)";

        this.words = Words.of(
                where, new Words.Quoting(mode.contains("ANSI_QUOTES"), !mode.contains("NO_BACKSLASH_ESCAPES")));
        this.columns = table.columns().stream()
                .filter(column -> uses(column).findAny().isPresent())
                .toList();
        this.types =
                columns.stream().map(column -> NativeType.parse(column.type())).toList();
        this.places = columns.stream().mapToInt(table.columns()::indexOf).toArray();
    }

    private IntStream uses(CatalogColumn column) {
        return IntStream.range(0, words.size())
                .filter(at -> words.at(at).isName() && words.at(at).text().equalsIgnoreCase(column.name()));
    }

    /** Of the columns that it may read, in the catalog. */
    IntStream places() {
        return IntStream.of(places);
    }

    /** What in it would not mean the same for a value outside the table. */
    Optional<String> obstacle() {
        return columns.stream()
                .filter(column -> uses(column).anyMatch(at -> !isPortable(column, at)))
                .findFirst()
                .map(column -> "its use of column " + column.name());
    }

    private boolean isPortable(CatalogColumn column, int at) {
        NativeType type = NativeType.parse(column.type());
        boolean withDatabase =
                words.at(at - 1).key().equals(".") && words.at(at - 3).key().equals(".");
        boolean askedForNull = words.at(at + 1).key().equals("IS");
        if (withDatabase) {
            return false;
        }
        return switch (type.dataType().kind()) {
            case REAL, DOUBLE -> type.decimals() < 0;
            // Where there can be no NULL, the server takes a zero date for one.
            case DATE, TIMESTAMP -> column.nullable() || !askedForNull;
            case VARBINARY -> askedForNull || type.name().matches("varbinary|.*blob");
            default -> type.labels().isEmpty() || askedForNull || isUsedAsText(at);
        };
    }

    /** An enum or set is a number unless it is compared with text. */
    private boolean isUsedAsText(int place) {
        int at = place + 1;
        while (COMPARING.contains(words.at(at).key())) {
            at++;
        }
        while (words.at(at).sort() == Words.Sort.STRING
                && words.at(at + 1).key().equals(",")) {
            at += 2;
        }
        return words.at(at).sort() == Words.Sort.STRING
                || words.at(place - 4).key().equals("FIND_IN_SET");
    }

    /** Leaves out the rows that cannot be judged for sure. */
    Map<LoggedRow, Verdict> judge(List<LoggedRow> rows, RowQueries queries) throws SQLException, TableChangedException {
        List<LoggedRow> known = obstacle().isPresent()
                ? List.of()
                : rows.stream().filter(this::canBeSent).toList();
        List<byte @Nullable []> answers = queries.evaluate(
                "IF(" + sql + ", 'met', NULL)",
                columns.stream().map(CatalogColumn::name).toList(),
                columns.stream()
                        .filter(column -> column.collation() != null)
                        .map(CatalogColumn::name)
                        .collect(toSet()),
                known.stream().map(this::literals).toList());
        Map<LoggedRow, Verdict> verdicts = new HashMap<>();
        for (int at = 0; at < known.size(); at++) {
            verdicts.put(known.get(at), answers.get(at) == null ? Verdict.UNMET : Verdict.MET);
        }
        return verdicts;
    }

    private boolean canBeSent(LoggedRow row) {
        return places().allMatch(row::knows)
                && places().mapToObj(row::value)
                                .mapToLong(value -> value == null ? 0 : value.length)
                                .sum()
                        <= RowQueries.MOST_BYTES;
    }

    private String literals(LoggedRow row) {
        return IntStream.range(0, places.length)
                .mapToObj(at -> literal(columns.get(at).collation(), types.get(at), row.value(places[at])))
                .collect(joining(", "));
    }

    /** Has the column's type. */
    private static String literal(@Nullable String collation, NativeType type, byte @Nullable [] value) {
        Kind kind = type.dataType().kind();
        String bytes = value == null ? "NULL" : "x'" + HexFormat.of().formatHex(value) + "'";
        String text = value == null ? "NULL" : "_utf8mb4 " + bytes;
        if (kind.isBytes()) {
            return "CAST(" + bytes + " AS BINARY)";
        }
        if (collation != null) {
            return text;
        }
        String target =
                switch (type.name()) {
                    case "decimal" -> "DECIMAL(" + type.length() + ", " + Math.max(0, type.decimals()) + ")";
                    case "float", "double" -> "DOUBLE";
                    case "datetime", "timestamp" -> "DATETIME(" + type.length() + ")";
                    case "time" -> "TIME(" + type.length() + ")";
                    case "bit", "year" -> "UNSIGNED";
                    default -> !kind.isNumber() ? type.name() : type.unsigned() ? "UNSIGNED" : "SIGNED";
                };
        return "CAST(" + text + " AS " + target + ")";
    }
}
