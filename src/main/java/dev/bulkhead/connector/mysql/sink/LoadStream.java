package dev.bulkhead.connector.mysql.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A batch's rows as {@code LOAD DATA} reads them. They are converted as they go, so a wide one is never copied whole. */
final class LoadStream extends InputStream {
    private final RowForm form;
    private final RowCursor row;
    private final byte[][] sources;
    private final int[] starts;
    private final int[] ends;
    private int rowsLeft;
    private int column;
    private boolean withinEscape;
    private long expectedWarnings;
    private @Nullable Refusal refusal;

    LoadStream(RowForm form, RowCursor row, int count) {
        this.form = form;
        this.row = row;
        this.rowsLeft = count;
        this.sources = new byte[form.size()][];
        this.starts = new int[form.size()];
        this.ends = new int[form.size()];
        this.column = form.size();
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
        int out = offset;
        int limit = offset + length;
        while (out < limit && (column < sources.length || nextRow())) {
            out = copy(buffer, out, limit);
            if (out < limit && starts[column] == ends[column]) {
                buffer[out++] = (byte) (++column == sources.length ? '\n' : '\t');
            }
        }
        return out == offset && length > 0 ? -1 : out - offset;
    }

    /** The server knows all escapes of the format but those for a form feed and a vertical tab. */
    private int copy(byte[] buffer, int from, int limit) {
        byte[] source = sources[column];
        int at = starts[column];
        int end = at + Math.min(limit - from, ends[column] - at);
        int out = from;
        boolean escaped = withinEscape;
        while (at < end) {
            byte value = source[at++];
            buffer[out++] = escaped && (value == 'f' || value == 'v') ? RowCursor.unescape(value) : value;
            escaped = !escaped && value == '\\';
        }
        withinEscape = escaped;
        starts[column] = at;
        return out;
    }

    /** An exception would leave the protocol in the middle of a file, so a refused row just ends the stream. */
    private boolean nextRow() {
        if (rowsLeft == 0 || refusal != null || !row.next()) {
            return false;
        }
        try {
            for (int at = 0; at < sources.length; at++) {
                prepare(at);
            }
        } catch (Refusal refused) {
            refusal = refused;
            return false;
        }
        expectedWarnings += form.expectedWarnings(row);
        rowsLeft--;
        column = 0;
        return true;
    }

    private void prepare(int at) {
        sources[at] = row.bytes();
        starts[at] = row.start(at);
        ends[at] = row.end(at);
        if (form.admitsNull(row, at)) {
            return;
        }
        ValueForm value = form.value(at);
        try {
            if (value.isBytes()) {
                starts[at] += ValueForm.HEX_PREFIX;
            } else if (!value.respells()) {
                ends[at] = value.end(sources[at], starts[at], ends[at]);
            } else {
                String text = row.text(at);
                String respelled = value.respell(text);
                if (!respelled.equals(text)) {
                    sources[at] = respelled.getBytes(UTF_8);
                    starts[at] = 0;
                    ends[at] = sources[at].length;
                }
            }
        } catch (IllegalArgumentException misfit) {
            throw form.refuse(row, at, misfit);
        }
    }

    long expectedWarnings() {
        return expectedWarnings;
    }

    void requireNoRefusal() {
        if (refusal != null) {
            throw refusal;
        }
    }
}
