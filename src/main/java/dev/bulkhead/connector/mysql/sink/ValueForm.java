package dev.bulkhead.connector.mysql.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowFormat;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;

/**
 * How one column's values are handed to the server. It also refuses those that the server would change without a
 * warning. Methods throw an {@link IllegalArgumentException} that says what is wrong with the value.
 */
final class ValueForm {
    /** The backslash, escaped, and the {@code x} before a binary value's digits. */
    static final int HEX_PREFIX = 3;

    private static final int FIRST_YEAR = 1901;
    private static final Pattern BEYOND_FIRST_PLANE = Pattern.compile("[^\\x{0}-\\x{FFFF}]");

    private final Kind kind;
    private final NativeType type;
    private final boolean trusted;
    private final boolean respells;

    private ValueForm(Kind kind, NativeType type, boolean trusted) {
        this.kind = kind;
        this.type = type;
        this.trusted = trusted;
        boolean rounds = kind == Kind.DOUBLE && type.decimals() >= 0;
        this.respells = kind == Kind.REAL
                || kind == Kind.BOOLEAN
                || kind == Kind.BIT
                || type.is("year")
                || (!trusted && (rounds || !type.labels().isEmpty()));
    }

    static ValueForm of(TargetColumn column, RowFormat format) {
        return new ValueForm(
                column.type().kind(), NativeType.parse(column.nativeType()), format.equals(Syntax.OWN_FORMAT));
    }

    boolean isBytes() {
        return kind.isBytes();
    }

    boolean isNumber() {
        return kind.isNumber() || kind == Kind.BOOLEAN;
    }

    boolean isBits() {
        return kind == Kind.BIT;
    }

    /** Whether an empty value stands for the enum's error value, which the server stores with a warning. */
    boolean keepsErrorValue() {
        return trusted && type.is("enum") && !type.labels().contains("");
    }

    /** Whether {@link #respell} has to see each value; otherwise {@link #end} is enough. */
    boolean respells() {
        return respells;
    }

    /** Where the part of a value ends that the server is to get. */
    int end(byte[] value, int from, int to) {
        if (kind.isDated()) {
            if (to - from < 10 || value[from + 4] != '-' || value[to - 1] == 'C') {
                throw new IllegalArgumentException("lies outside MySQL's years, 1 to 9999");
            }
            return kind == Kind.INSTANT ? to - "+00".length() : to;
        }
        if (kind == Kind.DOUBLE || kind == Kind.DECIMAL) {
            requireFinite((char) value[to - 1]);
        }
        return to;
    }

    String respell(String value) {
        if (type.is("year")) {
            return year(value);
        }
        return switch (kind) {
            case BOOLEAN -> value.equals("t") ? "1" : "0";
            case BIT -> Long.toUnsignedString(Long.parseUnsignedLong(value, 2));
            // The server reads a double first, and the usual digits of the largest float lie above that float.
            case REAL -> Double.toString(Float.parseFloat(unrounded(value)));
            case DOUBLE -> unrounded(value);
            default -> labelled(value);
        };
    }

    /** The value as SQL. */
    String literal(String value) {
        if (isBytes()) {
            return "x'" + value.substring("\\x".length()) + "'";
        }
        if (respells) {
            return isBits() ? respell(value) : Syntax.literal(respell(value));
        }
        if (kind.isText()) {
            return Syntax.literal(value);
        }
        byte[] bytes = value.getBytes(UTF_8);
        return Syntax.literal(new String(bytes, 0, end(bytes, 0, bytes.length), UTF_8));
    }

    private static void requireFinite(char last) {
        if (last == 'N' || last == 'y') {
            throw new IllegalArgumentException("is not a finite number, and MySQL holds no other");
        }
    }

    private String unrounded(String value) {
        requireFinite(value.charAt(value.length() - 1));
        if (!trusted
                && type.decimals() >= 0
                && new BigDecimal(value).stripTrailingZeros().scale() > type.decimals()) {
            throw new IllegalArgumentException("would be rounded to " + type.decimals() + " decimal places");
        }
        return value;
    }

    /** The server takes a small number for a year's last two digits. */
    private static String year(String value) {
        if (value.equals("0")) {
            return "0000";
        }
        if (value.length() < 4 || (value.length() == 4 && Integer.parseInt(value) < FIRST_YEAR)) {
            throw new IllegalArgumentException("lies outside the type year, 1901 to 2155");
        }
        return value;
    }

    /** The server would ignore case and trailing spaces, take a number for a position, and sort a set's members. */
    private String labelled(String value) {
        String listed = BEYOND_FIRST_PLANE.matcher(value).replaceAll("?");
        if (type.is("enum")) {
            if (!type.labels().contains(value) && !type.labels().contains(listed)) {
                throw new IllegalArgumentException("is none of the enum's labels");
            }
        } else if (!value.isEmpty()) {
            List<String> members = List.of(listed.split(",", -1));
            if (!type.labels().stream().filter(members::contains).toList().equals(members)) {
                throw new IllegalArgumentException("is not a list of the set's members in their order");
            }
        }
        return value;
    }
}
