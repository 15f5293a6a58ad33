package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.dialect.Conversion;
import dev.bulkhead.model.Kind;

/**
 * Writes the condition for the values that a column's new type would refuse or change. Even in strict mode the server rounds
 * numbers and times, and pads or trims strings.
 */
final class Misfits {
    private Misfits() {}

    static String condition(Conversion change) {
        String column = Syntax.NAMES.quote(change.held().name());
        NativeType from = NativeType.parse(change.held().nativeType());
        NativeType to = NativeType.parse(change.to().nativeType());
        String converted =
                converted(column, to, change.collation().map(Syntax::charsetOf).orElse("utf8mb4"));
        Kind kind = from.dataType().kind();
        String same;
        if (kind.isText() || kind == Kind.JSON) {
            same = Syntax.identical(converted, column);
        } else {
            same = "(" + (kind.isBytes() ? "CAST(" + converted + " AS BINARY)" : converted(converted, from, ""))
                    + " <=> " + column + ")";
        }
        return column + " IS NOT NULL AND NOT " + same;
    }

    /** The value as the type would hold it; NULL or another value if it cannot. */
    private static String converted(String value, NativeType type, String charset) {
        if (Capacities.isInteger(type)) {
            return "GREATEST(" + Capacities.least(type) + ", LEAST(" + Capacities.most(type) + ", CAST(" + value
                    + " AS DECIMAL(65, 0))))";
        }
        String text = "CONVERT(" + value + " USING " + charset + ")";
        return switch (type.name()) {
            case "decimal" ->
                cast(value, "DECIMAL(" + Math.max(1, type.length()) + ", " + Math.max(0, type.decimals()) + ")");
            case "float", "double" -> {
                String rounded = type.decimals() < 0 ? value : "ROUND(" + value + ", " + type.decimals() + ")";
                yield cast(rounded, type.name());
            }
            case "date" -> cast(value, "DATE");
            case "datetime", "timestamp" -> cast(value, "DATETIME(" + type.length() + ")");
            case "time" -> cast(value, "TIME(" + type.length() + ")");
            case "char" -> "RTRIM(LEFT(" + text + ", " + Math.max(1, type.length()) + "))";
            case "varchar" -> "LEFT(" + text + ", " + type.length() + ")";
            case "binary" -> cast(value, "BINARY(" + Math.max(1, type.length()) + ")");
            case "varbinary" -> "LEFT(" + cast(value, "BINARY") + ", " + type.length() + ")";
            case "enum" ->
                "IF(" + cast("CONVERT(" + value + " USING utf8mb4)", "BINARY") + " IN ("
                        + Syntax.literals(type.labels()) + "), " + value + ", NULL)";
            case "json" -> "IF(JSON_VALID(" + text + "), " + value + ", NULL)";
            default -> {
                String string = type.name().endsWith("text") ? text : value;
                yield type.isLob()
                        ? "IF(LENGTH(" + string + ") <= " + Capacities.bytes(type) + ", " + string + ", NULL)"
                        : value;
            }
        };
    }

    private static String cast(String value, String type) {
        return "CAST(" + value + " AS " + type + ")";
    }
}
