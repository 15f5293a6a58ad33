package dev.bulkhead.connector.file.source.text;

import dev.bulkhead.connector.file.source.folder.Content;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.model.Batch;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** The text of a part of a file. After some lines, the rest may be read as it is. */
final class Lines extends Reader {

    /** The most letters of one row. */
    static final int MOST_LETTERS = Math.min(64 << 20, Batch.MAX_ROW_BYTES / 4);

    private final Reader in;
    private final char[] buffer = new char[8 << 10];
    private int next;
    private int length;

    private boolean atStart;

    private long number;

    Lines(Part part, Charset charset) throws IOException {
        in = Content.text(part, charset);
        atStart = part.from() == 0;
        number = part.line();
    }

    /** That of the next line. */
    long number() {
        return number;
    }

    /** Without its ending, and cut just after {@link #MOST_LETTERS}. */
    @Nullable
    String line() throws IOException {
        if (!refill()) {
            return null;
        }
        number++;
        StringBuilder line = new StringBuilder();
        do {
            int from = next;
            while (next < length && buffer[next] != '\n' && buffer[next] != '\r') {
                next++;
            }
            line.append(buffer, from, Math.min(next - from, MOST_LETTERS + 1 - line.length()));
            if (next < length) {
                if (buffer[next++] == '\r' && refill() && buffer[next] == '\n') {
                    next++;
                }
                break;
            }
        } while (refill());
        return line.toString();
    }

    /** Passes over the lines before this one. */
    void skipTo(long line) throws IOException {
        for (boolean more = true; more && number < line; ) {
            more = line() != null;
        }
    }

    private boolean refill() throws IOException {
        while (next == length) {
            next = 0;
            length = Math.max(0, in.read(buffer));
            if (length == 0) {
                return false;
            }
            next = atStart && buffer[0] == '\uFEFF' ? 1 : 0;
            atStart = false;
        }
        return true;
    }

    @Override
    public int read(char[] into, int at, int count) throws IOException {
        if ((atStart || next < length) && refill()) {
            int read = Math.min(count, length - next);
            System.arraycopy(buffer, next, into, at, read);
            next += read;
            return read;
        }
        return in.read(into, at, count);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
