package dev.bulkhead.connector.iceberg.data;

import dev.bulkhead.model.Kind;
import java.time.DateTimeException;
import java.time.LocalDate;

/** Dates and times as {@link Kind} spells them, and as Iceberg counts them from 1970. */
final class Moments {
    private static final long SECOND = 1_000_000;
    private static final long DAY = 86_400 * SECOND;
    private static final int FRACTION_DIGITS = 6;
    private static final int FRACTION_START = "00:00:00.".length();
    private static final String BC = " BC";

    private Moments() {}

    /** Of a date, or of the date in a timestamp. */
    static int days(String text) {
        if (text.endsWith("infinity")) {
            throw new IllegalArgumentException("it is infinite");
        }
        try {
            int dash = text.indexOf('-');
            int year = Integer.parseInt(text, 0, dash, 10);
            return Math.toIntExact(
                    LocalDate.of(text.endsWith(BC) ? 1 - year : year, pair(text, dash + 1), pair(text, dash + 4))
                            .toEpochDay());
        } catch (DateTimeException | ArithmeticException | IndexOutOfBoundsException | NumberFormatException wrong) {
            throw new IllegalArgumentException("it is no date within Iceberg's range", wrong);
        }
    }

    static long microsOfDay(String text) {
        long micros = clock(text, 0);
        if (micros >= DAY) {
            throw new IllegalArgumentException("Iceberg's day ends before 24:00:00");
        }
        return micros;
    }

    /** Of a date, a timestamp or an instant. */
    static long micros(String text) {
        int days = days(text);
        int colon = text.indexOf(':');
        try {
            return Math.addExact(Math.multiplyExact(DAY, days), colon < 0 ? 0 : clock(text, colon - 2));
        } catch (ArithmeticException tooLate) {
            throw new IllegalArgumentException("it is beyond Iceberg's last year, 294247", tooLate);
        }
    }

    private static long clock(String text, int start) {
        long seconds = pair(text, start) * 3600L + pair(text, start + 3) * 60L + pair(text, start + 6);
        long micros = seconds * SECOND;
        int at = start + FRACTION_START;
        if (at < text.length() && text.charAt(at - 1) == '.') {
            for (long worth = SECOND / 10; at < text.length() && Character.isDigit(text.charAt(at)); worth /= 10) {
                int digit = text.charAt(at++) - '0';
                if (worth == 0 && digit != 0) {
                    throw new IllegalArgumentException("it is finer than a microsecond");
                }
                micros += digit * worth;
            }
        }
        return micros;
    }

    private static int pair(String text, int start) {
        return Integer.parseInt(text, start, start + 2, 10);
    }

    static String date(int days) {
        return dated(days, "");
    }

    static String time(long micros) {
        long seconds = micros / SECOND;
        String clock = padded(seconds / 3600, 2) + ":" + padded(seconds / 60 % 60, 2) + ":" + padded(seconds % 60, 2);
        return micros % SECOND == 0
                ? clock
                : clock + "." + padded(micros % SECOND, FRACTION_DIGITS).replaceFirst("0+$", "");
    }

    static String timestamp(long micros, String zone) {
        return dated(Math.floorDiv(micros, DAY), " " + time(Math.floorMod(micros, DAY)) + zone);
    }

    private static String dated(long days, String time) {
        LocalDate date = LocalDate.ofEpochDay(days);
        int year = date.getYear();
        return padded(year > 0 ? year : 1 - year, 4) + "-" + padded(date.getMonthValue(), 2) + "-"
                + padded(date.getDayOfMonth(), 2) + time + (year > 0 ? "" : BC);
    }

    private static String padded(long number, int digits) {
        String text = Long.toString(number);
        return "0".repeat(Math.max(0, digits - text.length())) + text;
    }
}
