package dev.bulkhead.connector.iceberg.data;

import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.plugin.TypeOverrides;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Which Iceberg type a column gets. */
public final class ColumnTypes {
    private static final int MOST_DIGITS = 38;
    private static final Pattern CHOICES = Pattern.compile(
            "boolean|int|long|float|double|date|time|timestamp|timestamptz|string|uuid|binary|decimal\\(\\d\\d?,\\d\\d?\\)");

    private ColumnTypes() {}

    public static Type.PrimitiveType of(Column column, TypeOverrides overrides) {
        if (column.type().kind() == Kind.UNSUPPORTED) {
            throw Refusal.ofTable(
                    "column " + column.name() + " has the type " + column.nativeType() + ", which has no text form",
                    "Leave the column out");
        }
        return overrides.of(column).map(name -> chosen(column, name)).orElseGet(() -> usual(column.type()));
    }

    private static Type.PrimitiveType usual(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Types.BooleanType.get();
            case SMALLINT, INTEGER -> Types.IntegerType.get();
            case BIGINT -> Types.LongType.get();
            case DECIMAL -> decimal(type);
            case REAL -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case BINARY, VARBINARY -> Types.BinaryType.get();
            case DATE -> Types.DateType.get();
            case TIME -> Types.TimeType.get();
            case TIMESTAMP -> Types.TimestampType.withoutZone();
            case INSTANT -> Types.TimestampType.withZone();
            case UUID -> Types.UUIDType.get();
            case CHAR, VARCHAR, BIT, VARBIT, DURATION, JSON, OTHER, UNSUPPORTED -> Types.StringType.get();
        };
    }

    /** A scale may be negative, or exceed the size. Text keeps the digits that no decimal of Iceberg could. */
    private static Type.PrimitiveType decimal(DataType type) {
        int scale = Math.max(type.scale(), 0);
        int digits = Math.max(type.size() - type.scale(), 0) + scale;
        return type.size() == 0 || digits > MOST_DIGITS ? Types.StringType.get() : Types.DecimalType.of(digits, scale);
    }

    private static Type.PrimitiveType chosen(Column column, String name) {
        String plain = name.toLowerCase(Locale.ROOT).replace(" ", "");
        try {
            if (CHOICES.matcher(plain).matches()) {
                Type.PrimitiveType type = Types.fromPrimitiveString(plain);
                if (!(type instanceof Types.DecimalType decimal)
                        || decimal.precision() >= Math.max(1, decimal.scale())) {
                    return type;
                }
            }
        } catch (IllegalArgumentException tooManyDigits) {
            throw unknown(column, name);
        }
        throw unknown(column, name);
    }

    private static Refusal unknown(Column column, String name) {
        return Refusal.ofTable(
                "the type " + name + ", which the job chooses for column " + column.name()
                        + ", is not one of Iceberg's",
                "Choose boolean, int, long, float, double, decimal(P,S) with up to 38 digits, date, time, timestamp,"
                        + " timestamptz, string, uuid or binary");
    }

    /** The kind as which a stored value is spelled; {@link Kind#UNSUPPORTED} for a type that this sink never writes. */
    public static Kind kind(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> Kind.BOOLEAN;
            case INTEGER -> Kind.INTEGER;
            case LONG -> Kind.BIGINT;
            case DECIMAL -> Kind.DECIMAL;
            case FLOAT -> Kind.REAL;
            case DOUBLE -> Kind.DOUBLE;
            case BINARY -> Kind.VARBINARY;
            case DATE -> Kind.DATE;
            case TIME -> Kind.TIME;
            case TIMESTAMP -> type.equals(Types.TimestampType.withZone()) ? Kind.INSTANT : Kind.TIMESTAMP;
            case UUID -> Kind.UUID;
            case STRING -> Kind.VARCHAR;
            default -> Kind.UNSUPPORTED;
        };
    }
}
