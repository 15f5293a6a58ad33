package dev.bulkhead.connector.mysql.catalog;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A column type as the catalog spells it, taken apart.
 *
 * @param length the first number in brackets, or 0
 * @param decimals the second number in brackets, or -1
 * @param labels of an enum or set
 */
public record NativeType(
        String name, int length, int decimals, List<String> labels, boolean unsigned, boolean zerofill) {
    private static final Pattern HEAD = Pattern.compile("(\\w*)(?:\\((\\d{1,9})(?:, ?(\\d{1,9}))?\\))?");

    public static NativeType parse(String spelling) {
        Matcher head = HEAD.matcher(spelling);
        if (!head.lookingAt()) {
            throw new IllegalStateException("the pattern matches any text");
        }
        List<String> labels = new ArrayList<>();
        int at = head.end();
        while (spelling.startsWith("('", at) || spelling.startsWith(",'", at)) {
            StringBuilder label = new StringBuilder();
            at = Syntax.readLiteral(spelling, at + 1, label);
            labels.add(label.toString());
        }
        String tail = spelling.substring(at).toLowerCase(Locale.ROOT);
        return new NativeType(
                head.group(1).toLowerCase(Locale.ROOT),
                head.group(2) == null ? 0 : Integer.parseInt(head.group(2)),
                head.group(3) == null ? -1 : Integer.parseInt(head.group(3)),
                List.copyOf(labels),
                tail.contains("unsigned"),
                tail.contains("zerofill"));
    }

    public boolean is(String other) {
        return name.equals(other);
    }

    /** Whether its values lie outside the row: such a column takes only a prefix in an index. */
    public boolean isLob() {
        return name.endsWith("text") || name.endsWith("blob") || is("json");
    }

    public DataType dataType() {
        return switch (name) {
            case "tinyint", "year" -> DataType.of(Kind.SMALLINT);
            case "smallint" -> DataType.of(unsigned ? Kind.INTEGER : Kind.SMALLINT);
            case "mediumint" -> DataType.of(Kind.INTEGER);
            case "int", "integer" -> DataType.of(unsigned ? Kind.BIGINT : Kind.INTEGER);
            case "bigint" -> unsigned ? DataType.sized(Kind.DECIMAL, 20) : DataType.of(Kind.BIGINT);
            case "decimal" -> new DataType(Kind.DECIMAL, length, Math.max(0, decimals));
            case "float" -> DataType.of(Kind.REAL);
            case "double" -> DataType.of(Kind.DOUBLE);
            case "bit" -> DataType.sized(Kind.BIT, Math.max(1, length));
            case "char" -> DataType.sized(Kind.CHAR, Math.max(1, length));
            case "varchar" -> DataType.sized(Kind.VARCHAR, Math.max(1, length));
            case "tinytext", "text", "mediumtext", "longtext" -> DataType.of(Kind.VARCHAR);
            case "enum" -> DataType.sized(Kind.VARCHAR, labelLengths().reduce(1, Math::max));
            case "set" ->
                DataType.sized(Kind.VARCHAR, Math.max(1, labelLengths().sum() + labels.size() - 1));
            case "binary" -> DataType.sized(length == 0 ? Kind.VARBINARY : Kind.BINARY, length);
            case "varbinary" -> DataType.sized(Kind.VARBINARY, length);
            case "tinyblob", "blob", "mediumblob", "longblob", "vector" -> DataType.of(Kind.VARBINARY);
            case "geometry", "point", "linestring", "polygon", "geometrycollection", "geomcollection" ->
                DataType.of(Kind.VARBINARY);
            case "multipoint", "multilinestring", "multipolygon" -> DataType.of(Kind.VARBINARY);
            case "date" -> DataType.of(Kind.DATE);
            case "time" -> DataType.temporal(Kind.DURATION, length);
            case "datetime" -> DataType.temporal(Kind.TIMESTAMP, length);
            case "timestamp" -> DataType.temporal(Kind.INSTANT, length);
            case "json" -> DataType.of(Kind.JSON);
            case "uuid" -> DataType.of(Kind.UUID);
            default -> DataType.of(Kind.OTHER);
        };
    }

    private IntStream labelLengths() {
        return labels.stream().mapToInt(label -> label.codePointCount(0, label.length()));
    }
}
