package dev.bulkhead.connector.mysql.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.model.RowFormat;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** MySQL's names and literals, as a session without {@code NO_BACKSLASH_ESCAPES} reads them. */
public final class Syntax {
    public static final Identifiers NAMES = new Identifiers("`", 64, Identifiers.Unit.CHARACTERS);

    /** How the names of Bulkhead's own tables start. */
    public static final String INTERNAL = "_bulkhead";

    /** The dialect of the tables that a MySQL source describes. */
    public static final String DIALECT = "mysql";

    /** {@link RowFormat#TEXT}, except that zero dates, impossible dates and the enum error value stay as they are. */
    public static final RowFormat OWN_FORMAT = new RowFormat(DIALECT, false);

    private Syntax() {}

    public static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
    }

    /** Means the same in every {@code sql_mode}. */
    public static String hexLiteral(String text) {
        return "_utf8mb4 x'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
    }

    public static String charsetOf(String collation) {
        return collation.replaceFirst("_.*", "");
    }

    public static String literals(Collection<String> texts) {
        return texts.stream().map(Syntax::literal).collect(joining(", "));
    }

    /** Adds the text of the literal that opens at {@code start}, and returns where it has ended. */
    public static int readLiteral(String sql, int start, StringBuilder text) {
        int at = start + 1;
        while (at < sql.length()) {
            char letter = sql.charAt(at++);
            if (letter == '\\' && at < sql.length()) {
                text.append(unescape(sql.charAt(at++)));
            } else if (letter != '\'') {
                text.append(letter);
            } else if (sql.startsWith("'", at)) {
                text.append(sql.charAt(at++));
            } else {
                break;
            }
        }
        return at;
    }

    public static char unescape(char letter) {
        return switch (letter) {
            case '0' -> '\0';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'b' -> '\b';
            case 'Z' -> 0x1a;
            default -> letter;
        };
    }

    /** The condition that two aliases agree on some columns, which are paired in order. */
    public static String join(String left, List<String> leftColumns, String right, List<String> rightColumns) {
        return IntStream.range(0, leftColumns.size())
                .mapToObj(at -> left + "." + NAMES.quote(leftColumns.get(at)) + " = " + right + "."
                        + NAMES.quote(rightColumns.get(at)))
                .collect(joining(" AND "));
    }

    /** The condition that two texts are the same to the letter, or both NULL. */
    public static String identical(String left, String right) {
        return "(CAST(CONVERT(" + left + " USING utf8mb4) AS BINARY) <=> CAST(CONVERT(" + right
                + " USING utf8mb4) AS BINARY))";
    }
}
