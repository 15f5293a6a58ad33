package dev.bulkhead.connector.mysql.catalog;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.RowHash;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import java.util.List;

/** Hashes rows with SHA-256, since MySQL 9.6 has no MD5. */
public record MySqlRowHash(boolean mariaDb) implements RowHash {

    /** Longer values are hashed by themselves: a string beyond {@code max_allowed_packet} turns into NULL. */
    private static final int LONGEST_SPELLED = 64;

    @Override
    public String product() {
        return mariaDb ? "mariadb" : Syntax.DIALECT;
    }

    /** Should a row have no hash after all, it must not pass for equal. */
    @Override
    public String of(List<Column> columns, int seed) {
        String values = columns.stream()
                .map(column -> spell(Syntax.NAMES.quote(column.name()), column.type(), column.nativeType()))
                .collect(joining(", ',', "));
        return "CAST(COALESCE(CONV(LEFT(SHA2(CONCAT('" + seed + ":', " + values
                + "), 256), 16), 16, 10), FLOOR(RAND() * 1e15)) AS UNSIGNED)";
    }

    /** SQL for a text without a comma that no other value of the type has, whatever the column's collation. */
    public static String spell(String value, DataType type, String nativeType) {
        Kind kind = type.kind();
        String spelled;
        if (kind.isText() || kind.isBytes() || kind == Kind.JSON || kind == Kind.OTHER) {
            String bytes = kind.isBytes() ? value : "CONVERT(" + value + " USING utf8mb4)";
            spelled = type.size() > 0 && type.size() <= LONGEST_SPELLED
                    ? "HEX(" + bytes + ")"
                    : "SHA2(" + bytes + ", 256)";
        } else if (kind == Kind.BIT) {
            spelled = "HEX(" + value + ")";
        } else {
            // The server prints only six digits of a float, and all of a double.
            spelled = "CAST(" + value + (NativeType.parse(nativeType).is("float") ? " * 1e0" : "") + " AS CHAR)";
        }
        // IS NULL may also hold for a zero date.
        return "IF(" + value + " <=> NULL, '-', " + spelled + ")";
    }
}
