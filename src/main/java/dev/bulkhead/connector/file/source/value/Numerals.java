package dev.bulkhead.connector.file.source.value;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers as people write them. What would lose a zero or a plus in front, as codes and telephone numbers would, is none. */
final class Numerals {

    private static final Pattern WITH_POINT = pattern("\\.", ",");
    private static final Pattern WITH_COMMA = pattern(",", "\\.");
    private static final Pattern NO_DIGIT = Pattern.compile("[^0-9]");
    private static final int MOST_LETTERS = 400;

    private Numerals() {}

    private static Pattern pattern(String point, String group) {
        return Pattern.compile("(?<sign>[-\u2212])?(?<whole>0|[1-9][0-9]*|[1-9][0-9]{0,2}(?<group>[" + group
                + "'\u2019 \u00a0\u202f])[0-9]{3}(?:\\k<group>[0-9]{3})*)?(?:" + point
                + "(?<fraction>[0-9]+))?(?:[eE](?<exponent>[-+]?[0-9]{1,3}))?");
    }

    /** @param literal whether it is known to be a number */
    static Value read(String text, Reading reading, boolean literal) {
        Matcher number = (reading == Reading.FIRST ? WITH_POINT : WITH_COMMA).matcher(text);
        if (text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity")) {
            return new Value(Kinds.DOUBLE, text);
        } else if (text.length() > MOST_LETTERS || !number.matches()) {
            return Value.NONE;
        }
        String whole = Objects.requireNonNullElse(number.group("whole"), "");
        String fraction = Objects.requireNonNullElse(number.group("fraction"), "");
        String exponent = Objects.requireNonNullElse(number.group("exponent"), "");
        if (fraction.isEmpty() && !literal && isCode(whole, number.group("group"), exponent)) {
            return Value.NONE;
        }
        BigDecimal value = new BigDecimal((number.group("sign") == null ? "0" : "-0")
                + NO_DIGIT.matcher(whole).replaceAll("")
                + (fraction.isEmpty() ? "" : "." + fraction)
                + (exponent.isEmpty() ? "" : "e" + exponent));
        return of(value, fraction.isEmpty() && exponent.isEmpty());
    }

    /** Such as {@code 555 123 456}, {@code 192.168.100.200} or {@code 12E3}. */
    private static boolean isCode(String whole, @Nullable String group, String exponent) {
        return whole.isEmpty()
                || " ".equals(group)
                || (".".equals(group) && whole.length() > 11)
                || (!exponent.isEmpty() && Character.isDigit(exponent.charAt(0)));
    }

    private static Value of(BigDecimal value, boolean integer) {
        boolean decimal = value.precision() - value.scale() <= Plain.MOST_WHOLE_DIGITS
                && value.scale() <= Plain.MOST_FRACTION_DIGITS;
        double nearest = Math.abs(value.doubleValue());
        boolean floating = value.precision() <= (integer ? 15 : Plain.DOUBLE_DIGITS)
                && Double.isFinite(nearest)
                && (nearest > 0 || value.signum() == 0);
        return new Value(
                (integer && value.toBigInteger().bitLength() < Long.SIZE ? Kinds.BIGINT : 0)
                        | (decimal ? Kinds.DECIMAL : 0)
                        | (floating ? Kinds.DOUBLE : 0),
                decimal ? value.toPlainString() : value.toString());
    }
}
