package dev.bulkhead.connector.file.source.value;

import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import java.util.List;

/** Sets of {@link Kind}s as bits: those that can hold some values without changing any. */
public final class Kinds {

    /** For no values at all. */
    public static final int ANY = -1;

    static final int BOOLEAN = of(Kind.BOOLEAN);
    static final int SMALLINT = of(Kind.SMALLINT);
    static final int INTEGER = of(Kind.INTEGER);
    public static final int BIGINT = of(Kind.BIGINT);
    public static final int DECIMAL = of(Kind.DECIMAL);
    public static final int DOUBLE = of(Kind.DOUBLE);
    public static final int DATE = of(Kind.DATE);
    static final int TIME = of(Kind.TIME);
    public static final int TIMESTAMP = of(Kind.TIMESTAMP);
    static final int INSTANT = of(Kind.INSTANT);
    static final int UUID = of(Kind.UUID);
    static final int TEXT = of(Kind.VARCHAR);
    static final int JSON = of(Kind.JSON);

    public static final int NUMBERS = SMALLINT | INTEGER | BIGINT | DECIMAL | DOUBLE | of(Kind.REAL);
    public static final int DATED = DATE | TIMESTAMP | INSTANT;

    /** Those that are inferred, the most wanted first. */
    private static final List<Kind> INFERRED = List.of(
            Kind.BOOLEAN,
            Kind.BIGINT,
            Kind.DECIMAL,
            Kind.DOUBLE,
            Kind.DATE,
            Kind.TIMESTAMP,
            Kind.INSTANT,
            Kind.TIME,
            Kind.UUID,
            Kind.VARCHAR,
            Kind.JSON);

    private Kinds() {}

    @SuppressWarnings("EnumOrdinal") // The bits never leave the process.
    public static int of(Kind kind) {
        return 1 << kind.ordinal();
    }

    /** Those in which all of the type's values are spelled as they are in it. */
    public static int holding(DataType type) {
        return TEXT
                | of(type.kind())
                | switch (type.kind()) {
                    case SMALLINT, INTEGER, BIGINT -> BIGINT | DECIMAL;
                    case REAL -> DOUBLE;
                    default -> 0;
                };
    }

    /** The type that is inferred for values which these can hold. */
    public static DataType best(int kinds) {
        Kind kind = INFERRED.stream()
                .filter(each -> kinds != ANY && (kinds & of(each)) != 0)
                .findFirst()
                .orElse(Kind.VARCHAR);
        return kind == Kind.TIMESTAMP || kind == Kind.INSTANT || kind == Kind.TIME
                ? DataType.temporal(kind, 6)
                : DataType.of(kind);
    }

    public static boolean isInferred(DataType type) {
        return best(of(type.kind())).equals(type);
    }
}
