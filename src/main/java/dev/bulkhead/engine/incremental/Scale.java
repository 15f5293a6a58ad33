package dev.bulkhead.engine.incremental;

import dev.bulkhead.model.Column;
import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Places a column's values on a line of numbers, so that they can be reckoned with. Times count seconds from 1970. */
record Scale(DataType type) {
    static final long DAY = 86_400;

    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
    private static final Pattern TIME =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?: (\\d\\d:\\d\\d:\\d\\d)(\\.\\d+)?(?:\\+00)?)?");
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    static Scale of(Column column) {
        Kind kind = column.type().kind();
        if (!kind.isInteger() && kind != Kind.DECIMAL && !kind.isDated()) {
            throw Refusal.ofTable(
                    "incremental.column " + column.name() + " is of type " + column.nativeType()
                            + ", by which newer rows cannot be told from older ones",
                    "Name a column of integers, decimals, dates or timestamps");
        }
        return new Scale(column.type());
    }

    boolean isTime() {
        return type.kind().isDated();
    }

    /** Equal for types whose values mean the same. */
    String name() {
        return isTime() ? type.kind().name() : "NUMBER";
    }

    /** Empty for what is no ordinary value: NaN, an infinity, a year before 1 or after 9999. */
    Optional<BigDecimal> place(String value) {
        if (!isTime()) {
            return NUMBER.matcher(value).matches() ? Optional.of(new BigDecimal(value)) : Optional.empty();
        }
        Matcher time = TIME.matcher(value);
        if (!time.matches()) {
            return Optional.empty();
        }
        LocalDateTime moment =
                LocalDateTime.parse(time.group(1) + "T" + (time.group(2) == null ? "00:00" : time.group(2)));
        BigDecimal fraction = time.group(3) == null ? BigDecimal.ZERO : new BigDecimal(time.group(3));
        return Optional.of(fraction.add(BigDecimal.valueOf(moment.toEpochSecond(ZoneOffset.UTC))));
    }

    /** Whether one ordinary value lies above another. */
    boolean isAbove(String value, String other) {
        return place(value).orElseThrow().compareTo(place(other).orElseThrow()) > 0;
    }

    /** A value of the type at this place or a little before it; empty if the type has none. */
    Optional<String> atOrBefore(BigDecimal place) {
        int digits = type.kind() != Kind.DECIMAL ? 0 : type.size() == 0 ? place.scale() : type.scale();
        BigDecimal rounded = place.setScale(digits, RoundingMode.FLOOR);
        if (least().filter(least -> rounded.compareTo(least) < 0).isPresent()) {
            return Optional.empty();
        }
        if (!isTime()) {
            return Optional.of(rounded.toPlainString());
        }
        LocalDateTime moment = LocalDateTime.ofEpochSecond(rounded.longValueExact(), 0, ZoneOffset.UTC);
        return Optional.of(
                type.kind() == Kind.DATE
                        ? moment.toLocalDate().toString()
                        : SECONDS.format(moment) + (type.kind() == Kind.INSTANT ? "+00" : ""));
    }

    private Optional<BigDecimal> least() {
        if (type.kind() == Kind.DECIMAL) {
            BigDecimal most =
                    BigDecimal.TEN.pow(type.size()).subtract(BigDecimal.ONE).movePointLeft(type.scale());
            return type.size() == 0 ? Optional.empty() : Optional.of(most.negate());
        }
        return Optional.of(BigDecimal.valueOf(
                switch (type.kind()) {
                    case SMALLINT -> Short.MIN_VALUE;
                    case INTEGER -> Integer.MIN_VALUE;
                    case BIGINT -> Long.MIN_VALUE;
                    default -> LocalDate.of(1, 1, 1).toEpochDay() * DAY;
                }));
    }
}
