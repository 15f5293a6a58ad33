package dev.bulkhead.connector.file.source.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as people write them. A year has four digits, since a century cannot be guessed. */
final class Moments {

    private static final String CLOCK = "(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})"
            + "(?::(?<second>[0-9]{2})(?:[.,](?<fraction>[0-9]{1,9}))?)?[ \u202f]?(?<half>[AaPp][Mm])?";
    private static final String REST = "(?:(?:T|,? +)" + CLOCK + " ?(?<zone>Z|UTC|GMT|[-+][0-9]{2}(?::?[0-9]{2})?)?)?";

    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern YEAR_LAST =
            Pattern.compile("(?<day>[0-9]{1,2})(?<mark>[-/.])(?<month>[0-9]{1,2})\\k<mark>(?<year>[0-9]{4})" + REST);
    private static final List<Pattern> DATES = List.of(
            Pattern.compile("(?<year>[0-9]{4})([-/.])(?<month>[0-9]{1,2})\\2(?<day>[0-9]{1,2})" + REST),
            YEAR_LAST,
            Pattern.compile("(?<day>[0-9]{1,2})\\.?[- ](?<month>[A-Za-z]{3,9})\\.?,?[- ](?<year>[0-9]{4})" + REST),
            Pattern.compile("(?<month>[A-Za-z]{3,9})\\.? (?<day>[0-9]{1,2}),? (?<year>[0-9]{4})" + REST));

    private Moments() {}

    /** The reading is {@code told} if the job file has settled it. */
    static Value read(String text, Reading reading, boolean told) {
        try {
            for (Pattern pattern : DATES) {
                Matcher date = pattern.matcher(text);
                if (date.matches()) {
                    // Hardly anybody puts the month first between points.
                    return date(
                            date,
                            pattern.equals(YEAR_LAST)
                                    && reading == Reading.SECOND
                                    && (told || !".".equals(date.group("mark"))));
                }
            }
            Matcher time = TIME.matcher(text);
            // 10:30 may as well be a score, or minutes and seconds.
            return time.matches() && (time.group("second") != null || time.group("half") != null)
                    ? of(null, time(time), null)
                    : Value.NONE;
        } catch (DateTimeException impossible) {
            return Value.NONE;
        }
    }

    static Value read(String text, DateTimeFormatter format) {
        try {
            TemporalAccessor given = format.parse(text);
            return of(
                    given.query(TemporalQueries.localDate()),
                    given.query(TemporalQueries.localTime()),
                    given.query(TemporalQueries.zone()));
        } catch (DateTimeException other) {
            return Value.NONE;
        }
    }

    private static Value date(Matcher date, boolean swapped) {
        int day = Integer.parseInt(date.group("day"));
        int month = month(date.group("month"));
        String zone = date.group("zone");
        return of(
                LocalDate.of(Integer.parseInt(date.group("year")), swapped ? day : month, swapped ? month : day),
                date.group("hour") == null ? null : time(date),
                zone == null ? null : ZoneId.of(zone));
    }

    private static int month(String name) {
        return Character.isDigit(name.charAt(0))
                ? Integer.parseInt(name)
                : Stream.of(Month.values())
                        .filter(month -> month.name().startsWith(name.toUpperCase(Locale.ROOT)))
                        .mapToInt(Month::getValue)
                        .findFirst()
                        .orElse(0);
    }

    private static LocalTime time(Matcher time) {
        int hour = Integer.parseInt(time.group("hour"));
        String half = time.group("half");
        if (half != null && hour > 12) {
            throw new DateTimeException("no hour of half a day");
        }
        return LocalTime.of(
                half == null ? hour : hour % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0),
                Integer.parseInt(time.group("minute")),
                Integer.parseInt(Objects.requireNonNullElse(time.group("second"), "0")),
                Integer.parseInt(
                        (Objects.requireNonNullElse(time.group("fraction"), "") + "000000000").substring(0, 9)));
    }

    private static Value of(@Nullable LocalDate date, @Nullable LocalTime time, @Nullable ZoneId zone) {
        if (time != null && time.toNanoOfDay() % 1000 != 0) {
            return Value.NONE;
        } else if (date == null) {
            return time == null ? Value.NONE : new Value(Kinds.TIME, DateTimeFormatter.ISO_LOCAL_TIME.format(time));
        } else if (date.getYear() < 1 || date.getYear() > 9999) {
            return Value.NONE;
        } else if (time == null) {
            return new Value(Kinds.DATE | Kinds.TIMESTAMP, date.toString());
        } else if (zone == null) {
            return new Value(Kinds.TIMESTAMP, date + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time));
        }
        LocalDateTime utc =
                LocalDateTime.ofInstant(date.atTime(time).atZone(zone).toInstant(), ZoneOffset.UTC);
        Value moment = of(utc.toLocalDate(), utc.toLocalTime(), null);
        return moment.isNone() ? moment : new Value(Kinds.INSTANT, moment.spelled() + "+00");
    }
}
