package dev.bulkhead.connector.sql.fit;

import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Sees from their bytes that most numbers fit a column. What it cannot vouch for is left to {@link NumberFits}. */
final class Digits {

    private static final int MOST_BYTES = 200;

    /** The highest power of ten that a double holds exactly. */
    private static final int MOST_PLACES = 22;

    private static final double[] TENS =
            DoubleStream.iterate(1, power -> power * 10).limit(MOST_PLACES + 1).toArray();
    private static final long[] FIVES =
            LongStream.iterate(1, power -> power * 5).limit(MOST_PLACES + 1).toArray();
    private static final int FRACTION_BITS = 52;

    private Digits() {}

    /** The digits after the point; negative unless it is spelled as {@link java.math.BigDecimal#toPlainString} would. */
    static int places(byte[] text, int from, int to) {
        int first = from < to && text[from] == '-' ? from + 1 : from;
        int point = skip(text, first, to);
        if (point == first || to - from > MOST_BYTES || (text[first] == '0' && point > first + 1)) {
            return -1;
        } else if (point < to && (text[point] != '.' || point + 1 == to || skip(text, point + 1, to) < to)) {
            return -1;
        }
        return first > from && isZero(text, first, to) ? -1 : Math.max(0, to - point - 1);
    }

    private static int skip(byte[] text, int from, int to) {
        int at = from;
        while (at < to && (char) (text[at] - '0') <= 9) {
            at++;
        }
        return at;
    }

    private static boolean isZero(byte[] text, int from, int to) {
        int at = from;
        while (at < to && text[at] <= '0') {
            at++;
        }
        return at == to;
    }

    /** True only if the nearest floating-point number, rounded to as many digits, gives these digits back. */
    static boolean survive(byte[] text, int from, int to, boolean single) {
        int first = from < to && text[from] == '-' ? from + 1 : from;
        long digits = 0;
        int point = -1;
        for (int at = first; at < to; at++) {
            int digit = text[at] - '0';
            if ((char) digit <= 9 && digits < 100_000_000_000_000_000L) {
                digits = digits * 10 + digit;
            } else if (text[at] == '.' && point < 0 && at > first && at + 1 < to) {
                point = at;
            } else {
                return false;
            }
        }
        int places = point < 0 ? 0 : to - point - 1;
        if (first == to || places > MOST_PLACES) {
            return false;
        }
        // Any 6 digits survive 24 bits, and any 15 survive 53.
        return single
                ? digits < 1_000_000 || isNear(digits, places, 24)
                : digits < 1_000_000_000_000_000L || isNear(digits, places, 53);
    }

    /** Whether a number of so many bits lies within half of the last place. */
    private static boolean isNear(long digits, int places, int bits) {
        long estimate = Double.doubleToRawLongBits(digits / TENS[places]);
        long significand = ((estimate & ((1L << FRACTION_BITS) - 1)) | (1L << FRACTION_BITS)) >>> (53 - bits);
        int exponent = (int) (estimate >>> FRACTION_BITS) - Double.MAX_EXPONENT - (bits - 1);
        int shift = -exponent - places;
        // Beyond a power of two, the numbers lie twice as far apart.
        if (shift < 0 || significand + 4 >= 1L << bits) {
            return false;
        }
        // In this unit the last place is 2^shift, and the numbers lie 5^places apart. The estimate is off by a few of
        // those
        // at most, so the difference is exact although both its terms overflow.
        long step = FIVES[places];
        long distance = Math.abs((digits << shift) - significand * step);
        while (2 * distance > step) {
            distance = Math.abs(distance - step);
        }
        return 2 * distance <= 1L << shift;
    }
}
