package dev.bulkhead.connector.mysql.sink;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.mysql.catalog.NativeType;
import dev.bulkhead.connector.sql.dialect.Inclusion;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import java.math.BigInteger;
import java.util.Map;

/** Compares types by the values that they hold, where MySQL has more types than there are kinds. */
final class Capacities {
    private static final Map<String, Integer> INTEGER_BITS =
            Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "integer", 32, "bigint", 64);
    private static final int BYTES_PER_LETTER = 4;

    private Capacities() {}

    /** Some servers show an integer's display width, and some do not. */
    static boolean isSame(NativeType one, NativeType other) {
        if (isInteger(one) && isInteger(other)) {
            return least(one).equals(least(other)) && most(one).equals(most(other));
        }
        return one.equals(other) || (one.is("year") && other.is("year"));
    }

    static boolean includes(NativeType wide, NativeType narrow) {
        if (isInteger(wide)) {
            return isInteger(narrow)
                    && least(wide).compareTo(least(narrow)) <= 0
                    && most(wide).compareTo(most(narrow)) >= 0;
        }
        if (wide.is("enum") || wide.is("set")) {
            return narrow.is(wide.name())
                    && (wide.is("enum")
                            ? wide.labels().containsAll(narrow.labels())
                            : wide.labels().stream()
                                    .filter(narrow.labels()::contains)
                                    .toList()
                                    .equals(narrow.labels()));
        }
        if (wide.is("bit")) {
            return narrow.is("bit") && narrow.length() <= wide.length();
        }
        boolean roomy =
                switch (wide.name()) {
                    case "decimal" -> narrow.unsigned() || !wide.unsigned();
                    case "float", "double" -> wide.decimals() < 0 && (narrow.unsigned() || !wide.unsigned());
                    case "timestamp" -> narrow.is("timestamp");
                    case "char", "varchar", "binary", "varbinary", "date", "time", "datetime", "uuid" -> true;
                    default -> wide.isLob() && bytes(narrow) <= bytes(wide);
                };
        return roomy && Inclusion.holds(wide.dataType(), narrow.dataType());
    }

    static boolean isInteger(NativeType type) {
        return INTEGER_BITS.containsKey(type.name());
    }

    static BigInteger least(NativeType integer) {
        return integer.unsigned() ? BigInteger.ZERO : most(integer).not();
    }

    static BigInteger most(NativeType integer) {
        int bits = requireNonNull(INTEGER_BITS.get(integer.name()));
        return BigInteger.ONE.shiftLeft(integer.unsigned() ? bits : bits - 1).subtract(BigInteger.ONE);
    }

    /** The most that a value takes as a string. */
    static long bytes(NativeType type) {
        DataType held = type.dataType();
        if (held.kind() == Kind.JSON || ((held.kind().isText() || held.kind().isBytes()) && held.size() == 0)) {
            String name = type.name();
            int bits =
                    name.startsWith("tiny") ? 8 : name.startsWith("medium") ? 24 : name.matches("text|blob") ? 16 : 32;
            return (1L << bits) - 1;
        }
        return held.kind().isBytes() ? held.size() : (long) BYTES_PER_LETTER * Math.max(held.size(), Long.BYTES * 4);
    }
}
