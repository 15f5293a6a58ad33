package dev.bulkhead.connector.file.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Faults;
import dev.bulkhead.connector.file.source.folder.FileSourceOptions;
import dev.bulkhead.connector.file.source.folder.Format;
import dev.bulkhead.connector.file.source.folder.Names;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.connector.file.source.folder.Settings;
import dev.bulkhead.connector.file.source.text.CsvHead;
import dev.bulkhead.connector.file.source.text.CsvRows;
import dev.bulkhead.connector.file.source.text.CsvStyle;
import dev.bulkhead.connector.file.source.text.Encoding;
import dev.bulkhead.connector.file.source.text.JsonRows;
import dev.bulkhead.connector.file.source.text.Row;
import dev.bulkhead.connector.file.source.text.Rows;
import dev.bulkhead.connector.file.source.value.Evidence;
import dev.bulkhead.connector.file.source.value.Kinds;
import dev.bulkhead.connector.file.source.value.Reading;
import dev.bulkhead.connector.file.source.value.Spellings;
import dev.bulkhead.connector.file.source.value.Trait;
import dev.bulkhead.format.parquet.ParquetFile;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Looks into one table's files, to learn how each is saved and what its columns hold. */
final class Survey {

    /**
     * What it has found in one file.
     *
     * @param style empty unless it is CSV
     * @param flawed whether it has met a bad line
     */
    record Findings(Encoding encoding, Optional<CsvStyle> style, List<Trait> columns, boolean flawed) {

        Rows open(Part part) throws IOException {
            return style.isPresent()
                    ? new CsvRows(part, encoding.charset(), style.get())
                    : new JsonRows(
                            part,
                            encoding.charset(),
                            columns.stream().map(Trait::name).toList());
        }
    }

    static final long ALL_ROWS = Long.MAX_VALUE;

    private static final Encoding UTF_8 = new Encoding(StandardCharsets.UTF_8, true, false);

    private final Settings settings;
    private final Spellings spellings;
    private final Set<String> typed;
    private final Consumer<String> warn;
    private final Set<String> spoiled = ConcurrentHashMap.newKeySet();

    /** @param typed the folded names of the columns that have a type other than text already */
    Survey(Settings settings, Set<String> typed, Consumer<String> warn) {
        this.settings = settings;
        this.spellings = new Spellings(settings);
        this.typed = typed;
        this.warn = warn;
    }

    /** Reads so many rows, or all if those leave a doubt. */
    Findings of(Part part, long rows, BooleanSupplier stopped) throws IOException {
        DataFile file = part.file();
        if (file.format() == Format.PARQUET) {
            try (SeekableByteChannel channel = file.store().open(file.stored())) {
                return new Findings(
                        UTF_8,
                        Optional.empty(),
                        stated(ParquetFile.open(channel, file.label()).columns()),
                        false);
            }
        }
        Optional<Charset> given =
                file.written().isPresent() ? Optional.of(UTF_8.charset()) : settings.find(FileSourceOptions.ENCODING);
        Encoding encoding = Encoding.of(file, given, rows == ALL_ROWS);
        if (given.isEmpty() && encoding.charset().name().equals(Encoding.WINDOWS)) {
            warn.accept(
                    "Some of its files are not UTF-8, and are read as Windows-1252. Set source.encoding if they are in another.");
        }
        Optional<CsvStyle> style = file.format() == Format.CSV
                ? Optional.of(CsvHead.of(file, encoding.charset(), settings, warn))
                : Optional.empty();
        if (file.written().isPresent()) {
            return new Findings(encoding, style, stated(file.written().get().columns()), false);
        }
        Findings found = read(part, new Findings(encoding, style, List.of(), false), rows, stopped);
        return rows != ALL_ROWS
                        && found.columns().stream()
                                .anyMatch(column -> column.doubt().isPresent())
                ? of(part, ALL_ROWS, stopped)
                : found;
    }

    private static List<Trait> stated(List<Column> columns) {
        List<String> names = Names.distinct(columns.stream().map(Column::name).toList());
        return IntStream.range(0, names.size())
                .mapToObj(at -> Trait.stated(names.get(at), columns.get(at)))
                .toList();
    }

