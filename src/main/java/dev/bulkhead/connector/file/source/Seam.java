package dev.bulkhead.connector.file.source;

import dev.bulkhead.connector.file.source.folder.Checksum;
import dev.bulkhead.connector.file.source.folder.Content;
import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Faults;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.connector.file.source.text.Encoding;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Where a file that has grown ended before.
 *
 * @param width how many bytes a line feed takes
 */
record Seam(DataFile file, Checksum start, Charset charset, int width) {

    static Seam of(DataFile file, Checksum start, Optional<Charset> given) throws IOException {
        Encoding encoding = Encoding.of(file, given, false);
        String name = encoding.packed() ? "" : encoding.charset().name();
        int width = name.contains("UTF-32") ? 4 : name.contains("UTF-16") ? 2 : 1;
        return new Seam(file, start, width > 1 ? encoding.charset() : StandardCharsets.ISO_8859_1, width);
    }

    /** A line's end may come only with the next line. In gzip a further member follows. */
    boolean endsRow() throws IOException {
        if (start.size() % width != 0) {
            return false;
        }
        try (InputStream in = Content.raw(Part.whole(file).startingAt(start.size() - width, 1))) {
            String around = new String(in.readNBytes(2 * width), charset);
            return around.contains("\n") || around.contains("\r") || (around.endsWith("\037") && in.read() == 0x8b);
        }
    }

    /** From the start of the line that it lies in. */
    Part lastLineOn(BooleanSupplier stopped) throws IOException {
        if (width == 1) {
            return Part.whole(file).startingAt(start.lastLine(), start.lines() + 1);
        }
        Part rest = Part.whole(file);
        byte[] unit = new byte[width];
        try (InputStream in = new BufferedInputStream(Content.raw(rest.until(start.size())))) {
            for (long end = width; in.readNBytes(unit, 0, width) == width; end += width) {
                if (new String(unit, charset).equals("\n")) {
                    Faults.stopIf(stopped.getAsBoolean());
                    rest = rest.startingAt(end, rest.line() + 1);
                }
            }
        }
        return rest;
    }
}
