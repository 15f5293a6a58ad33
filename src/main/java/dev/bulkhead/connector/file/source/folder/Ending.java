package dev.bulkhead.connector.file.source.folder;

import dev.bulkhead.storage.FileChangedException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Locale;

/** Whether a file ends where a writer would stop. */
enum Ending {
    /** It has not been looked at. */
    UNKNOWN,
    PLAUSIBLE,
    /** Within a line or a gzip member, or before Parquet's footer. */
    DOUBTFUL;

    /** Only unpacking tells where gzip ends. For a larger file, waiting is cheaper. */
    private static final long MOST_UNPACKED_BYTES = 16 << 20;

    static Ending of(DataFile file) {
        try {
            boolean packed = file.name().toLowerCase(Locale.ROOT).endsWith(".gz");
            return (packed ? unpacks(file) : hasLastBytes(file)) ? PLAUSIBLE : DOUBTFUL;
        } catch (FileChangedException | EOFException unfinished) {
            return DOUBTFUL;
        } catch (IOException unreadable) {
            // Whoever reads its rows says why.
            return PLAUSIBLE;
        }
    }

    private static boolean unpacks(DataFile file) throws IOException {
        if (file.stored().size() > MOST_UNPACKED_BYTES) {
            return false;
        }
        try (InputStream in = Content.unpacked(Part.whole(file))) {
            in.transferTo(OutputStream.nullOutputStream());
            return true;
        }
    }

    private static boolean hasLastBytes(DataFile file) throws IOException {
        ByteBuffer last = ByteBuffer.allocate(2);
        try (SeekableByteChannel channel = file.store().open(file.stored())) {
            channel.position(Math.max(0, file.stored().size() - 2)).read(last);
        }
        if (file.format() == Format.PARQUET) {
            // Its footer ends in PAR1.
            return last.get(0) == 'R' && last.get(1) == '1';
        }
        // In UTF-16, a zero may follow the line's end.
        byte end = last.get(1) == 0 ? last.get(0) : last.get(1);
        return end == '\n' || end == '\r';
    }
}