    private Findings read(Part part, Findings head, long most, BooleanSupplier stopped) throws IOException {
        List<Evidence> columns = new ArrayList<>();
        Optional<Refusal> flaw = Optional.empty();
        Row row = new Row();
        try (Rows rows = head.open(part)) {
            for (long count = 0; count < most && rows.next(row); count++) {
                Faults.stopIf(count % 1024 == 0 && stopped.getAsBoolean());
                grow(columns, rows.names());
                if (row.fault != null && flaw.isEmpty()) {
                    flaw = Optional.of(Faults.ofLine(part.file(), row.line, row.fault));
                }
                for (int place = 0; row.fault == null && place < row.count; place++) {
                    columns.get(place).add(row, place);
                }
            }
            grow(columns, rows.names());
            if (columns.isEmpty() && flaw.isPresent()) {
                throw Refusal.ofTable(
                        String.valueOf(flaw.get().getMessage()), flaw.get().hint());
            }
            List<Trait> traits = new ArrayList<>();
            for (String name : rows.names()) {
                traits.add(conclude(name, traits.size(), columns, head.style(), part.file()));
            }
            return new Findings(head.encoding(), head.style(), traits, flaw.isPresent());
        }
    }

    private void grow(List<Evidence> columns, List<String> names) {
        while (columns.size() < names.size()) {
            columns.add(new Evidence(spellings, typed.contains(Names.fold(names.get(columns.size())))));
        }
    }

    /** One program has saved the whole file, so what another column shows settles a doubt. */
    private Trait conclude(String name, int place, List<Evidence> all, Optional<CsvStyle> style, DataFile file) {
        Evidence own = all.get(place);
        Optional<Reading> reading = own.shown();
        boolean commas =
                style.filter(csv -> csv.syntax().separator().equals(",")).isPresent();
        boolean doubtful = own.doubtfulLine() > 0 && reading.isEmpty();
        if (doubtful && !own.isMixed()) {
            Set<Reading> others = all.stream()
                    .filter(other -> other.isDated() == own.isDated())
                    .flatMap(other ->
                            other
                                    .shown()
                                    .filter(shown -> (other.kinds(shown) & (Kinds.NUMBERS | Kinds.DATED)) != 0)
                                    .stream())
                    .collect(Collectors.toSet());
            reading = others.stream().findFirst().filter(any -> others.size() == 1);
            if (reading.isEmpty() && commas && own.isDoubtfulPoint()) {
                reading = Optional.of(Reading.FIRST);
                warnOfNumbers(name, own, Reading.FIRST, "1.234 is taken to have a decimal point");
            }
        } else if (commas && !own.isDated() && reading.equals(Optional.of(Reading.SECOND))) {
            warnOfNumbers(name, own, Reading.SECOND, "1,5 is taken to have a decimal comma");
        }
        if (own.spoilingLine() > 0
                && settings.columns().stream()
                        .noneMatch(column -> Names.fold(column.name()).equals(Names.fold(name)))
                && spoiled.add(name)) {
            warn.accept(
                    "Column " + name + " is text because of " + Faults.place(file, own.spoilingLine())
                            + ". If that line is at fault, see source.null_text, or give the column its type in source.columns.");
        }
        int kinds = own.kinds(reading.orElse(own.likelier()));
        return new Trait(
                name,
                kinds,
                Optional.empty(),
                reading.orElse(own.likelier()),
                reading.isPresent(),
                doubtful && reading.isEmpty()
                        ? Optional.of(Faults.ambiguous(file, own.doubtfulLine(), name, own.isDated()))
                        : Optional.empty(),
                kinds == Kinds.ANY
                        && style.filter(csv -> csv.unnamed().contains(place)).isPresent());
    }

    private void warnOfNumbers(String column, Evidence values, Reading reading, String how) {
        if ((values.kinds(reading) & Kinds.NUMBERS) != 0) {
            warn.accept(
                    "In column " + column + ", a value like " + how + ". Set source.decimal_separator to settle that.");
        }
    }
}
