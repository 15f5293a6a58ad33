package dev.bulkhead.connector.file.source.text;

import dev.bulkhead.connector.file.source.folder.Content;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.model.ByteSearch;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Splits CSV in UTF-8 into values where its bytes lie, without decoding or copying them. It reads a regular row as the parser
 * does, and stops for good before any other.
 */
final class CsvScanner implements Closeable {

    /** The longest row that it takes, which is well within the parser's limit. */
    private static final int MOST_BYTES = Math.min(4 << 20, Lines.MOST_LETTERS / 4);

    private static final byte[] MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};
    private static final int CUT_SHORT = -1;
    private static final int MALFORMED = -2;

    private final InputStream in;
    private final byte separator;
    private final byte quote;
    private final CsvNulls nulls;

    /** The places of the row's values that have doubled quotes. */
    private final BitSet doubled = new BitSet();

    private byte[] buffer;
    private int next;
    private int limit;
    private boolean ended;
    private long line;

    /** The line ends within the row's values. */
    private int breaks;

    /** The style has to be {@link CsvStyle.Syntax#isSimple simple}. */
    CsvScanner(Part part, CsvStyle style, int bufferBytes) throws IOException {
        this.separator = (byte) style.syntax().separator().charAt(0);
        this.quote = (byte) style.syntax().quote();
        this.nulls = new CsvNulls(style);
        this.buffer = new byte[Math.max(MARK.length, bufferBytes)];
        this.line = part.line();
        this.in = Content.unpacked(part);
    }

    /** For the start of a file: passes over a byte order mark, and the lines before this one. */
    void skipTo(long first) throws IOException {
        refill();
        next = Arrays.equals(buffer, 0, Math.min(limit, MARK.length), MARK, 0, MARK.length) ? MARK.length : 0;
        while (line < first && !isAtEnd()) {
            while (next < limit && !isBreak(buffer[next])) {
                next++;
            }
            if (next + 1 >= limit && !ended) {
                refill();
            } else {
                next = afterBreak(next);
                line++;
            }
        }
    }

    /** Returns false at the end, and before a row that is malformed or very long. The row is valid until the next call. */
    boolean next(Row row) throws IOException {
        while (!isAtEnd()) {
            int end = scan(row);
            if (end >= 0) {
                for (int place = doubled.nextSetBit(0); place >= 0; place = doubled.nextSetBit(place + 1)) {
                    undouble(row, place);
                }
                next = end;
                line += breaks + 1L;
                return true;
            } else if (end == MALFORMED || limit - next >= MOST_BYTES) {
                break;
            }
            refill();
        }
        return false;
    }

    boolean isAtEnd() {
        return ended && next == limit;
    }

    /** Where the first row starts that it has not read. */
    long line() {
        return line;
    }

    /** Returns where the next row starts. It changes no byte, so it can start again once there are more. */
    private int scan(Row row) {
        row.begin(line, buffer);
        doubled.clear();
        breaks = 0;
        int at = next - 1;
        do {
            at++;
            at = at < limit && buffer[at] == quote ? quoted(row, at + 1) : unquoted(row, at);
        } while (at < limit && buffer[at] == separator);
        // A line feed may yet follow a carriage return.
        if (at + 1 >= limit && !ended) {
            return CUT_SHORT;
        }
        return at == limit || (at < limit && isBreak(buffer[at])) ? afterBreak(at) : MALFORMED;
    }

    private int unquoted(Row row, int from) {
        int bare = ByteSearch.unusual(buffer, from, limit, separator);
        int at = bare;
        while (at < limit && buffer[at] != separator && !isBreak(buffer[at])) {
            at = ByteSearch.control(buffer, at + 1, limit, separator);
        }
        row.mark(nulls.form(buffer, from, at, false), from, at, at == bare);
        return at;
    }

    /** Returns the place after the closing quote, which is beyond the limit if there is none. */
    private int quoted(Row row, int from) {
        int bare = ByteSearch.unusual(buffer, from, limit, quote);
        int at = bare;
        while (at < limit && (buffer[at] != quote || (at + 1 < limit && buffer[at + 1] == quote))) {
            if (buffer[at] == quote) {
                doubled.set(row.count);
                at++;
            } else if (buffer[at] == '\r' || (buffer[at] == '\n' && buffer[at - 1] != '\r')) {
                breaks++;
            }
            at = ByteSearch.control(buffer, at + 1, limit, quote);
        }
        row.mark(nulls.form(buffer, from, at, true), from, at, at == bare);
        return at + 1;
    }

    private void undouble(Row row, int place) {
        int end = row.starts[place];
        for (int at = end; at < row.ends[place]; end++) {
            byte value = buffer[at];
            buffer[end] = value;
            at += value == quote ? 2 : 1;
        }
        row.ends[place] = end;
        row.forms[place] = nulls.form(buffer, row.starts[place], end, true);
    }

    private static boolean isBreak(byte value) {
        return value == '\n' || value == '\r';
    }

    private int afterBreak(int at) {
        return at + 1 < limit && buffer[at] == '\r' && buffer[at + 1] == '\n' ? at + 2 : Math.min(limit, at + 1);
    }

    private void refill() throws IOException {
        int left = limit - next;
        if (left == buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * left);
        }
        System.arraycopy(buffer, next, buffer, 0, left);
        next = 0;
        limit = left + in.readNBytes(buffer, left, buffer.length - left);
        ended = limit < buffer.length;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
