package dev.bulkhead.connector.file.source.value;

import dev.bulkhead.model.Kind;
import java.time.LocalDateTime;

/**
 * Rewrites the commonest other spellings of a column's values, so that {@link Plain} can check them: decimal commas,
 * thousands, dates that end with their year, and times that are not in UTC. It is a short cut past {@link Spellings}.
 */
public final class Regional {

    private static final int MOST_BYTES = 48;
    private static final int DAY_LENGTH = 10;
    private static final int MOMENT_LENGTH = 19;

    /** Any longer, and a whole number in groups may be a network address. */
    private static final int MOST_GROUPED_BYTES = 11;

    /** Holds the value that was rewritten last. */
    public final byte[] plain = new byte[MOST_BYTES];

    private final Kind kind;
    private final boolean formatted;
    private final boolean comma;
    private final boolean monthFirst;
    private final boolean orderTold;
    private int at;

    public Regional(Kind kind, Spellings spellings, Reading reading) {
        this.kind = kind;
        this.formatted = spellings.hasFormats();
        this.comma = spellings.ofNumbers(reading) == Reading.SECOND;
        this.monthFirst = spellings.ofDates(reading) == Reading.SECOND;
        this.orderTold = spellings.settlesDates();
    }

    /**
     * Returns its new length, or 0 if it takes a closer look.
     *
     * @param settled whether the column's reading is beyond doubt
     */
    public int rewrite(byte[] text, int from, int to, boolean settled) {
        if (formatted || to - from > MOST_BYTES) {
            return 0;
        } else if (kind.isNumber()) {
            return settled ? number(text, from, to) : 0;
        } else if (kind == Kind.INSTANT) {
            return inUtc(text, from, to);
        }
        return kind.isDated() ? yearLast(text, from, to, settled) : 0;
    }

    private int number(byte[] text, int from, int to) {
        at = text[from] == '-' ? from + 1 : from;
        int length = at - from;
        plain[0] = '-';
        boolean grouped = false;
        for (boolean more = true; more; ) {
            int digits = Plain.digits(text, at, to) - at;
            System.arraycopy(text, at, plain, length, digits);
            length += digits;
            at += digits;
            more = skip(text, to, comma ? '.' : ',');
            if (grouped ? digits != 3 : digits == 0 || (more && digits > 3)) {
                return 0;
            }
            grouped |= more;
        }
        if (!skip(text, to, comma ? ',' : '.')) {
            return at == to && to - from <= MOST_GROUPED_BYTES ? length : 0;
        }
        plain[length++] = '.';
        System.arraycopy(text, at, plain, length, to - at);
        return length + to - at;
    }

    private int yearLast(byte[] text, int from, int to, boolean settled) {
        at = from;
        int first = take(text, to, 1, 2);
        int mark = at < to ? text[at++] : 0;
        int second = take(text, to, 1, 2);
        int year = skip(text, to, mark) ? take(text, to, 4, 4) : -1;
        if ((first | second | year) < 0 || (mark != '.' && ((mark != '/' && mark != '-') || !(settled || orderTold)))) {
            return 0;
        }
        boolean swapped = monthFirst && (orderTold || mark != '.');
        putDate(year, swapped ? first : second, swapped ? second : first);
        if (at == to) {
            return DAY_LENGTH;
        }
        int hour = skip(text, to, ' ') ? take(text, to, 1, 2) : -1;
        int minute = skip(text, to, ':') ? take(text, to, 2, 2) : -1;
        int seconds = skip(text, to, ':') ? take(text, to, 2, 2) : 0;
        if ((hour | minute | seconds) < 0 || at < to) {
            return 0;
        }
        putTime(hour, minute, seconds);
        return MOMENT_LENGTH;
    }

    private int inUtc(byte[] text, int from, int to) {
        int zone = to - from <= MOMENT_LENGTH ? from : text[to - 3] == ':' ? to - 6 : to - 3;
        if (zone - from < MOMENT_LENGTH
                || (text[zone] != '+' && text[zone] != '-')
                || Plain.kinds(text, from, zone) != Kinds.TIMESTAMP) {
            return 0;
        }
        int hours = Plain.pair(text, zone + 1);
        int minutes = zone == to - 3 ? 0 : Plain.pair(text, zone + 4);
        if ((hours | minutes) < 0 || hours > 17 || minutes > 59) {
            return 0;
        }
        LocalDateTime utc = LocalDateTime.of(
                        Plain.pair(text, from) * 100 + Plain.pair(text, from + 2),
                        Plain.pair(text, from + 5),
                        Plain.pair(text, from + 8),
                        Plain.pair(text, from + 11),
                        Plain.pair(text, from + 14),
                        Plain.pair(text, from + 17))
                .plusMinutes((text[zone] == '+' ? -1 : 1) * (hours * 60L + minutes));
        if (utc.getYear() > 9999) {
            return 0;
        }
        System.arraycopy(text, from, plain, 0, zone - from);
        putDate(utc.getYear(), utc.getMonthValue(), utc.getDayOfMonth());
        putTime(utc.getHour(), utc.getMinute(), utc.getSecond());
        plain[zone - from] = 'Z';
        return zone - from + 1;
    }

    private boolean skip(byte[] text, int to, int letter) {
        boolean found = at < to && text[at] == letter;
        at += found ? 1 : 0;
        return found;
    }

    /** The number at hand; negative unless it has so many digits. */
    private int take(byte[] text, int to, int least, int most) {
        int start = at;
        int value = 0;
        for (int end = Plain.digits(text, at, Math.min(to, at + most)); at < end; at++) {
            value = value * 10 + text[at] - '0';
        }
        return at - start < least ? -1 : value;
    }

    private void putDate(int year, int month, int day) {
        putPair(0, year / 100, ' ');
        putPair(2, year % 100, '-');
        putPair(5, month, '-');
        putPair(8, day, ' ');
    }

    private void putTime(int hour, int minute, int second) {
        putPair(11, hour, ':');
        putPair(14, minute, ':');
        putPair(17, second, '.');
    }

    private void putPair(int place, int value, char after) {
        plain[place] = (byte) ('0' + value / 10);
        plain[place + 1] = (byte) ('0' + value % 10);
        plain[place + 2] = (byte) after;
    }
}
