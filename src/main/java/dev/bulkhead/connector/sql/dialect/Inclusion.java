package dev.bulkhead.connector.sql.dialect;

import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import java.util.UUID;

/** Tells which types hold all the values of others. In doubt, they do not. */
public final class Inclusion {
    private static final int UUID_LETTERS = 36;

    private Inclusion() {}

    public static boolean holds(DataType wide, DataType narrow) {
        Kind kind = narrow.kind();
        return switch (wide.kind()) {
            case BOOLEAN, DATE, UUID -> kind == wide.kind();
            case SMALLINT, INTEGER, BIGINT ->
                kind == Kind.BOOLEAN || (kind.isInteger() && digits(narrow) <= digits(wide));
            case DECIMAL -> (kind.isInteger() || kind == Kind.DECIMAL) && holdsDigits(wide, narrow);
            case REAL -> kind == Kind.REAL || kind == Kind.SMALLINT;
            case DOUBLE -> kind == Kind.DOUBLE || kind == Kind.REAL || kind == Kind.INTEGER || kind == Kind.SMALLINT;
            case CHAR -> kind == Kind.CHAR && isRoomy(wide, narrow.size());
            case VARCHAR -> !kind.isBytes() && isRoomy(wide, letters(narrow));
            case BINARY, BIT -> wide.equals(narrow);
            case VARBINARY -> kind.isBytes() && isRoomy(wide, narrow.size());
            case VARBIT -> kind.isBits() && isRoomy(wide, narrow.size());
            case TIME, DURATION -> (kind == Kind.TIME || kind == wide.kind()) && narrow.scale() <= wide.scale();
            case TIMESTAMP, INSTANT -> kind.isDated() && narrow.scale() <= wide.scale();
            case JSON, OTHER, UNSUPPORTED -> false;
        };
    }

    private static boolean isRoomy(DataType wide, int needed) {
        return wide.size() == 0 || (needed > 0 && needed <= wide.size());
    }

    private static boolean holdsDigits(DataType wide, DataType narrow) {
        return wide.size() == 0
                || (digits(narrow) > 0
                        && narrow.scale() <= wide.scale()
                        && digits(narrow) - narrow.scale() <= wide.size() - wide.scale());
    }

    private static int digits(DataType number) {
        return switch (number.kind()) {
            case SMALLINT -> 5;
            case INTEGER -> 10;
            case BIGINT -> 19;
            default -> number.size();
        };
    }

    /** 0 where no limit is known. */
    private static int letters(DataType type) {
        if (type.kind().isInteger()) {
            return digits(type) + 1;
        }
        return type.kind().isText() ? type.size() : type.kind() == Kind.UUID ? UUID_LETTERS : 0;
    }
}
