package dev.bulkhead.connector.file.source.value;

import dev.bulkhead.connector.file.source.folder.FileSourceOptions;
import dev.bulkhead.connector.file.source.folder.Settings;
import dev.bulkhead.connector.file.source.text.Row;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads any value that is more than text. What the job file settles is read alike in both readings. */
public final class Spellings {

    private static final Pattern UUID = Pattern.compile("(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private final Optional<Reading> numbers;
    private final Optional<Reading> dates;
    private final List<DateTimeFormatter> formats;
    private final boolean formatted;
    private final boolean comma;

    public Spellings(Settings settings) {
        numbers = settings.find(FileSourceOptions.DECIMAL_SEPARATOR)
                .map(mark -> mark.equals(".") ? Reading.FIRST : Reading.SECOND);
        dates = settings.find(FileSourceOptions.DATE_ORDER)
                .map(order -> order == FileSourceOptions.DateOrder.DMY ? Reading.FIRST : Reading.SECOND);
        formats = Stream.of(
                        FileSourceOptions.TIMESTAMP_FORMAT,
                        FileSourceOptions.DATE_FORMAT,
                        FileSourceOptions.TIME_FORMAT)
                .flatMap(option -> settings.find(option).stream())
                .toList();
        formatted = !formats.isEmpty();
        comma = numbers.equals(Optional.of(Reading.SECOND));
    }

    /** Whether a {@link Plain} value may mean something else than it seems to. */
    public boolean overrides(int kinds, Row row, int place) {
        return (comma && kinds == (Kinds.DECIMAL | Kinds.DOUBLE)) || (formatted && resemblesFormat(row.text(place)));
    }

    /** Unlike parsing, this costs no exception for a text that is something else. */
    private boolean resemblesFormat(String text) {
        try {
            for (DateTimeFormatter format : formats) {
                ParsePosition position = new ParsePosition(0);
                if (format.parseUnresolved(text, position) != null && position.getIndex() == text.length()) {
                    return true;
                }
            }
            return false;
        } catch (DateTimeException unclear) {
            return true;
        }
    }

    boolean hasFormats() {
        return formatted;
    }

    Reading ofNumbers(Reading reading) {
        return numbers.orElse(reading);
    }

    Reading ofDates(Reading reading) {
        return dates.orElse(reading);
    }

    boolean settlesDates() {
        return dates.isPresent();
    }

    public boolean settlesNumbers() {
        return numbers.isPresent();
    }

    /** The text has no blanks around it. */
    public Value read(String text, Row.Form form, Reading reading) {
        if (form != Row.Form.STRING && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
            return new Value(Kinds.BOOLEAN, text.length() == 4 ? "t" : "f");
        } else if (form == Row.Form.LITERAL) {
            return Numerals.read(text, Reading.FIRST, true);
        }
        for (DateTimeFormatter format : formats) {
            Value value = Moments.read(text, format);
            if (!value.isNone()) {
                return value;
            }
        }
        Value value = form == Row.Form.STRING ? Value.NONE : Numerals.read(text, ofNumbers(reading), false);
        value = value.isNone() ? Moments.read(text, ofDates(reading), settlesDates()) : value;
        return value.isNone() && UUID.matcher(text).matches()
                ? new Value(Kinds.UUID, text.toLowerCase(Locale.ROOT))
                : value;
    }
}
