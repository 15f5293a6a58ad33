package dev.bulkhead.connector.file.source.text;

import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the header among a CSV file's first records, below whatever title and notes people have put above it. */
final class Titles {

    private static final int MOST_RECORDS = 50;
    private static final Pattern VALUE = Pattern.compile("[-+]?[0-9][-+0-9.,:/ TZ]*");

    private Titles() {}

    /** The first record that is not blank. There has to be one. */
    static CsvRecord first(List<CsvRecord> records) {
        return records.stream().filter(record -> !isBlank(record)).findFirst().orElseThrow();
    }

    /** In doubt it is the first, so that no row is lost and any misfit is named. */
    static CsvRecord header(List<CsvRecord> records) {
        int width = usualWidth(records);
        long fullest = records.stream()
                .filter(record -> record.getFieldCount() == width)
                .mapToLong(Titles::filled)
                .max()
                .orElse(0);
        CsvRecord first = first(records);
        int start = records.indexOf(first);
        if (filled(first) >= fullest) {
            return first;
        }
        boolean onlyTitles = isTitle(first, width);
        for (int at = start + 1; at < Math.min(records.size(), MOST_RECORDS); at++) {
            CsvRecord record = records.get(at);
            if (filled(record) > Math.max(1, filled(first))
                    && filled(record) >= fullest - (record.getField(0).isBlank() ? 1 : 0)) {
                boolean setApart = onlyTitles || (isBlank(records.get(at - 1)) && !hasValues(record));
                boolean aboveValues = (first.getFieldCount() != width || 2 * filled(first) <= width)
                        && !hasValues(record)
                        && at + 1 < records.size()
                        && hasValues(records.get(at + 1));
                return namesColumns(record) && (setApart || aboveValues) ? record : first;
            }
            onlyTitles &= isTitle(record, width);
        }
        return first;
    }

    private static boolean isTitle(CsvRecord record, int width) {
        String start = record.getField(0).strip();
        return isBlank(record)
                || (filled(record) == 1 && (!start.isEmpty() || width > 2))
                || (start.startsWith("#") && record.getFieldCount() != width)
                || start.endsWith(":");
    }

    /** Later names may well be numbers, such as years. */
    static boolean namesColumns(CsvRecord record) {
        return !VALUE.matcher(record.getField(0).strip()).matches();
    }

    static boolean hasValues(CsvRecord record) {
        return record.getFields().stream()
                .anyMatch(cell -> VALUE.matcher(cell.strip()).matches());
    }

    /** The number of values that most records have; of several, the highest. */
    static int usualWidth(List<CsvRecord> records) {
        return records.stream()
                .filter(record -> !isBlank(record))
                .collect(Collectors.groupingBy(CsvRecord::getFieldCount, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    static boolean isBlank(CsvRecord record) {
        return filled(record) == 0;
    }

    private static long filled(CsvRecord record) {
        long filled = 0;
        for (String cell : record.getFields()) {
            filled += cell.isBlank() ? 0 : 1;
        }
        return filled;
    }
}
