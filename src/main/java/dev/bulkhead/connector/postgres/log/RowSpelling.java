package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.plugin.TableChangedException;
import java.util.List;

/** Writes logged rows as a {@code COPY} of the same columns spells them. */
public final class RowSpelling {
    private static final int KEPT_BYTES = 1 << 10;

    /** The letters that follow a backslash for the bytes from 8 to 13. */
    private static final byte[] LETTERS = {'b', 't', 'n', 'v', 'f', 'r'};

    private final int[] columns;
    private final boolean[] amounts;
    private final byte[] kept = new byte[KEPT_BYTES];

    public RowSpelling(Shape shape, RowLayout layout) {
        List<String> names = layout.columnNames();
        columns = shape.places(names);
        amounts = new boolean[columns.length];
        for (int at = 0; at < columns.length; at++) {
            amounts[at] = shape.scan().description().amounts().contains(names.get(at));
        }
    }

    /** Where the layout's columns are among the table's. */
    int[] columns() {
        return columns;
    }

    public void write(RowImage row, RowEncoder out) throws TableChangedException {
        for (int at = 0; at < columns.length; at++) {
            int column = columns[at];
            if (row.isUnknown(column)) {
                out.unknownValue();
            } else if (row.isNull(column)) {
                out.nullValue();
            } else if (amounts[at]) {
                amount(row.array(column), row.start(column), row.end(column), out);
            } else {
                row.requireCharacters(column);
                text(row.array(column), row.start(column), row.end(column), out);
            }
        }
        out.endRow();
    }

    /** Makes a plain number of {@code -$1,234.50}. */
    private void amount(byte[] value, int from, int to, RowEncoder out) {
        int length = 0;
        for (int at = from; at < to; at++) {
            if (value[at] != '$' && value[at] != ',') {
                kept[length++] = value[at];
            }
        }
        out.verbatim(kept, 0, length);
    }

    private void text(byte[] value, int from, int to, RowEncoder out) {
        int escapes = 0;
        for (int at = from; at < to; at++) {
            if (needsEscape(value[at])) {
                escapes++;
            }
        }
        if (escapes == 0) {
            out.verbatim(value, from, to);
            return;
        }
        byte[] escaped = to - from + escapes <= KEPT_BYTES ? kept : new byte[to - from + escapes];
        int length = 0;
        for (int at = from; at < to; at++) {
            byte letter = value[at];
            if (needsEscape(letter)) {
                escaped[length++] = '\\';
                letter = letter == '\\' ? letter : LETTERS[letter - '\b'];
            }
            escaped[length++] = letter;
        }
        out.verbatim(escaped, 0, length);
    }

    private static boolean needsEscape(byte letter) {
        return letter <= '\r' ? letter >= '\b' : letter == '\\';
    }
}
