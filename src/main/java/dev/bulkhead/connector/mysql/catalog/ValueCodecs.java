package dev.bulkhead.connector.mysql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.model.Column;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowEncoder;
import java.time.Month;
import java.time.Year;
import java.util.UUID;

/** Respells the server's text for a value as its {@link Kind} prescribes. */
public final class ValueCodecs {
    private static final byte[] UTC = "+00".getBytes(UTF_8);
    private static final byte[] BOOLEANS = "ft".getBytes(UTF_8);

    /** Writes a value that is not NULL, or throws an {@link IllegalArgumentException} that says what it is. */
    public interface Codec {
        void write(byte[] row, int from, int to, RowEncoder out);
    }

    private ValueCodecs() {}

    /** Unless it {@code keepsDates}, the codec turns a zero date into NULL and reports that. */
    public static Codec of(Column column, boolean keepsDates, Runnable onZeroDate) {
        NativeType type = NativeType.parse(column.nativeType());
        Kind kind = column.type().kind();
        return switch (kind) {
            case BOOLEAN -> ValueCodecs::bool;
            case SMALLINT, INTEGER, BIGINT, DECIMAL, DOUBLE ->
                type.zerofill() || type.is("year") ? ValueCodecs::unpadded : ValueCodecs::verbatim;
            case REAL -> ValueCodecs::real;
            case BINARY, VARBINARY -> (row, from, to, out) -> out.binary(row, from, to);
            case BIT -> bits(column.type().size());
            case DATE, TIMESTAMP, INSTANT -> dated(kind == Kind.INSTANT, keepsDates, onZeroDate);
            case DURATION, UUID -> ValueCodecs::verbatim;
            default -> (row, from, to, out) -> out.text(row, from, to);
        };
    }

    private static void verbatim(byte[] row, int from, int to, RowEncoder out) {
        out.verbatim(row, from, to);
    }

    private static void unpadded(byte[] row, int from, int to, RowEncoder out) {
        int start = from;
        while (start + 1 < to && row[start] == '0' && (Character.isDigit(row[start + 1]) || row[start + 1] == '-')) {
            start++;
        }
        out.verbatim(row, start, to);
    }

    private static void bool(byte[] row, int from, int to, RowEncoder out) {
        int value = row[from] - '0';
        if (to - from != 1 || value < 0 || value > 1) {
            throw new IllegalArgumentException("is neither 0 nor 1, and source.tinyint1_is_boolean is set");
        }
        out.verbatim(BOOLEANS, value, value + 1);
    }

    /** It comes widened to a double, whose further digits would show in a decimal or text target. */
    private static void real(byte[] row, int from, int to, RowEncoder out) {
        out.text(Float.toString((float) Double.parseDouble(new String(row, from, to - from, UTF_8))));
    }

    private static Codec bits(int size) {
        byte[] digits = new byte[size];
        return (row, from, to, out) -> {
            long value = 0;
            for (int at = from; at < to; at++) {
                value = value * 10 + (row[at] - '0');
            }
            for (int bit = 0; bit < size; bit++) {
                digits[size - 1 - bit] = (byte) ('0' + ((value >>> bit) & 1));
            }
            out.verbatim(digits, 0, size);
        };
    }

    private static Codec dated(boolean instant, boolean keepsDates, Runnable onZeroDate) {
        return (row, from, to, out) -> {
            if (keepsDates || isCalendarDate(row, from)) {
                out.verbatim(row, from, to);
                if (instant) {
                    out.suffix(UTC);
                }
            } else if (isZero(row, from, to)) {
                onZeroDate.run();
                out.nullValue();
            } else {
                throw new IllegalArgumentException("is no day of the calendar");
            }
        };
    }

    /** Whether the {@code yyyy-mm-dd} at this place is a day that exists. */
    public static boolean isCalendarDate(byte[] text, int from) {
        int year = twoDigits(text, from) * 100 + twoDigits(text, from + 2);
        int month = twoDigits(text, from + 5);
        int day = twoDigits(text, from + 8);
        return year > 0
                && month > 0
                && month <= 12
                && day > 0
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
    }

    private static int twoDigits(byte[] text, int at) {
        return (text[at] - '0') * 10 + (text[at + 1] - '0');
    }

    private static boolean isZero(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (text[at] >= '1' && text[at] <= '9') {
                return false;
            }
        }
        return true;
    }
}
