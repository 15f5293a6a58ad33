package dev.bulkhead.connector.mysql.log.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.mysql.binlog.rows.StoredNumbers;
import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.mysql.catalog.ValueCodecs;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Works out the value that the server makes of a constant default, as a query would give it, but with bytes in hexadecimal.
 * There is no answer wherever the server would round, cut, convert or consult a time zone.
 */
final class Defaults {
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,65}\\.?\\d{0,38}|\\.\\d{1,38})(e[-+]?\\d{1,3})?");
    private static final Pattern DATE_TIME = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?: (.*))?");
    private static final Pattern TIME = Pattern.compile("((?:\\d\\d|[1-7]\\d\\d):[0-5]\\d:[0-5]\\d)(?:\\.(\\d{1,6}))?");

    private Defaults() {}

    /** What the rows get in a new column that has no default, and allows no NULL. A zero date differs from sink to sink. */
    static Optional<String> implicit(NativeType type) {
        Kind kind = type.dataType().kind();
        if (type.is("enum")) {
            return Optional.of(type.labels().get(0));
        }
        String zero = kind == Kind.DURATION ? "00:00:00" : "";
        return kind.isNumber() || kind.isBits()
                ? value(new Literal(Literal.Sort.NUMBER, "0"), type)
                : value(new Literal(Literal.Sort.STRING, zero), type);
    }

    static Optional<String> value(Literal literal, NativeType type) {
        Kind kind = type.dataType().kind();
        String text = literal.text();
        return switch (literal.sort()) {
            case NUMBER ->
                kind.isNumber() || kind.isBits()
                        ? number(text, type)
                        : Optional.of(text)
                                .filter(whole -> whole.matches("0|-?[1-9]\\d{0,17}") && kind.isText())
                                .filter(whole -> type.labels().isEmpty())
                                .flatMap(whole -> string(whole, type));
            case STRING -> string(text, type);
            case BITS ->
                kind.isBits() ? number(new BigInteger("0" + text, 2).toString(), type) : Optional.<String>empty();
            case HEX -> text.length() % 2 == 0 ? bytes(text, type) : Optional.empty();
            case NULL, NOW, EXPRESSION -> Optional.empty();
        };
    }

    private static Optional<String> string(String text, NativeType type) {
        return switch (type.dataType().kind()) {
            case SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE ->
                type.is("year") && text.length() != 4 ? Optional.empty() : number(text, type);
            case CHAR -> Optional.of(unpadded(text)).filter(value -> value.length() <= type.length());
            case VARCHAR -> Optional.of(text).filter(value -> holds(type, value));
            case BINARY, VARBINARY -> bytes(HexFormat.of().formatHex(text.getBytes(UTF_8)), type);
            case DURATION -> time(text, type);
            case DATE, TIMESTAMP -> dated(text, type);
            default -> Optional.empty();
        };
    }

    private static boolean holds(NativeType type, String text) {
        List<String> members = List.of(text.split(",", -1));
        return switch (type.name()) {
            case "enum" -> type.labels().contains(text);
            case "set" ->
                text.isEmpty()
                        || type.labels().stream()
                                .filter(members::contains)
                                .toList()
                                .equals(members);
            case "varchar" -> text.length() <= type.length();
            default -> text.length() * 4L <= Retyping.capacity(type);
        };
    }

    private static Optional<String> number(String text, NativeType type) {
        if (!NUMBER.matcher(text).matches()) {
            return Optional.empty();
        }
        BigDecimal number = new BigDecimal(text).stripTrailingZeros();
        int places = Math.max(0, type.decimals());
        if ((type.is("float") || type.is("double")) && type.decimals() < 0) {
            return Optional.of(StoredNumbers.approximate(number.doubleValue()));
        }
        // A double with an exponent has only so many digits, and a small year stands for another.
        boolean changed = number.scale() > places
                || (text.contains("e") && number.precision() - Math.min(0, number.scale()) > 15)
                || (type.is("year") && number.signum() != 0 && number.intValue() < 1901);
        return changed ? Optional.empty() : Optional.of(number.setScale(places).toPlainString());
    }

    private static Optional<String> bytes(String digits, NativeType type) {
        long spare = 2 * Retyping.capacity(type) - digits.length();
        if (!type.name().matches("(var)?binary|.*blob") || spare < 0) {
            return Optional.empty();
        }
        return Optional.of(type.is("binary") ? digits + "0".repeat((int) spare) : digits);
    }

    private static Optional<String> dated(String text, NativeType type) {
        Matcher parts = DATE_TIME.matcher(text);
        if (!parts.matches() || !ValueCodecs.isCalendarDate(text.getBytes(UTF_8), 0)) {
            return Optional.empty();
        }
        if (type.is("date")) {
            return Optional.of(text).filter(date -> parts.group(2) == null);
        }
        return time(parts.group(2) == null ? "00:00:00" : parts.group(2), type)
                .map(time -> parts.group(1) + " " + time);
    }

    private static Optional<String> time(String text, NativeType type) {
        Matcher parts = TIME.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String fraction = parts.group(2) == null ? "" : parts.group(2).replaceFirst("0+$", "");
        int spare = type.length() - fraction.length();
        return spare < 0
                ? Optional.empty()
                : Optional.of(parts.group(1) + (type.length() == 0 ? "" : "." + fraction + "0".repeat(spare)));
    }

    /** A {@link #value} as the catalog spells that default. */
    static String sql(String value, NativeType type) {
        Kind kind = type.dataType().kind();
        if (kind.isBits()) {
            return "b'" + new BigInteger(value).toString(2) + "'";
        }
        return kind.isNumber() ? value : kind.isBytes() && !value.isEmpty() ? "x'" + value + "'" : quoted(value);
    }

    static String now(NativeType type, boolean mariaDb) {
        return "current_timestamp" + (type.length() > 0 ? "(" + type.length() + ")" : mariaDb ? "()" : "");
    }

    static String quoted(String text) {
        return Syntax.literal(text).replace("\n", "\\n").replace("\r", "\\r");
    }

    static String unpadded(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    /** Whether a column of that collation surely takes the text as it is. Bytes have none. */
    static boolean isKept(String text, @Nullable String collation) {
        String charset = collation == null ? "utf8" : Syntax.charsetOf(collation);
        if (charset.startsWith("utf8")) {
            // The one stands for what was no UTF-8 in the statement, and the catalog garbles the others.
            return text.chars().noneMatch(letter -> letter == 0xfffd || Character.isSurrogate((char) letter));
        }
        return text.chars()
                .allMatch(letter -> letter < 0x80 || (charset.equals("latin1") && letter >= 0xa0 && letter <= 0xff));
    }
}
