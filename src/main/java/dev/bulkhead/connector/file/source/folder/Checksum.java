package dev.bulkhead.connector.file.source.folder;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.BooleanSupplier;
import java.util.zip.CRC32;

/**
 * What the first bytes of a file are.
 *
 * @param lines how many of them end a line
 * @param lastLine where the line after those starts
 */
public record Checksum(long size, long crc, long lines, long lastLine) {

    private static final int BLOCK_BYTES = 128 << 10;

    public static Checksum of(DataFile file, long size, BooleanSupplier stopped) throws IOException {
        CRC32 crc = new CRC32();
        long lines = 0;
        long lastLine = 0;
        long offset = 0;
        byte[] block = new byte[(int) Math.max(1, Math.min(BLOCK_BYTES, size))];
        try (InputStream in = Content.raw(Part.whole(file).until(size))) {
            for (int read; (read = in.read(block)) >= 0; offset += read) {
                Faults.stopIf(stopped.getAsBoolean());
                crc.update(block, 0, read);
                for (int at = 0; at < read; at++) {
                    if (block[at] == '\n') {
                        lines++;
                        lastLine = offset + at + 1;
                    }
                }
            }
        }
        return new Checksum(offset, crc.getValue(), lines, lastLine);
    }

    public boolean matches(long otherSize, long otherCrc) {
        return size == otherSize && crc == otherCrc;
    }
}
