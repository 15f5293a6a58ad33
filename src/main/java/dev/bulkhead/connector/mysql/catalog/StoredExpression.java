package dev.bulkhead.connector.mysql.catalog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.mysql.server.Syntax;
import java.util.HexFormat;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MySQL's catalog escapes an expression as if it stood in a string, and shows each of its bytes as one character. */
final class StoredExpression {
    private static final Pattern ESCAPED = Pattern.compile("\\\\(['\\\\])");
    private static final Pattern LITERAL = Pattern.compile("(_\\w+)'(?:[^'\\\\]++|\\\\.)*+'");

    private StoredExpression() {}

    static String toSql(String stored) {
        String bytes = LITERAL.matcher(ESCAPED.matcher(stored).replaceAll("$1"))
                .replaceAll(literal -> Matcher.quoteReplacement(sendable(literal)));
        String text = new String(bytes.getBytes(ISO_8859_1), UTF_8);
        return bytes.chars().allMatch(letter -> letter < 256) && text.indexOf('\uFFFD') < 0 ? text : bytes;
    }

    /** A literal in another character set would not survive being sent as UTF-8. */
    private static String sendable(MatchResult literal) {
        String introducer = literal.group(1);
        if (introducer.startsWith("_utf8") || literal.group().chars().allMatch(letter -> letter < 128)) {
            return literal.group();
        }
        StringBuilder value = new StringBuilder();
        Syntax.readLiteral(literal.group(), introducer.length(), value);
        return introducer + " x'" + HexFormat.of().formatHex(value.toString().getBytes(ISO_8859_1)) + "'";
    }
}
