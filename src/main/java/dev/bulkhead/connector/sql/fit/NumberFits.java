package dev.bulkhead.connector.sql.fit;

import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Fits for numbers, booleans and bit strings: the value stays the same number, or is refused. */
final class NumberFits {

    private static final Set<String> SPECIALS = Set.of("NaN", "Infinity", "-Infinity");

    /** Beyond what any database stores, and small enough to spell out. */
    private static final int MAX_DIGITS = 150_000;

    /** Looks at a value's bytes. */
    private interface Glance {
        boolean passes(byte[] bytes, int from, int to);
    }

    private record Glancing(Glance glance, ValueFit fit) implements ValueFit {

        @Override
        public String apply(String value) {
            return fit.apply(value);
        }

        @Override
        public boolean passes(byte[] bytes, int from, int to) {
            return glance.passes(bytes, from, to);
        }
    }

    private NumberFits() {}

    static Optional<ValueFit> between(DataType from, DataType to) {
        if (holdsAll(from, to)) {
            return Optional.empty();
        }
        Kind source = from.kind();
        ValueFit fit =
                switch (to.kind()) {
                    case BOOLEAN -> value -> toBoolean(value, source);
                    case DECIMAL -> value -> SPECIALS.contains(value) ? value : toDecimal(value, source, to);
                    case REAL, DOUBLE ->
                        value -> SPECIALS.contains(value) ? value : toFloat(value, source, to.kind() == Kind.REAL);
                    case BIT, VARBIT -> value -> toBits(value, source, to);
                    default -> value -> whole(value, source).toString();
                };
        return Optional.of(glance(source, to)
                .<ValueFit>map(glance -> new Glancing(glance, fit))
                .orElse(fit));
    }

    private static Optional<Glance> glance(Kind source, DataType to) {
        Kind kind = to.kind();
        if (kind == Kind.BOOLEAN) {
            return Optional.of((bytes, from, end) -> end - from == 1 && (bytes[from] == 't' || bytes[from] == 'f'));
        } else if (source.isNumber() && (kind == Kind.REAL || kind == Kind.DOUBLE)) {
            return Optional.of((bytes, from, end) -> Digits.survive(bytes, from, end, kind == Kind.REAL));
        } else if ((source.isNumber() || source.isText()) && (kind == Kind.DECIMAL || kind.isInteger())) {
            int most = kind.isInteger() ? 0 : to.size() == 0 ? Integer.MAX_VALUE : to.scale();
            return Optional.of((bytes, from, end) -> {
                int places = Digits.places(bytes, from, end);
                return places >= 0 && places <= most;
            });
        }
        return Optional.empty();
    }

    private static boolean holdsAll(DataType from, DataType to) {
        Kind source = from.kind();
        return switch (to.kind()) {
            case SMALLINT, INTEGER, BIGINT -> source.isInteger();
            case DECIMAL ->
                (source.isInteger() && to.scale() >= 0)
                        || (source == Kind.DECIMAL
                                && (to.size() == 0 || (from.size() > 0 && from.scale() <= to.scale())));
            case DOUBLE -> source == Kind.REAL || source == Kind.SMALLINT || source == Kind.INTEGER;
            case VARBIT -> source.isBits() && (to.size() == 0 || (from.size() > 0 && from.size() <= to.size()));
            default -> false;
        };
    }

    private static BigDecimal number(String value, Kind source) {
        if (source == Kind.BOOLEAN) {
            return value.equals("t") ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        BigDecimal number;
        try {
            number = source.isBits() ? new BigDecimal(new BigInteger(value, 2)) : new BigDecimal(value);
        } catch (NumberFormatException notANumber) {
            throw ValueFit.misfit(value, "is not a number that the target can hold");
        }
        if (Math.abs((long) number.scale()) > MAX_DIGITS) {
            throw ValueFit.misfit(value, "has too many digits");
        }
        return number;
    }

    private static BigInteger whole(String value, Kind source) {
        BigDecimal number = number(value, source);
        if (number.stripTrailingZeros().scale() > 0) {
            throw ValueFit.misfit(value, "would be rounded to a whole number");
        }
        return number.toBigInteger();
    }

    private static String toBoolean(String value, Kind source) {
        if (value.equals("t") || value.equalsIgnoreCase("true")) {
            return "t";
        }
        if (value.equals("f") || value.equalsIgnoreCase("false")) {
            return "f";
        }
        BigDecimal number = number(value, source);
        if (number.signum() != 0 && number.compareTo(BigDecimal.ONE) != 0) {
            throw ValueFit.misfit(value, "is neither 0 nor 1, and the target is boolean");
        }
        return number.signum() == 0 ? "f" : "t";
    }

    private static String toDecimal(String value, Kind source, DataType to) {
        BigDecimal number = number(value, source);
        if (to.size() > 0 && number.scale() > to.scale()) {
            number = number.stripTrailingZeros();
            if (number.signum() != 0 && number.scale() > to.scale()) {
                throw ValueFit.misfit(value, "would be rounded to " + to.scale() + " decimal places");
            }
        }
        return number.toPlainString();
    }

    /** A number is unchanged if the target holds it exactly, or gives the same digits back. */
    private static String toFloat(String value, Kind source, boolean single) {
        BigDecimal number = number(value, source);
        double stored = single ? number.floatValue() : number.doubleValue();
        if (Double.isFinite(stored)) {
            BigDecimal exact = new BigDecimal(stored);
            int digits = number.stripTrailingZeros().precision();
            // A value that lies halfway may be printed with either last digit.
            boolean sameDigits = Stream.of(RoundingMode.HALF_UP, RoundingMode.HALF_DOWN)
                            .anyMatch(mode ->
                                    exact.round(new MathContext(digits, mode)).compareTo(number) == 0)
                    || new BigDecimal(single ? Float.toString((float) stored) : Double.toString(stored))
                                    .compareTo(number)
                            == 0;
            if (sameDigits) {
                return source.isNumber() ? value : number.toString();
            }
        }
        throw ValueFit.misfit(value, "would be rounded by the target's floating-point type");
    }

    private static String toBits(String value, Kind source, DataType to) {
        boolean counted = source.isNumber() || source == Kind.BOOLEAN;
        String bits = counted ? whole(value, source).toString(2) : value;
        if (!bits.chars().allMatch(bit -> bit == '0' || bit == '1') || (to.size() > 0 && bits.length() > to.size())) {
            throw ValueFit.misfit(value, "does not fit the target's bit string");
        }
        if (to.kind() == Kind.VARBIT || bits.length() == to.size()) {
            return bits;
        }
        if (!counted) {
            throw ValueFit.misfit(value, "would be padded to " + to.size() + " bits");
        }
        return "0".repeat(to.size() - bits.length()) + bits;
    }
}
