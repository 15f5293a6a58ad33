package dev.bulkhead.connector.file.source.text;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.bulkhead.connector.file.source.folder.FileSourceOptions;
import dev.bulkhead.connector.file.source.folder.Names;
import dev.bulkhead.connector.file.source.folder.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * How one CSV file is laid out.
 *
 * @param firstLine the first that may hold a row
 * @param unnamed the places of the columns whose header is empty
 * @param quotesAll whether every value is in quotes, so that NULL has to be as well
 * @param strict whether an empty line is a row
 */
public record CsvStyle(
        Syntax syntax,
        long firstLine,
        List<String> names,
        Set<Integer> unnamed,
        int named,
        boolean quotesAll,
        List<String> nulls,
        boolean strict) {

    /** {@code padded} says whether a space follows each separator. */
    public record Syntax(String separator, char quote, boolean padded) {

        /** Whether single ASCII bytes show where its values start and end. */
        public boolean isSimple() {
            return separator.length() == 1 && separator.charAt(0) < 0x80 && !padded;
        }

        CsvReader.CsvReaderBuilder parser() {
            return CsvReader.builder()
                    .fieldSeparator(separator)
                    .quoteCharacter(quote)
                    .commentCharacter('\uFFFF')
                    .trimWhitespacesAroundQuotes(padded)
                    .skipEmptyLines(false)
                    .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .allowUnclosedQuote(false)
                    .maxBufferSize(Lines.MOST_LETTERS);
        }
    }

    /** Each line has to have a value for every column up to the last that has a name. */
    static CsvStyle of(
            Syntax syntax, long firstLine, List<String> header, boolean quotesAll, Settings settings, boolean strict) {
        List<String> names = new ArrayList<>();
        Set<Integer> unnamed = new HashSet<>();
        int named = 0;
        for (String cell : header) {
            String name = strict ? cell : Names.tidy(cell);
            if (name.isEmpty()) {
                unnamed.add(names.size());
            } else {
                named = names.size() + 1;
            }
            names.add(name.isEmpty() ? numbered(names.size()) : name);
        }
        return new CsvStyle(
                syntax,
                firstLine,
                Names.distinct(names),
                unnamed,
                named,
                quotesAll,
                strict ? List.of() : settings.find(FileSourceOptions.NULL_TEXT).orElse(List.of()),
                strict);
    }

    /** The name of a column that has none. */
    static String numbered(int place) {
        return "column_" + (place + 1);
    }
}
