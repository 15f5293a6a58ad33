package dev.bulkhead.connector.file.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Faults;
import dev.bulkhead.connector.file.source.folder.Names;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.connector.file.source.text.Row;
import dev.bulkhead.connector.file.source.text.Rows;
import dev.bulkhead.connector.file.source.value.Spellings;
import dev.bulkhead.connector.file.source.value.Trait;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.TableChangedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the lines of a part of a text file into rows of its table. */
final class TextReader implements PartReader {

    private final Haul haul;
    private final DataFile file;
    private final Survey.Findings findings;
    private final List<Column> columns;
    private final Rows rows;
    private final Row row = new Row();
    private Cell[] cells = {};

    /** The places of the file's columns that the table does not have. */
    private int[] strays = {};

    private int known = -1;

    TextReader(Haul haul, Part part, Survey.Findings findings, List<Column> columns) throws IOException {
        this.haul = haul;
        this.file = part.file();
        this.findings = findings;
        this.columns = columns;
        this.rows = findings.open(part);
    }

    @Override
    public boolean fill(Batch batch) throws Exception {
        while (!batch.isFull()) {
            if (!rows.next(row)) {
                return false;
            } else if (row.fault != null) {
                throw Faults.ofLine(file, row.line, row.fault).skipping(likeness(-1));
            } else if (rows.names().size() != known) {
                match();
            }
            for (int place : strays) {
                if (!row.isBlank(place)) {
                    throw haul.surprise(Faults.place(file, row.line) + " has a further column");
                }
            }
            write(batch);
        }
        return true;
    }

    private void match() throws TableChangedException {
        List<String> names = rows.names().stream().map(Names::fold).toList();
        Spellings spellings = new Spellings(haul.settings());
        known = names.size();
        cells = new Cell[columns.size()];
        for (int at = 0; at < cells.length; at++) {
            Column column = columns.get(at);
            int place = names.indexOf(Names.fold(column.name()));
            cells[at] = new Cell(column, place, trait(place), haul, spellings);
        }
        strays = IntStream.range(0, known)
                .filter(place -> !haul.has(names.get(place)))
                .toArray();
        if (IntStream.of(strays).anyMatch(place -> !trait(place).idle())) {
            throw haul.surprise(Faults.place(file, row.line) + " has a further column");
        }
    }

    private Trait trait(int place) {
        return place >= 0 && place < findings.columns().size()
                ? findings.columns().get(place)
                : Trait.unseen("", false);
    }

    private void write(Batch batch) throws TableChangedException {
        try {
            for (int at = 0; at < cells.length; at++) {
                Cell.Result result = cells[at].write(row, batch);
                if (result != Cell.Result.WRITTEN) {
                    throw refusal(cells[at].column, result).skipping(likeness(at));
                }
            }
        } catch (Refusal refusal) {
            batch.dropUnfinishedRow();
            throw refusal.skipped().isPresent()
                    ? refusal
                    : new Refusal(Scope.ROW, Faults.place(file, row.line) + ": " + refusal.getMessage(), refusal.hint())
                            .skipping(likeness(-1));
        }
        batch.advance(cells.length == 0 ? 0 : -1);
        batch.put((byte) '\n');
        batch.endRow();
    }

    /** Throws instead if a look at all of the table's rows may find a better way to read them. */
    private Refusal refusal(Column column, Cell.Result result) throws TableChangedException {
        boolean mendable =
                switch (result) {
                    case UNREADABLE -> !findings.encoding().sure();
                    case MISFIT -> !haul.isDeclared(column);
                    case OTHER_READING -> true;
                    default -> false;
                };
        if (mendable && !haul.isThorough()) {
            throw haul.surprise(Faults.place(file, row.line) + " has a value in column " + column.name()
                    + " that is unlike the first rows'");
        } else if (result == Cell.Result.MISSING) {
            return Faults.ofValue(
                    file,
                    row.line,
                    column.name(),
                    "is a part of the key, and has no value",
                    "Mend the line, or correct source.key");
        } else if (result == Cell.Result.UNREADABLE) {
            return Faults.ofValue(
                    file,
                    row.line,
                    column.name(),
                    "has bytes that are no characters in " + findings.encoding().charset(),
                    "Mend the line, or set source.encoding");
        }
        String value = row.text(cells[columns.indexOf(column)].place);
        return Faults.ofValue(
                file,
                row.line,
                column.name(),
                "has the type " + column.nativeType() + ", which does not hold \"" + readable(value, 60) + '"',
                "Mend the line, give the column another type in source.columns, or say how it is spelled: see"
                        + " source.null_text, source.decimal_separator, source.date_order and source.date_format");
    }

    /** The line's values, as far as they can be told. All are inexact unless one is named. */
    private RowValues likeness(int faulty) {
        List<@Nullable String> values = new ArrayList<>();
        Set<Integer> inexact = new HashSet<>();
        for (int at = 0; at < columns.size(); at++) {
            int place = faulty < 0 ? at : cells[at].place;
            Batch one = new Batch();
            if (faulty >= 0 && cells[at].write(row, one) == Cell.Result.WRITTEN) {
                one.advance(-1);
                one.put((byte) '\n');
                values.add(RowCursor.onlyValue(one).orElse(null));
            } else {
                inexact.add(at);
                values.add(
                        row.isNull(place) ? null : readable(row.text(place), RowValues.MAX_BYTES / 4 / columns.size()));
            }
        }
        return new RowValues(values, inexact);
    }

    private static String readable(String text, int mostLetters) {
        return new String(
                text.substring(0, Math.min(text.length(), mostLetters)).getBytes(UTF_8), UTF_8);
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }
}
