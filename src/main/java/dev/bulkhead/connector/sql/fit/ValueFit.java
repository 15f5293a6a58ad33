package dev.bulkhead.connector.sql.fit;

import dev.bulkhead.connector.sql.Excerpt;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import java.util.Optional;
import java.util.UUID;

/** Respells a value for a column of another type, or refuses it if the column would change it. */
public interface ValueFit {

    /** Returns the value as the target's kind spells it, or throws an {@link IllegalArgumentException} with the reason. */
    String apply(String value);

    /** Whether any value of so many bytes is fine as it is. */
    default boolean passes(int bytes) {
        return false;
    }

    /** True only if it would give this value back as it is. The bytes have their escapes. */
    default boolean passes(byte[] bytes, int from, int to) {
        return passes(to - from);
    }

    /** The fit between two types, or empty if every value is fine as it is. Refuses types that have nothing in common. */
    static Optional<ValueFit> between(Column source, TargetColumn target) {
        DataType from = source.type();
        DataType to = target.type();
        Kind kind = from.kind();
        boolean spelled = kind.isText() || kind == Kind.OTHER || kind == Kind.JSON;
        boolean countable = spelled || kind.isNumber() || kind.isBits() || kind == Kind.BOOLEAN;
        boolean related = kind != Kind.UNSUPPORTED
                && switch (to.kind()) {
                    case BOOLEAN, SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE, BIT, VARBIT -> countable;
                    case DATE, TIMESTAMP, INSTANT -> spelled || kind.isDated();
                    case TIME, DURATION -> spelled || kind == Kind.TIME || kind == Kind.DURATION;
                    case BINARY, VARBINARY -> spelled || kind.isBytes() || kind == Kind.UUID;
                    case CHAR, VARCHAR, UUID, JSON, OTHER -> true;
                    case UNSUPPORTED -> false;
                };
        if (!related) {
            throw Refusal.ofTable(
                    "column " + source.name() + " is " + source.nativeType() + ", which the target's "
                            + target.nativeType() + " cannot hold",
                    "Change the column's type at the target, convert it in a query, or leave it out with columns");
        }
        if (from.equals(to)) {
            return Optional.empty();
        }
        return switch (to.kind()) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE, BIT, VARBIT -> NumberFits.between(from, to);
            case DATE, TIMESTAMP, INSTANT, TIME, DURATION -> TimeFits.between(from, to);
            case CHAR, VARCHAR, BINARY, VARBINARY -> StringFits.between(from, to);
            case UUID, JSON, OTHER, UNSUPPORTED -> Optional.empty();
        };
    }

    /** Applies that fit to one value. */
    static String respell(String value, Column source, TargetColumn target) {
        return between(source, target).map(fit -> fit.apply(value)).orElse(value);
    }

    static IllegalArgumentException misfit(String value, String reason) {
        return new IllegalArgumentException("the value " + Excerpt.of(value) + " " + reason);
    }
}
