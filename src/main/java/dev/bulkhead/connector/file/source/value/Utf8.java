package dev.bulkhead.connector.file.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.file.source.text.Row;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.RowValues;

/** Adds a value and a tab to a batch in {@link RowFormat#TEXT}, straight from its bytes. */
public final class Utf8 {

    private static final byte[] NULL = "\\N".getBytes(UTF_8);
    private static final byte[] MIDNIGHT = " 00:00:00".getBytes(UTF_8);
    private static final byte[] UTC = "+00".getBytes(UTF_8);
    private static final int DAY_LENGTH = 10;

    private Utf8() {}

    public static void putNull(Batch batch) {
        copy(NULL, 0, NULL.length, batch);
    }

    /** Returns false if it has bytes that are no character. */
    public static boolean put(Row row, int place, Batch batch) {
        int from = row.starts[place];
        int to = row.ends[place];
        if (row.bare[place]) {
            copy(row.bytes, from, to, batch);
        } else if (RowValues.isUnicode(row.bytes, from, to - from)) {
            new RowEncoder(batch).text(row.bytes, from, to);
            batch.put((byte) '\t');
        } else {
            return false;
        }
        return true;
    }

    /** For a value that is {@link Plain}, and that this kind holds. */
    public static void putPlain(Kind kind, byte[] text, int from, int to, Batch batch) {
        int start = batch.length();
        if (kind == Kind.BOOLEAN) {
            batch.put((byte) (text[from] | Plain.LOWER_CASE));
            batch.put((byte) '\t');
        } else if (kind == Kind.TIMESTAMP && to - from == DAY_LENGTH) {
            batch.put(text, from, DAY_LENGTH);
            copy(MIDNIGHT, 0, MIDNIGHT.length, batch);
        } else if (kind == Kind.INSTANT) {
            batch.put(text, from, to - from - (text[to - 1] == 'Z' ? 1 : text[to - 3] == ':' ? 6 : 3));
            copy(UTC, 0, UTC.length, batch);
        } else {
            copy(text, from, to, batch);
        }
        if (kind == Kind.TIMESTAMP || kind == Kind.INSTANT) {
            batch.bytes()[start + DAY_LENGTH] = ' ';
        }
    }

    private static void copy(byte[] text, int from, int to, Batch batch) {
        int size = to - from;
        byte[] out = batch.reserve(size + 1L);
        System.arraycopy(text, from, out, batch.length(), size);
        out[batch.length() + size] = '\t';
        batch.advance(size + 1);
    }
}
