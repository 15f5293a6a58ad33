package dev.bulkhead.connector.mysql.binlog.rows;

import dev.bulkhead.connector.mysql.binlog.Wire;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Spells the binary log's dates and times as the server does in UTC, also those that no calendar has. */
final class StoredTimes {

    private static final int FRACTION_BITS = 24;
    private static final int MICRO_PLACES = 6;

    private StoredTimes() {}

    static String year(ByteBuffer in, boolean twoDigits) {
        int since1900 = in.get() & 0xff;
        return Integer.toString(twoDigits ? since1900 % 100 : since1900 == 0 ? 0 : 1900 + since1900);
    }

    static String date(ByteBuffer in) {
        long bits = Wire.little(in, 3);
        return day(bits >> 9, bits >> 5 & 15, bits & 31).toString();
    }

    /** The whole value is one number, offset so that it sorts as bytes. */
    static String time(ByteBuffer in, int places) {
        int fractionBytes = (places + 1) / 2;
        int fractionBits = 8 * fractionBytes;
        long value = Wire.big(in, 3 + fractionBytes) - (0x800000L << fractionBits);
        long size = Math.abs(value);
        long micros = micros(size & ((1L << fractionBits) - 1), fractionBytes);
        return packedTime(Long.signum(value) * ((size >> fractionBits << FRACTION_BITS) + micros), places);
    }

    static String datetime(ByteBuffer in, int places) {
        long whole = Wire.big(in, 5) - 0x8000000000L;
        return packedDatetime((whole << FRACTION_BITS) + fraction(in, places), places);
    }

    static String timestamp(ByteBuffer in, int places) {
        return instant(Wire.big(in, 4), fraction(in, places), places);
    }

    /** The server's form in memory, which JSON has too. */
    static String packedTime(long packed, int places) {
        long size = Math.abs(packed);
        long bits = size >> FRACTION_BITS;
        StringBuilder text = clock(new StringBuilder(packed < 0 ? "-" : ""), bits >> 12, bits >> 6 & 63, bits & 63);
        return finish(text, size & 0xffffff, places);
    }

    static String packedDatetime(long packed, int places) {
        long bits = packed >> FRACTION_BITS;
        long months = bits >> 22;
        StringBuilder text = day(months / 13, months % 13, bits >> 17 & 31).append(' ');
        return finish(clock(text, bits >> 12 & 31, bits >> 6 & 63, bits & 63), packed & 0xffffff, places);
    }

    static String oldTime(ByteBuffer in) {
        long digits = Wire.little(in, 3) << 40 >> 40;
        return decimalClock(new StringBuilder(digits < 0 ? "-" : ""), Math.abs(digits));
    }

    static String oldDatetime(ByteBuffer in) {
        long digits = in.getLong();
        long date = digits / 1_000_000;
        return decimalClock(day(date / 10_000, date / 100 % 100, date % 100).append(' '), digits % 1_000_000);
    }

    static String oldTimestamp(ByteBuffer in) {
        return instant(Wire.little(in, 4), 0, 0);
    }

    private static String instant(long seconds, long micros, int places) {
        if (seconds == 0 && micros == 0) {
            return packedDatetime(0, places);
        }
        LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
        StringBuilder text =
                day(time.getYear(), time.getMonthValue(), time.getDayOfMonth()).append(' ');
        return finish(clock(text, time.getHour(), time.getMinute(), time.getSecond()), micros, places);
    }

    private static long fraction(ByteBuffer in, int places) {
        int bytes = (places + 1) / 2;
        return micros(Wire.big(in, bytes), bytes);
    }

    /** Each byte holds two decimal places. */
    private static long micros(long fraction, int bytes) {
        return fraction * (bytes == 1 ? 10_000 : bytes == 2 ? 100 : 1);
    }

    private static StringBuilder day(long year, long month, long day) {
        StringBuilder text = StoredNumbers.pad(new StringBuilder(), year, 4).append('-');
        return StoredNumbers.pad(StoredNumbers.pad(text, month, 2).append('-'), day, 2);
    }

    private static String decimalClock(StringBuilder text, long digits) {
        return clock(text, digits / 10_000, digits / 100 % 100, digits % 100).toString();
    }

    private static StringBuilder clock(StringBuilder text, long hours, long minutes, long seconds) {
        StoredNumbers.pad(text, hours, 2).append(':');
        return StoredNumbers.pad(StoredNumbers.pad(text, minutes, 2).append(':'), seconds, 2);
    }

    private static String finish(StringBuilder text, long micros, int places) {
        if (places > 0) {
            StoredNumbers.pad(text.append('.'), micros, MICRO_PLACES).setLength(text.length() - MICRO_PLACES + places);
        }
        return text.toString();
    }
}
