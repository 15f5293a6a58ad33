package dev.bulkhead.connector.sql.fit;

import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fits for dates and times: no part of the value is dropped. A timestamp without a zone is taken to be in UTC. */
final class TimeFits {

    private static final Pattern DATED = Pattern.compile(
            "(\\d{4,}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d:\\d\\d)(?:\\.(\\d+))?(?:\\+00(?::00)?|Z)?)?( BC)?");
    private static final Pattern CLOCK = Pattern.compile("(-?(\\d{1,10}):\\d\\d:\\d\\d)(?:\\.(\\d+))?");

    private static final int MOMENT_LENGTH = 19;

    private TimeFits() {}

    static Optional<ValueFit> between(DataType from, DataType to) {
        boolean sameSpelling = from.kind() == to.kind() || (from.kind() == Kind.TIME && to.kind() == Kind.DURATION);
        if (sameSpelling && from.scale() <= to.scale()) {
            return Optional.empty();
        }
        if (from.kind().isDated() && to.kind().isDated() && to.kind() != Kind.DATE) {
            return Optional.of(value -> toMoment(value, to));
        }
        return Optional.of(to.kind().isDated() ? value -> toDated(value, to) : value -> toClock(value, to));
    }

    /** A dated kind's spelling is known, so the usual value takes no pattern. */
    private static String toMoment(String value, DataType to) {
        int end = value.endsWith("+00") ? value.length() - 3 : value.length();
        if (end < MOMENT_LENGTH || value.charAt(4) != '-' || value.charAt(10) != ' ' || value.endsWith("BC")) {
            return toDated(value, to);
        }
        return value.substring(0, MOMENT_LENGTH)
                + fraction(value, end > MOMENT_LENGTH ? value.substring(MOMENT_LENGTH + 1, end) : null, to)
                + (to.kind() == Kind.INSTANT ? "+00" : "");
    }

    private static String toDated(String value, DataType to) {
        if (value.equals("infinity") || value.equals("-infinity")) {
            return value;
        }
        Matcher parts = DATED.matcher(value);
        if (!parts.matches()) {
            throw ValueFit.misfit(value, "is not a date or a UTC timestamp of the form 2024-03-01 13:45:00");
        }
        String time = Objects.requireNonNullElse(parts.group(2), "00:00:00");
        String era = Objects.requireNonNullElse(parts.group(4), "");
        if (to.kind() == Kind.DATE) {
            if (!time.equals("00:00:00") || !significant(parts.group(3)).isEmpty()) {
                throw ValueFit.misfit(value, "would lose its time of day");
            }
            return parts.group(1) + era;
        }
        return parts.group(1) + " " + time + fraction(value, parts.group(3), to)
                + (to.kind() == Kind.INSTANT ? "+00" : "") + era;
    }

    private static String toClock(String value, DataType to) {
        Matcher parts = CLOCK.matcher(value);
        if (!parts.matches()) {
            throw ValueFit.misfit(value, "is not a time of the form 13:45:00");
        }
        String time = parts.group(1) + fraction(value, parts.group(3), to);
        boolean withinDay = !value.startsWith("-") && (Long.parseLong(parts.group(2)) < 24 || time.equals("24:00:00"));
        if (to.kind() == Kind.TIME && !withinDay) {
            throw ValueFit.misfit(value, "is not a time of day");
        }
        return time;
    }

    private static String fraction(String value, @Nullable String digits, DataType to) {
        String kept = significant(digits);
        if (kept.length() > to.scale()) {
            throw ValueFit.misfit(value, "would be rounded to " + to.scale() + " decimal places of a second");
        }
        return kept.isEmpty() ? "" : "." + kept;
    }

    private static String significant(@Nullable String digits) {
        return digits == null ? "" : StringFits.withoutTrailing('0', digits);
    }
}
