package dev.bulkhead.connector.mysql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Operand;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;

/** Compares a column with literals that mean the same in every {@code sql_mode}. */
public final class MySqlOperand implements Operand {
    private static final String ZERO_DATE = "'0000-00-00'";

    private final Column column;
    private final Kind kind;
    private final NativeType type;
    private final Pattern spelling;
    private final boolean zeroIsNull;

    /** A zero date counts as NULL unless the column is {@code inKey}, where every row has to fall into some range. */
    public MySqlOperand(Column column, boolean inKey) {
        this.zeroIsNull = column.type().kind().isDated() && !inKey;
        this.column = column;
        this.kind = column.type().kind();
        this.type = NativeType.parse(column.nativeType());
        this.spelling = Pattern.compile(spelling(kind));
    }

    /** The server would make some number or date of any text. */
    private static String spelling(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> "[tf]";
            case SMALLINT, INTEGER, BIGINT, DECIMAL -> "-?\\d+(\\.\\d+)?";
            case REAL, DOUBLE -> "-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?";
            case BINARY, VARBINARY -> "\\\\x(?:\\p{XDigit}{2})*+";
            case BIT, VARBIT -> "[01]{1,64}";
            case DATE, TIMESTAMP, INSTANT -> "\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(\\+00)?)?";
            case TIME, DURATION -> "-?\\d+:\\d\\d:\\d\\d(\\.\\d+)?";
            case UUID -> "[-\\p{XDigit}]{36}";
            default -> "(?s).*";
        };
    }

    @Override
    public String sql() {
        return Syntax.NAMES.quote(column.name());
    }

    @Override
    public boolean admits(String value) {
        return spelling.matcher(value).matches();
    }

    @Override
    public String value(String value) {
        return switch (kind) {
            case BOOLEAN -> value.equals("t") ? "1" : "0";
            case SMALLINT, INTEGER, BIGINT, DECIMAL -> value;
            // The server compares a float as the double that it widens to.
            case REAL -> approximate(Float.parseFloat(value));
            case DOUBLE -> approximate(Double.parseDouble(value));
            case BINARY, VARBINARY -> "x'" + value.substring("\\x".length()) + "'";
            case BIT, VARBIT -> new BigInteger(value, 2).toString();
            case DATE, TIMESTAMP, INSTANT, TIME, DURATION, UUID -> "'" + value.replace("+00", "") + "'";
            case CHAR -> text(unpadded(value));
            default -> text(value);
        };
    }

    /** The server keeps no trailing spaces in a CHAR, and a NO PAD collation would miss them. */
    private static String unpadded(String value) {
        return value.replaceFirst(" +\\z", "");
    }

    private static String approximate(double number) {
        String digits = Double.toString(number);
        return digits.contains("E") ? digits : digits + "E0";
    }

    /** Left to itself, the server refuses a text that the column's character set does not hold. */
    private String text(String value) {
        String collation = column.collation();
        String literal = Syntax.hexLiteral(value);
        return collation == null
                ? literal
                : "CONVERT(" + literal + " USING " + Syntax.charsetOf(collation) + ") COLLATE " + collation;
    }

    @Override
    public Optional<Operand> exact() {
        return kind.isText()
                ? Optional.of(new Bytes("CAST(CONVERT(" + sql() + " USING utf8mb4) AS BINARY)", kind == Kind.CHAR))
                : Optional.empty();
    }

    @Override
    public String compare(String operator, String value) {
        if (!type.is("enum")) {
            String comparison = Operand.super.compare(operator, value);
            return zeroIsNull && operator.startsWith("<")
                    ? comparison + " AND " + sql() + " > " + ZERO_DATE
                    : comparison;
        }
        // The catalog shows a question mark for a character outside the first plane, and the error value is empty.
        int place = type.labels().indexOf(value.replaceAll("[^\\x{0}-\\x{FFFF}]", "?")) + 1;
        if (place == 0 && !value.isEmpty()) {
            throw Refusal.ofTable(
                    "column " + column.name() + " cannot be compared with a text that is none of its enum's labels",
                    "Add the label to the enum, or fix the row that has it");
        }
        return KeyPart.comparePlace(sql(), type, operator, place);
    }

    @Override
    public String isNull() {
        return sql() + " IS NULL" + (zeroIsNull ? " OR " + sql() + " = " + ZERO_DATE : "");
    }

    /** A text as its bytes. The server gives a {@code padded} one without its trailing spaces. */
    private record Bytes(String sql, boolean padded) implements Operand {
        @Override
        public boolean admits(String value) {
            return true;
        }

        @Override
        public String value(String value) {
            String stored = padded ? unpadded(value) : value;
            return "x'" + HexFormat.of().formatHex(stored.getBytes(UTF_8)) + "'";
        }
    }
}
