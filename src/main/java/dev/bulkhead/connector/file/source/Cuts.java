package dev.bulkhead.connector.file.source;

import dev.bulkhead.connector.file.source.folder.Content;
import dev.bulkhead.connector.file.source.folder.Faults;
import dev.bulkhead.connector.file.source.folder.Format;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.connector.file.source.text.CsvStyle;
import dev.bulkhead.format.parquet.ParquetFile;
import dev.bulkhead.model.ByteSearch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Cuts a large file where a row is sure to end. In CSV, that takes following every quote from the file's start. */
final class Cuts {

    private static final int BLOCK_BYTES = 256 << 10;

    private final List<Part> parts = new ArrayList<>();
    private final long size;
    private final long firstLine;
    private final int separator;
    private final int quote;
    private Part rest;
    private long line;
    private boolean quoted;
    private boolean malformed;

    /** Where the last quote closed a value. */
    private long closedAt = -2;

    private Cuts(Part part, Optional<CsvStyle> style, long size) {
        this.rest = part;
        this.line = part.line();
        this.size = size;
        this.firstLine = part.from() == 0 ? style.map(CsvStyle::firstLine).orElse(0L) : 0;
        this.separator =
                style.map(csv -> (int) csv.syntax().separator().charAt(0)).orElse(0);
        this.quote = style.map(csv -> (int) csv.syntax().quote()).orElse((int) '\n');
    }

    /** Parts of about this size that make up the given one; only that one if it cannot be cut. */
    static List<Part> of(Part part, Survey.Findings findings, long size, BooleanSupplier stopped) throws IOException {
        if (part.file().format() == Format.PARQUET) {
            return betweenGroups(part, size);
        }
        boolean simple = findings.style().map(csv -> csv.syntax().isSimple()).orElse(true);
        if (!simple || !findings.encoding().isCuttable()) {
            return List.of(part);
        }
        // An even number of equal parts keeps the workers busy to the end.
        long count = (part.size() / size / 2 + 1) * 2;
        Cuts cuts = new Cuts(part, findings.style(), part.size() / count + 1);
        try (InputStream in = Content.raw(part)) {
            // The first byte of the block is the last of the one before.
            byte[] block = new byte[BLOCK_BYTES + 1];
            block[0] = '\n';
            long offset = part.from() - 1;
            for (int read; !cuts.malformed && (read = in.readNBytes(block, 1, BLOCK_BYTES)) > 0; offset += read) {
                Faults.stopIf(stopped.getAsBoolean());
                cuts.scan(block, read + 1, offset);
                block[0] = block[read];
            }
        }
        cuts.parts.add(cuts.rest);
        return cuts.malformed || cuts.quoted ? List.of(part) : cuts.parts;
    }

    private void scan(byte[] block, int length, long offset) {
        malformed |= closedAt == offset && !mayFollowQuote(block[1]);
        byte mark = (byte) quote;
        for (int at = ByteSearch.control(block, 1, length, mark);
                at < length;
                at = ByteSearch.control(block, at + 1, length, mark)) {
            byte value = block[at];
            if (value == '\n' || value == '\r') {
                line += value == '\n' && block[at - 1] == '\r' ? 0 : 1;
                if (value == '\n' && !quoted && offset + at + 1 - rest.from() >= size && line > firstLine) {
                    parts.add(rest.until(offset + at + 1));
                    rest = rest.startingAt(offset + at + 1, line);
                }
            } else if (value == mark && line >= firstLine) {
                meetQuote(block, at, length, offset);
            }
        }
    }

    /** As for the parser, a quote within a value that did not start with one is a letter like any other. */
    private void meetQuote(byte[] block, int at, int length, long offset) {
        if (quoted) {
            quoted = false;
            closedAt = offset + at;
            malformed |= at + 1 < length && !mayFollowQuote(block[at + 1]);
        } else {
            quoted = closedAt == offset + at - 1 || endsValue(block[at - 1]);
            // A byte order mark may stand before the first value, or may not.
            malformed |= !quoted && offset + at == 3;
        }
    }

    private boolean mayFollowQuote(byte value) {
        return value == quote || endsValue(value);
    }

    private boolean endsValue(byte value) {
        return value == separator || value == '\n' || value == '\r';
    }

    private static List<Part> betweenGroups(Part whole, long size) throws IOException {
        List<ParquetFile.RowGroup> groups;
        try (SeekableByteChannel channel =
                whole.file().store().open(whole.file().stored())) {
            groups = ParquetFile.open(channel, whole.file().label()).rowGroups();
        }
        List<Part> parts = new ArrayList<>();
        Part rest = whole;
        long bytes = 0;
        for (int at = 0; at < groups.size(); at++) {
            if (bytes >= size) {
                parts.add(rest.until(at));
                rest = rest.startingAt(at, 1);
                bytes = 0;
            }
            bytes += groups.get(at).bytes();
        }
        parts.add(rest);
        return parts;
    }
}
