package dev.bulkhead.connector.iceberg.data;

import dev.bulkhead.model.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Turns values as their {@link Kind} spells them into those of a {@link Row}, and back. */
public final class Values {
    private Values() {}

    /** Throws an {@link IllegalArgumentException} that says why, and not which, rather than change a value. */
    public interface Parser {
        Object parse(String text);
    }

    /** Nothing if the type is not for values of this kind. */
    public static Optional<Parser> parser(Kind kind, Type type) {
        boolean exact = kind.isInteger() || kind == Kind.DECIMAL;
        return switch (ColumnTypes.kind(type)) {
            case VARCHAR -> when(kind != Kind.UNSUPPORTED, text -> text);
            case BOOLEAN -> when(kind == Kind.BOOLEAN, text -> text.equals("t"));
            case INTEGER -> when(exact, number(text -> Math.toIntExact(whole(kind, text))));
            case BIGINT -> when(exact, number(text -> whole(kind, text)));
            case DECIMAL -> when(exact, number(text -> decimal(text, (Types.DecimalType) type)));
            case REAL -> when(kind == Kind.REAL, number(Float::valueOf));
            case DOUBLE ->
                kind == Kind.REAL
                        ? Optional.of(number(text -> (double) Float.parseFloat(text)))
                        : when(kind == Kind.DOUBLE, number(Double::valueOf));
            case VARBINARY ->
                when(kind.isBytes(), text -> ByteBuffer.wrap(HexFormat.of().parseHex(text, 2, text.length())));
            case DATE -> when(kind == Kind.DATE, Moments::days);
            case TIME -> when(kind == Kind.TIME, Moments::microsOfDay);
            case TIMESTAMP -> when(kind == Kind.TIMESTAMP || kind == Kind.DATE, Moments::micros);
            case INSTANT -> when(kind == Kind.INSTANT, Moments::micros);
            case UUID -> when(kind == Kind.UUID, UUID::fromString);
            default -> Optional.empty();
        };
    }

    /** As the type's {@link ColumnTypes#kind kind} spells it. */
    public static String spell(Type type, Object value) {
        return switch (ColumnTypes.kind(type)) {
            case BOOLEAN -> (Boolean) value ? "t" : "f";
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case VARBINARY -> {
                ByteBuffer buffer = ((ByteBuffer) value).duplicate();
                byte[] bytes = new byte[buffer.remaining()];
                buffer.get(bytes);
                yield "\\x" + HexFormat.of().formatHex(bytes);
            }
            case DATE -> Moments.date((Integer) value);
            case TIME -> Moments.time((Long) value);
            case TIMESTAMP -> Moments.timestamp((Long) value, "");
            case INSTANT -> Moments.timestamp((Long) value, "+00");
            default -> value.toString();
        };
    }

    private static Optional<Parser> when(boolean fits, Parser parser) {
        return fits ? Optional.of(parser) : Optional.empty();
    }

    private static Parser number(Parser parser) {
        return text -> {
            try {
                return parser.parse(text);
            } catch (NumberFormatException notFinite) {
                throw new IllegalArgumentException("it is not a finite number", notFinite);
            } catch (ArithmeticException tooLong) {
                throw new IllegalArgumentException("it has too many digits", tooLong);
            }
        };
    }

    private static long whole(Kind kind, String text) {
        return kind.isInteger() ? Long.parseLong(text) : new BigDecimal(text).longValueExact();
    }

    private static BigDecimal decimal(String text, Types.DecimalType type) {
        BigDecimal value = new BigDecimal(text).setScale(type.scale(), RoundingMode.UNNECESSARY);
        if (value.precision() > type.precision()) {
            throw new ArithmeticException();
        }
        return value;
    }
}
