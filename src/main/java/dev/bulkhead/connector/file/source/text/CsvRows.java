package dev.bulkhead.connector.file.source.text;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.RecordType;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.model.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads CSV: with the {@link CsvScanner} as far as that gets, and from there on with the parser. A line whose quotes are wrong
 * would swallow its successors, so the parser starts anew behind it.
 */
public final class CsvRows implements Rows {

    /** Each costs reading the part again up to there. */
    private static final int MOST_RESTARTS = 100;

    private static final int SCANNED_BYTES = 256 << 10;

    private final Part part;
    private final Charset charset;
    private final CsvStyle style;
    private final Handler handler;
    private @Nullable CsvScanner scanner;
    private @Nullable Lines lines;
    private @Nullable Iterator<Handler> parser;
    private boolean started;

    /** The line at which the parser is to start. */
    private long first;

    private int restarts;

    public CsvRows(Part part, Charset charset, CsvStyle style) throws IOException {
        this(part, charset, style, (int) Math.min(SCANNED_BYTES, part.weight() + 1));
    }

    /** @param scannedBytes how many the scanner reads at a time; 0 leaves all to the parser */
    CsvRows(Part part, Charset charset, CsvStyle style, int scannedBytes) throws IOException {
        this.part = part;
        this.charset = charset;
        this.style = style;
        this.handler = new Handler(style);
        this.first = part.from() == 0 ? style.firstLine() : 0;
        if (scannedBytes > 0
                && charset.equals(StandardCharsets.UTF_8)
                && style.syntax().isSimple()) {
            scanner = new CsvScanner(part, style, scannedBytes);
        }
    }

    @Override
    public List<String> names() {
        return style.names();
    }

    @Override
    public boolean next(Row row) throws IOException {
        while (scanner != null ? scan(scanner, row) : parse(row)) {
            if (row.fault != null) {
                return true;
            } else if (style.strict() || !row.isBlankFrom(0)) {
                measure(row);
                return true;
            }
        }
        return false;
    }

    private boolean scan(CsvScanner quick, Row row) throws IOException {
        if (!started && part.from() == 0) {
            quick.skipTo(first);
        }
        started = true;
        if (quick.next(row)) {
            return true;
        } else if (quick.isAtEnd()) {
            return false;
        }
        first = quick.line();
        scanner = null;
        quick.close();
        return parse(row);
    }

    private boolean parse(Row row) throws IOException {
        if (parser == null) {
            Lines text = lines != null ? lines : openAt(first);
            handler.linesBefore = text.number() - 1;
            parser = style.syntax().parser().build(handler, text).iterator();
        }
        handler.row = row;
        try {
            boolean found = parser.hasNext();
            if (found) {
                parser.next();
            }
            return found;
        } catch (UncheckedIOException unreadable) {
            throw unreadable.getCause();
        } catch (CsvParseException malformed) {
            return restart(
                    row,
                    "has a quote that is not doubled or not closed, or a value of more than " + Lines.MOST_LETTERS
                            + " characters");
        }
    }

    private void measure(Row row) {
        int width = style.names().size();
        if (row.count < style.named() || (row.count > width && !row.isBlankFrom(width))) {
            row.fault =
                    "has " + row.count + (row.count == 1 ? " value" : " values") + " for " + style.named() + " columns";
        } else {
            row.count = Math.min(row.count, width);
        }
    }

    private boolean restart(Row row, String reason) throws IOException {
        if (++restarts > MOST_RESTARTS) {
            throw Refusal.ofTable(
                    part.file().label() + ", line " + row.line + " " + reason + ", as do " + MOST_RESTARTS
                            + " before it",
                    "Have quotes within a value doubled, or set source.quote to a character that the file does not have");
        }
        String text = openAt(row.line).line();
        row.spoil(reason, Objects.requireNonNullElse(text, ""));
        parser = null;
        return text != null;
    }

    private Lines openAt(long line) throws IOException {
        close();
        Lines text = new Lines(part, charset);
        lines = text;
        text.skipTo(line);
        return text;
    }

    @Override
    public void close() throws IOException {
        if (scanner != null) {
            scanner.close();
        } else if (lines != null) {
            lines.close();
        }
    }

    /** Takes the values from the parser's buffer, without making strings of them. */
    private static final class Handler extends CsvCallbackHandler<Handler> {
        private static final char[] NOTHING = {};

        private final boolean padded;
        private final CsvNulls nulls;
        Row row = new Row();
        long linesBefore;

        Handler(CsvStyle style) {
            padded = style.syntax().padded();
            nulls = new CsvNulls(style);
        }

        @Override
        protected void beginRecord(long line) {
            row.begin(linesBefore + line);
        }

        @Override
        protected void addField(char[] buffer, int offset, int length, boolean inQuotes) {
            int skipped = padded && !inQuotes && length > 0 && row.count > 0 && buffer[offset] == ' ' ? 1 : 0;
            int place = row.count;
            row.add(Row.Form.TEXT, buffer, offset + skipped, length - skipped);
            row.forms[place] = nulls.form(row.bytes, row.starts[place], row.ends[place], inQuotes);
        }

        @Override
        protected void setEmpty() {
            addField(NOTHING, 0, 0, false);
        }

        @Override
        protected void setComment(char[] buffer, int offset, int length) {
            throw new IllegalStateException("comments are off");
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return row.count;
        }

        @Override
        protected Handler buildRecord() {
            return this;
        }
    }
}
