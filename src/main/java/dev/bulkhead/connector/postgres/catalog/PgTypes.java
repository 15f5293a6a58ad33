package dev.bulkhead.connector.postgres.catalog;

import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.postgresql.core.Oid;

/** Maps PostgreSQL's built-in types to {@link DataType}s and back. */
public final class PgTypes {

    /** What a type modifier adds to a length. */
    static final int HEADER = 4;

    private static final int MAX_FRACTION = 6;
    private static final int MAX_DIGITS = 1000;
    private static final int MAX_LETTERS = 10 << 20;

    private static final int CIDR = 650;
    private static final int INET = 869;
    private static final List<Set<Integer>> STORED_ALIKE = List.of(
            Set.of(Oid.TIMESTAMP, Oid.TIMESTAMPTZ),
            Set.of(Oid.TEXT, Oid.BPCHAR, Oid.XML),
            Set.of(Oid.BIT, Oid.VARBIT),
            Set.of(Oid.INT4, Oid.OID),
            Set.of(CIDR, INET));

    private PgTypes() {}

    static DataType builtIn(long oid, int modifier) {
        int size = Math.max(0, modifier - HEADER);
        int fraction = modifier < 0 ? MAX_FRACTION : modifier;
        return switch ((int) oid) {
            case Oid.BOOL -> DataType.of(Kind.BOOLEAN);
            case Oid.INT2 -> DataType.of(Kind.SMALLINT);
            case Oid.INT4 -> DataType.of(Kind.INTEGER);
            case Oid.INT8, Oid.OID -> DataType.of(Kind.BIGINT);
            // The scale is a signed number of eleven bits.
            case Oid.NUMERIC -> new DataType(Kind.DECIMAL, size >> 16, (size << 21) >> 21);
            case Oid.MONEY -> new DataType(Kind.DECIMAL, 19, 2);
            case Oid.FLOAT4 -> DataType.of(Kind.REAL);
            case Oid.FLOAT8 -> DataType.of(Kind.DOUBLE);
            case Oid.BPCHAR -> DataType.sized(Kind.CHAR, size);
            case Oid.VARCHAR, Oid.TEXT -> DataType.sized(Kind.VARCHAR, size);
            case Oid.BYTEA -> DataType.of(Kind.VARBINARY);
            case Oid.BIT -> DataType.sized(modifier < 0 ? Kind.VARBIT : Kind.BIT, Math.max(0, modifier));
            case Oid.VARBIT -> DataType.sized(Kind.VARBIT, Math.max(0, modifier));
            case Oid.DATE -> DataType.of(Kind.DATE);
            case Oid.TIME -> DataType.temporal(Kind.TIME, fraction);
            case Oid.TIMESTAMP -> DataType.temporal(Kind.TIMESTAMP, fraction);
            case Oid.TIMESTAMPTZ -> DataType.temporal(Kind.INSTANT, fraction);
            case Oid.UUID -> DataType.of(Kind.UUID);
            case Oid.JSON, Oid.JSONB -> DataType.of(Kind.JSON);
            default -> DataType.of(Kind.OTHER);
        };
    }

    /** The same for types between which a column can change without a rewrite, and without a value being spelled otherwise. */
    public static long family(long oid) {
        return oid == Oid.VARCHAR ? Oid.TEXT : oid;
    }

    /** Whether a column can get from one family to the other without a rewrite. */
    public static boolean mayBecome(long family, long other) {
        return family == other
                || STORED_ALIKE.stream().anyMatch(types -> types.contains((int) family) && types.contains((int) other));
    }

    /** The column that a created table gets for a column from another kind of database. */
    public static TargetColumn columnFor(String name, Column source) {
        DataType type = source.type();
        int size = type.size();
        int fraction = Math.min(type.scale(), MAX_FRACTION);
        String seconds = fraction == MAX_FRACTION ? "" : "(" + fraction + ")";
        DataType timed = DataType.temporal(type.kind(), fraction);
        boolean bounded = size > 0 && size <= MAX_LETTERS;
        return switch (type.kind()) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DATE, UUID, JSON ->
                TargetColumn.of(name, type, type.kind().name().toLowerCase(Locale.ROOT));
            case DOUBLE -> TargetColumn.of(name, type, "double precision");
            case DECIMAL ->
                size > 0 && size <= MAX_DIGITS && type.scale() >= 0 && type.scale() <= size
                        ? TargetColumn.of(name, type, "numeric(" + size + "," + type.scale() + ")")
                        : TargetColumn.of(name, DataType.of(Kind.DECIMAL), "numeric");
            case CHAR -> bounded ? TargetColumn.of(name, type, "character(" + size + ")") : text(name);
            case VARCHAR -> bounded ? TargetColumn.of(name, type, "character varying(" + size + ")") : text(name);
            case OTHER -> text(name);
            case BINARY, VARBINARY -> TargetColumn.of(name, DataType.of(Kind.VARBINARY), "bytea");
            case BIT -> TargetColumn.of(name, type, "bit(" + size + ")");
            case VARBIT -> TargetColumn.of(name, type, size > 0 ? "bit varying(" + size + ")" : "bit varying");
            case TIME -> TargetColumn.of(name, timed, "time" + seconds + " without time zone");
            case DURATION -> TargetColumn.of(name, DataType.temporal(Kind.DURATION, MAX_FRACTION), "interval");
            case TIMESTAMP -> TargetColumn.of(name, timed, "timestamp" + seconds + " without time zone");
            case INSTANT -> TargetColumn.of(name, timed, "timestamp" + seconds + " with time zone");
            case UNSUPPORTED ->
                throw Refusal.ofTable(
                                "there is no PostgreSQL type for column " + source.name() + " of type "
                                        + source.nativeType(),
                                "Leave the column out with columns, or convert it in a query")
                        .showing(Evidence.of(Cause.NO_TYPE).in(source.name()));
        };
    }

    private static TargetColumn text(String name) {
        return TargetColumn.of(name, DataType.of(Kind.VARCHAR), "text");
    }
}
