package dev.bulkhead.connector.postgres.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowValues;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Spells each column of a batch as a literal array of texts. */
final class ArrayLiterals {
    private static final byte[] NULL = "NULL".getBytes(UTF_8);

    private ArrayLiterals() {}

    /** Whether a statement can carry the rows. The driver makes several copies of one, and it is text without a NUL. */
    static boolean canCarry(Batch rows) {
        if (rows.length() > Batch.MAX_BYTES * 3 / 2) {
            return false;
        }
        byte[] bytes = rows.bytes();
        for (int at = 0; at < rows.length(); at++) {
            if (bytes[at] == 0) {
                return false;
            }
        }
        return RowValues.isUnicode(bytes, 0, rows.length());
    }

    static List<String> of(Batch rows, int columns) {
        byte[][] arrays = new byte[columns][32 + rows.length() / columns];
        int[] lengths = new int[columns];
        RowCursor row = new RowCursor(rows, columns);
        while (row.next()) {
            for (int column = 0; column < columns; column++) {
                int needed = lengths[column] + 2 * (row.end(column) - row.start(column)) + 3;
                if (needed > arrays[column].length) {
                    arrays[column] = Arrays.copyOf(arrays[column], Math.max(needed, 2 * lengths[column]));
                }
                lengths[column] = append(row, column, arrays[column], lengths[column]);
            }
        }
        return IntStream.range(0, columns)
                .mapToObj(at -> "'{" + new String(arrays[at], 0, lengths[at] - 1, UTF_8) + "}'::text[]")
                .toList();
    }

    /** Adds the value and a comma, and returns the new length. */
    private static int append(RowCursor row, int column, byte[] array, int length) {
        int out = length;
        if (row.isNull(column)) {
            System.arraycopy(NULL, 0, array, out, NULL.length);
            out += NULL.length;
        } else {
            byte[] bytes = row.bytes();
            int end = row.end(column);
            int at = row.start(column);
            array[out++] = '"';
            while (at < end) {
                byte value = bytes[at++];
                if (value == '\\') {
                    value = RowCursor.unescape(bytes[at++]);
                }
                if (value == '\\' || value == '"') {
                    array[out++] = '\\';
                } else if (value == '\'') {
                    array[out++] = value;
                }
                array[out++] = value;
            }
            array[out++] = '"';
        }
        array[out++] = ',';
        return out;
    }
}
