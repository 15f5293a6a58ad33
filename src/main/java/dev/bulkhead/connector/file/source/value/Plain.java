package dev.bulkhead.connector.file.source.value;

import java.time.Month;
import java.time.Year;

/** Recognises the values that are spelled the usual way, in one pass and without making an object. */
public final class Plain {

    /** The most digits before and after the point that every database's decimal holds. */
    static final int MOST_WHOLE_DIGITS = 35;

    static final int MOST_FRACTION_DIGITS = 30;

    /** The most digits with which a double is ever written. */
    static final int DOUBLE_DIGITS = 17;

    /** The bit that makes an ASCII letter small. */
    static final int LOWER_CASE = 0x20;

    private static final int DAY_LENGTH = 10;
    private static final int TIME_LENGTH = 8;

    private Plain() {}

    /** The {@link Kinds} that hold it, other than text; none unless it is plain. It has at least one letter. */
    public static int kinds(byte[] text, int from, int to) {
        int length = to - from;
        if (length >= DAY_LENGTH && text[from + 4] == '-') {
            return dated(text, from, to);
        } else if (length == 36 && text[from + 8] == '-') {
            return isUuid(text, from) ? Kinds.UUID : 0;
        } else if (text[from] > '9') {
            return isTruth(text, from, to) ? Kinds.BOOLEAN : 0;
        } else if (length >= TIME_LENGTH && text[from + 2] == ':') {
            return time(text, from, to) == to ? Kinds.TIME : 0;
        }
        return number(text, from, to);
    }

    private static int number(byte[] text, int from, int to) {
        int first = text[from] == '-' ? from + 1 : from;
        int point = digits(text, first, to);
        int whole = point - first;
        if (whole == 0 || whole > 18 || (text[first] == '0' && (whole > 1 || (first > from && point == to)))) {
            return 0;
        } else if (point == to) {
            return Kinds.BIGINT
                    | Kinds.DECIMAL
                    | (whole <= 15 ? Kinds.DOUBLE : 0)
                    | (whole <= 9 ? Kinds.INTEGER : 0)
                    | (whole <= 4 ? Kinds.SMALLINT : 0);
        }
        int fraction = to - point - 1;
        int significant = first;
        while (significant < to && text[significant] <= '0') {
            significant++;
        }
        if (text[point] != '.'
                || fraction == 0
                || digits(text, point + 1, to) < to
                || fraction > MOST_FRACTION_DIGITS
                || Math.min(whole + fraction, to - significant) > DOUBLE_DIGITS) {
            return 0;
        }
        return Kinds.DECIMAL | Kinds.DOUBLE;
    }

    /** Where the digits end. */
    public static int digits(byte[] text, int from, int to) {
        int at = from;
        while (at < to && (char) (text[at] - '0') <= 9) {
            at++;
        }
        return at;
    }

    private static int dated(byte[] text, int from, int to) {
        int century = pair(text, from);
        int year = pair(text, from + 2);
        int month = pair(text, from + 5);
        int day = pair(text, from + 8);
        if (century < 1
                || year < 0
                || month < 1
                || month > 12
                || day < 1
                || text[from + 7] != '-'
                || (day > 28 && day > Month.of(month).length(Year.isLeap(century * 100L + year)))) {
            return 0;
        }
        int at = from + DAY_LENGTH;
        if (at == to) {
            return Kinds.DATE | Kinds.TIMESTAMP;
        }
        int end = to - at > TIME_LENGTH && (text[at] == ' ' || text[at] == 'T') ? time(text, at + 1, to) : -1;
        if (end == to) {
            return Kinds.TIMESTAMP;
        }
        return end > 0 && (is("+00", text, end, to) || is("Z", text, end, to) || is("+00:00", text, end, to))
                ? Kinds.INSTANT
                : 0;
    }

    /** Where the time ends; negative if it is none. */
    private static int time(byte[] text, int from, int to) {
        int hour = pair(text, from);
        int minute = pair(text, from + 3);
        int second = pair(text, from + 6);
        if ((hour | minute | second) < 0
                || hour > 23
                || minute > 59
                || second > 59
                || text[from + 2] != ':'
                || text[from + 5] != ':') {
            return -1;
        }
        int at = from + TIME_LENGTH;
        if (at == to || text[at] != '.') {
            return at;
        }
        int end = digits(text, at + 1, to);
        return end > at + 1 && end <= at + 7 ? end : -1;
    }

    /** Two digits as a number; negative if they are none. */
    static int pair(byte[] text, int at) {
        char tens = (char) (text[at] - '0');
        char ones = (char) (text[at + 1] - '0');
        return tens > 9 || ones > 9 ? -1 : tens * 10 + ones;
    }

    private static boolean isUuid(byte[] text, int from) {
        for (int at = 0; at < 36; at++) {
            byte letter = text[from + at];
            boolean dash = at == 8 || at == 13 || at == 18 || at == 23;
            if (dash ? letter != '-' : (char) (letter - '0') > 9 && (char) (letter - 'a') > 5) {
                return false;
            }
        }
        return true;
    }

    private static boolean isTruth(byte[] text, int from, int to) {
        String word = to - from == 4 ? "true" : "false";
        boolean same = to - from == word.length();
        for (int at = from; same && at < to; at++) {
            same = (text[at] | LOWER_CASE) == word.charAt(at - from);
        }
        return same;
    }

    private static boolean is(String word, byte[] text, int from, int to) {
        if (to - from != word.length()) {
            return false;
        }
        for (int at = from; at < to; at++) {
            if (text[at] != word.charAt(at - from)) {
                return false;
            }
        }
        return true;
    }
}
