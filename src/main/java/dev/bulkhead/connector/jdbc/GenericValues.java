package dev.bulkhead.connector.jdbc;

import dev.bulkhead.model.DataType;
import dev.bulkhead.model.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Readers and binders for an unknown driver. Many convert dates through the Julian calendar before 1582, which moves
 * them by days, so such dates travel as the text that the database itself reads and writes.
 */
final class GenericValues {
    private static final LocalDate FIRST_SKIPPED = LocalDate.of(1582, 10, 5);
    private static final LocalDate FIRST_GREGORIAN = LocalDate.of(1582, 10, 15);
    private static final int LAST_STANDARD_YEAR = 9999;
    private static final Pattern SPELLED = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?) ?(?:([-+])(\\d\\d?):(\\d\\d))?)?");

    private GenericValues() {}

    static ColumnReader reader(Kind kind) {
        return switch (kind) {
            case DATE, TIMESTAMP, INSTANT -> ColumnReader.spelling((row, column) -> dated(row, column, kind));
            default -> ColumnReader.standard(kind);
        };
    }

    private static @Nullable String dated(ResultSet row, int column, Kind kind) throws SQLException {
        OffsetDateTime moment = moment(row, column, kind);
        if (moment == null) {
            return null;
        }
        if (moment.getYear() <= FIRST_GREGORIAN.getYear()) {
            moment = fromText(row.getString(column));
        }
        return switch (kind) {
            case DATE -> TimeText.spell(moment.toLocalDate());
            case TIMESTAMP -> TimeText.spell(moment.toLocalDateTime());
            default -> TimeText.spell(moment);
        };
    }

    private static @Nullable OffsetDateTime moment(ResultSet row, int column, Kind kind) throws SQLException {
        try {
            if (kind == Kind.DATE) {
                LocalDate date = row.getObject(column, LocalDate.class);
                return date == null ? null : date.atStartOfDay().atOffset(ZoneOffset.UTC);
            } else if (kind == Kind.TIMESTAMP) {
                LocalDateTime local = row.getObject(column, LocalDateTime.class);
                return local == null ? null : local.atOffset(ZoneOffset.UTC);
            }
            return row.getObject(column, OffsetDateTime.class);
        } catch (SQLException | DateTimeException withoutJavaTime) {
            String text = row.getString(column);
            return text == null ? null : fromText(text);
        }
    }

    private static OffsetDateTime fromText(String text) {
        Matcher parts = SPELLED.matcher(text);
        if (!parts.matches()) {
            throw ColumnBinder.misfit(text, "is not a date that can be read faithfully through this driver");
        }
        int sign = "-".equals(parts.group(3)) ? -1 : 1;
        ZoneOffset offset = parts.group(3) == null
                ? ZoneOffset.UTC
                : ZoneOffset.ofHoursMinutes(
                        sign * Integer.parseInt(parts.group(4)), sign * Integer.parseInt(parts.group(5)));
        return TimeText.timestamp(parts.group(1) + " " + Objects.toString(parts.group(2), "00:00:00"))
                .atOffset(offset);
    }

    static ColumnBinder binder(DataType type) {
        ColumnBinder standard = ColumnBinder.standard(type);
        return switch (type.kind()) {
            case DATE, TIMESTAMP, INSTANT ->
                (statement, parameter, row, column) -> {
                    String text = row.text(column);
                    if (isEarly(text, type.kind())) {
                        statement.setString(parameter, type.kind() == Kind.INSTANT ? text + ":00" : text);
                    } else {
                        standard.bind(statement, parameter, row, column);
                    }
                };
            case VARCHAR -> ColumnBinder.parsing(text -> uncut(text, type.size()));
            case UUID -> ColumnBinder.parsing(UUID::fromString);
            default -> standard;
        };
    }

    private static boolean isEarly(String text, Kind kind) {
        LocalDate date = kind == Kind.DATE
                ? TimeText.date(text)
                : TimeText.timestamp(text).toLocalDate();
        boolean early = date.isBefore(FIRST_GREGORIAN);
        if (date.getYear() < 1 || date.getYear() > LAST_STANDARD_YEAR || (early && !date.isBefore(FIRST_SKIPPED))) {
            throw ColumnBinder.misfit(text, "is not a date that every database can hold");
        }
        return early;
    }

    /** The standard lets a database cut trailing spaces, and one that counts UTF-16 units does so sooner. */
    private static String uncut(String text, int size) {
        if (size > 0 && text.length() > size && text.endsWith(" ")) {
            throw ColumnBinder.misfit("'" + text + "'", "might lose its trailing spaces");
        }
        return text;
    }
}
