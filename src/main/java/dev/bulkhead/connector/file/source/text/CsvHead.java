package dev.bulkhead.connector.file.source.text;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.bulkhead.connector.file.layout.Declared;
import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.FileSourceOptions;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.connector.file.source.folder.Settings;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works a CSV file's style out from its first lines. */
public final class CsvHead {

    private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");
    private static final Pattern TOLD = Pattern.compile("(?i)\"?sep=([^\"])\"?");
    private static final Pattern BREAK = Pattern.compile("\\r\\n?|\\n");
    private static final int MOST_LINES = 200;
    private static final int MOST_LETTERS = 1 << 20;

    private final DataFile file;
    private final Settings settings;
    private final StringBuilder text = new StringBuilder();
    private Optional<String> told;
    private long linesBefore;

    private CsvHead(DataFile file, Settings settings) {
        this.file = file;
        this.settings = settings;
        this.told = settings.separator();
    }

    public static CsvStyle of(DataFile file, Charset charset, Settings settings, Consumer<String> warn)
            throws IOException {
        CsvHead head = new CsvHead(file, settings);
        try (Lines lines = new Lines(Part.whole(file), charset)) {
            head.read(lines);
        }
        return file.written().isPresent() ? head.written() : head.saved(warn);
    }

    private void read(Lines lines) throws IOException {
        if (file.written().isEmpty()) {
            lines.skipTo(settings.find(FileSourceOptions.SKIP_LINES).orElse(0) + 1L);
        }
        linesBefore = lines.number() - 1;
        for (int count = 0; count < MOST_LINES && text.length() < MOST_LETTERS; count++) {
            String line = lines.line();
            if (line == null) {
                return;
            }
            Matcher hint = TOLD.matcher(line);
            if (text.isEmpty() && file.written().isEmpty() && hint.matches()) {
                told = told.or(() -> Optional.of(hint.group(1)));
                linesBefore++;
            } else {
                text.append(line).append('\n');
            }
        }
    }

    /** A file sink has written it. */
    private CsvStyle written() {
        Declared sink = file.written().orElseThrow();
        List<String> names = sink.columns().stream().map(Column::name).toList();
        CsvStyle.Syntax syntax = new CsvStyle.Syntax(String.valueOf(sink.delimiter()), '"', false);
        return CsvStyle.of(syntax, sink.header() ? after(parse(syntax).get(0)) : 1, names, false, settings, true);
    }

    private CsvStyle saved(Consumer<String> warn) {
        CsvStyle.Syntax syntax = new CsvStyle.Syntax(told.orElseGet(this::separator), settings.quote(), false);
        List<CsvRecord> records = parse(syntax);
        Optional<Boolean> hasHeader = settings.find(FileSourceOptions.HEADER);
        if (records.stream().allMatch(Titles::isBlank)) {
            return CsvStyle.of(syntax, linesBefore + 1, List.of(), false, settings, false);
        } else if (!hasHeader.orElse(true)) {
            List<String> names = settings.columns().isEmpty()
                    ? IntStream.range(0, Titles.usualWidth(records))
                            .mapToObj(CsvStyle::numbered)
                            .toList()
                    : settings.columns().stream().map(Settings.Declared::name).toList();
            return CsvStyle.of(syntax, linesBefore + 1, names, quotesAll(syntax, 1), settings, false);
        }
        CsvRecord first = Titles.first(records);
        CsvRecord header = settings.find(FileSourceOptions.SKIP_LINES).isPresent() ? first : Titles.header(records);
        if (!header.equals(first)) {
            warn.accept(
                    "The lines above the header of some of its files are taken for a title. Set source.skip_lines if they are not.");
        }
        long line = header.getStartingLineNumber();
        if (hasHeader.isEmpty() && !Titles.namesColumns(header)) {
            throw Refusal.ofTable(
                    file.label() + ", line " + (linesBefore + line) + " looks like values, and not like a header",
                    "Set source.header: false, and name the columns in source.columns; or set source.header: true");
        } else if (hasHeader.isEmpty() && Titles.hasValues(header)) {
            warn.accept("The header of some of its files has a number or a date in it."
                    + " Set source.header: false if that line is a row, or else source.header: true.");
        }
        if (header.getFieldCount() > 1 && header.getFields().stream().skip(1).allMatch(name -> name.startsWith(" "))) {
            syntax = new CsvStyle.Syntax(syntax.separator(), syntax.quote(), true);
            header = parse(syntax).stream()
                    .filter(same -> same.getStartingLineNumber() == line)
                    .findFirst()
                    .orElse(header);
        }
        return CsvStyle.of(syntax, after(header), header.getFields(), quotesAll(syntax, line), settings, false);
    }

    private long after(CsvRecord header) {
        return linesBefore
                + header.getStartingLineNumber()
                + BREAK.matcher(String.join(" ", header.getFields())).results().count()
                + 1;
    }

    /** The one that gives most lines the same number of values, and of those the one that gives most values. */
    private String separator() {
        String best = ",";
        double bestScore = 0;
        for (String separator : SEPARATORS) {
            List<CsvRecord> records = separator.charAt(0) == settings.quote() || text.indexOf(separator) < 0
                    ? List.of()
                    : parse(new CsvStyle.Syntax(separator, settings.quote(), false));
            int width = Titles.usualWidth(records);
            if (width > 1) {
                List<CsvRecord> filled = records.stream()
                        .filter(record -> !Titles.isBlank(record))
                        .toList();
                double share = (double) filled.stream()
                                .filter(record -> record.getFieldCount() == width)
                                .count()
                        / filled.size();
                double score = share + (Titles.header(records).getFieldCount() > 1 ? 1 : 0) + width * 1e-7;
                best = score > bestScore ? separator : best;
                bestScore = Math.max(score, bestScore);
            }
        }
        return best;
    }

    /** Whether the lines from this one on have nothing but separators outside their quotes. */
    private boolean quotesAll(CsvStyle.Syntax syntax, long line) {
        String quote = Pattern.quote(String.valueOf(syntax.quote()));
        String rest = text.toString().lines().skip(line - 1).collect(Collectors.joining("\n"));
        String outside = rest.replaceAll("(?:" + quote + "[^" + quote + "]*+(?:" + quote + "|\\z))++", "\0");
        return outside.lines()
                .allMatch(each -> each.isEmpty()
                        || Stream.of(each.split(Pattern.quote(syntax.separator()), -1))
                                .allMatch("\0"::equals));
    }

    @SuppressWarnings({"deprecation", "removal"}) // A stray quote in a title must not hide the lines below it.
    private List<CsvRecord> parse(CsvStyle.Syntax syntax) {
        List<CsvRecord> records = new ArrayList<>();
        CsvReader.CsvReaderBuilder parser =
                syntax.parser().allowUnclosedQuote(true).allowExtraCharsAfterClosingQuote(!syntax.padded());
        try {
            parser.ofCsvRecord(text.toString()).forEach(records::add);
            return records;
        } catch (CsvParseException malformed) {
            // Whoever reads that line names it.
            return records;
        }
    }
}
