package dev.bulkhead.connector.mysql.binlog.rows;

import dev.bulkhead.connector.mysql.binlog.Wire;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Where the values of a row lie in an event, as it was before or after a change. */
public final class RowImage {

    private static final int ABSENT = -1;
    private static final int NULL = -2;
    private static final int PATCHED = -3;

    private final byte[] bytes;
    private final int[] starts;
    private final int[] ends;

    /**
     * Reads an image, and moves past it.
     *
     * @param present a bit for each column that it has
     * @param partial whether it starts by saying which JSON values are only differences
     */
    RowImage(ByteBuffer in, List<StoredType> columns, byte[] present, boolean partial) {
        bytes = Wire.behind(in);
        starts = new int[columns.size()];
        ends = new int[columns.size()];
        BitSet patched = partial && (Wire.packed(in) & 1) != 0 ? patched(in, columns) : null;
        int count = 0;
        for (int column = 0; column < starts.length; column++) {
            count += Wire.bit(present, column) ? 1 : 0;
        }
        byte[] nulls = Wire.bitmap(in, count);
        int place = 0;
        for (int column = 0; column < starts.length; column++) {
            if (!Wire.bit(present, column)) {
                starts[column] = ABSENT;
            } else if (Wire.bit(nulls, place++)) {
                starts[column] = NULL;
            } else {
                int start = Wire.skip(in, columns.get(column).length(in));
                starts[column] = patched != null && patched.get(column) ? PATCHED : start;
                ends[column] = in.position();
            }
        }
    }

    private static BitSet patched(ByteBuffer in, List<StoredType> columns) {
        int[] json = IntStream.range(0, columns.size())
                .filter(column -> columns.get(column).form() == StoredType.Form.JSON)
                .toArray();
        byte[] bits = Wire.bitmap(in, json.length);
        BitSet patched = new BitSet();
        for (int place = 0; place < json.length; place++) {
            patched.set(json[place], Wire.bit(bits, place));
        }
        return patched;
    }

    public boolean has(int column) {
        return starts[column] != ABSENT && starts[column] != PATCHED;
    }

    public boolean omits(int column) {
        return starts[column] == ABSENT;
    }

    public boolean isNull(int column) {
        return starts[column] == NULL;
    }

    /** A value that it has, and that is not NULL. */
    public ByteBuffer value(int column) {
        return Wire.of(bytes).limit(ends[column]).position(starts[column]);
    }

    /** Whether this later image may give the column another value than the earlier one. What it lacks has stayed. */
    public boolean changes(int column, RowImage earlier) {
        if (!has(column) || !earlier.has(column)) {
            return !omits(column);
        }
        return (isNull(column) || earlier.isNull(column))
                ? isNull(column) != earlier.isNull(column)
                : !Arrays.equals(
                        bytes,
                        starts[column],
                        ends[column],
                        earlier.bytes,
                        earlier.starts[column],
                        earlier.ends[column]);
    }
}
