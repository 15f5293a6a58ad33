package dev.bulkhead.connector.mysql.binlog.rows;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.bulkhead.connector.mysql.binlog.Wire;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;

/** Spells the binary log's numbers as the server does. */
public final class StoredNumbers {

    private static final int GROUP = 9;
    private static final int[] BYTES_FOR_DIGITS = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};
    private static final int MOST_PLAIN_PLACES = 15;

    private StoredNumbers() {}

    static String integer(ByteBuffer in, int width, boolean unsigned) {
        long value = Wire.little(in, width);
        int unused = Long.SIZE - Byte.SIZE * width;
        return unsigned ? Long.toUnsignedString(value) : Long.toString(value << unused >> unused);
    }

    static int decimalBytes(int digits, int scale) {
        return bytesFor(digits - scale) + bytesFor(scale);
    }

    private static int bytesFor(int digits) {
        return digits / GROUP * Integer.BYTES + BYTES_FOR_DIGITS[digits % GROUP];
    }

    /** Groups of nine digits, with the odd ones at either end. The first bit is the sign, and a negative one is inverted. */
    static String decimal(ByteBuffer in, int digits, int scale) {
        byte[] bytes = Wire.take(in, decimalBytes(digits, scale));
        boolean negative = bytes[0] >= 0;
        bytes[0] ^= (byte) 0x80;
        for (int at = 0; negative && at < bytes.length; at++) {
            bytes[at] = (byte) ~bytes[at];
        }
        ByteBuffer groups = Wire.of(bytes);
        StringBuilder text = new StringBuilder("0");
        for (int left = digits - scale; left > 0; left = (left - 1) / GROUP * GROUP) {
            group(groups, (left - 1) % GROUP + 1, text);
        }
        text.append(scale > 0 ? "." : "");
        for (int left = scale; left > 0; left -= GROUP) {
            group(groups, Math.min(left, GROUP), text);
        }
        int start = 0;
        while (text.charAt(start) == '0' && start + 1 < text.length() && text.charAt(start + 1) != '.') {
            start++;
        }
        return (negative ? "-" : "") + text.substring(start);
    }

    private static void group(ByteBuffer groups, int digits, StringBuilder text) {
        pad(text, Wire.big(groups, BYTES_FOR_DIGITS[digits]), digits);
    }

    static StringBuilder pad(StringBuilder text, long number, int digits) {
        String plain = Long.toString(number);
        for (int missing = digits - plain.length(); missing > 0; missing--) {
            text.append('0');
        }
        return text.append(plain);
    }

    /** The fewest digits that tell the number from all others, with an exponent only if it is very large or small. */
    public static String approximate(double number) {
        if (number == 0) {
            return Double.compare(number, 0) < 0 ? "-0" : "0";
        }
        BigDecimal shortest = shortest(number);
        int point = shortest.precision() - shortest.scale();
        if (point > -MOST_PLAIN_PLACES && (point <= MOST_PLAIN_PLACES || shortest.scale() > 0)) {
            return shortest.toPlainString();
        }
        return shortest.scaleByPowerOfTen(1 - point).toPlainString() + "e" + (point - 1);
    }

    static String fixed(double number, int places) {
        BigDecimal shortest = shortest(number);
        return (shortest.scale() <= places ? shortest : new BigDecimal(number))
                .setScale(places, RoundingMode.HALF_EVEN)
                .toPlainString();
    }

    /** Java 17 itself sometimes gives a digit too many, and Jackson never gives fewer than two. */
    private static BigDecimal shortest(double number) {
        BigDecimal digits = new BigDecimal(NumberOutput.toString(number, true)).stripTrailingZeros();
        BigDecimal single = digits.round(new MathContext(1));
        return digits.precision() == 2 && single.doubleValue() == number ? single.stripTrailingZeros() : digits;
    }
}
