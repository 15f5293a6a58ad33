package dev.bulkhead.connector.file.source.text;

import dev.bulkhead.connector.file.source.folder.Content;
import dev.bulkhead.connector.file.source.folder.DataFile;
import dev.bulkhead.connector.file.source.folder.Part;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.GZIPInputStream;

/**
 * How a file spells its letters.
 *
 * @param sure false if more of the file could show another
 * @param packed whether it is gzip
 */
public record Encoding(Charset charset, boolean sure, boolean packed) {

    public static final String WINDOWS = "windows-1252";

    private static final int BLOCK_BYTES = 64 << 10;

    /** A byte order mark counts before the job's setting. Unless it is {@code thorough}, it looks at the file's start only. */
    public static Encoding of(DataFile file, Optional<Charset> given, boolean thorough) throws IOException {
        try (InputStream in = Content.unpacked(Part.whole(file))) {
            boolean packed = in instanceof GZIPInputStream;
            byte[] block = in.readNBytes(BLOCK_BYTES);
            Optional<Charset> told = marked(block).or(() -> given).or(() -> wide(block));
            if (told.isPresent()) {
                return new Encoding(told.get(), true, packed);
            }
            Tally tally = new Tally();
            tally.add(block);
            boolean more = block.length == BLOCK_BYTES;
            while (thorough && more && !tally.isClear()) {
                byte[] next = in.readNBytes(BLOCK_BYTES);
                tally.add(next);
                more = next.length == BLOCK_BYTES;
            }
            return new Encoding(
                    tally.faults > tally.letters ? Charset.forName(WINDOWS) : StandardCharsets.UTF_8,
                    !more || tally.isClear(),
                    packed);
        }
    }

    private static Optional<Charset> marked(byte[] start) {
        String mark = HexFormat.of().formatHex(start, 0, Math.min(4, start.length));
        if (mark.equals("fffe0000") || mark.equals("0000feff")) {
            return Optional.of(Charset.forName(start[0] == 0 ? "UTF-32BE" : "UTF-32LE"));
        } else if (mark.startsWith("fffe") || mark.startsWith("feff")) {
            return Optional.of(mark.startsWith("fe") ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE);
        }
        return Optional.of(StandardCharsets.UTF_8).filter(any -> mark.startsWith("efbbbf"));
    }

    /** In UTF-16 every other byte of a separator, a digit or a Latin letter is zero. */
    private static Optional<Charset> wide(byte[] start) {
        int length = Math.min(start.length, 1024);
        int[] zeros = new int[2];
        for (int at = 0; at < length; at++) {
            zeros[at % 2] += start[at] == 0 ? 1 : 0;
        }
        return Optional.of(zeros[0] > zeros[1] ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE)
                .filter(any -> Math.abs(zeros[0] - zeros[1]) > length / 8);
    }

    /** Whether a byte that looks like a line's end, a quote or a separator always is one. */
    public boolean isCuttable() {
        return !packed
                && (charset.equals(StandardCharsets.UTF_8)
                        || charset.name().startsWith("windows-125")
                        || charset.name().startsWith("ISO-8859-")
                        || charset.equals(StandardCharsets.US_ASCII));
    }

    /** Counts the sequences beyond ASCII that are UTF-8, and those that are not. */
    private static final class Tally {
        long letters;
        long faults;
        private int owed;

        void add(byte[] block) {
            for (byte value : block) {
                if (value < 0 || owed > 0) {
                    add(value & 0xff);
                }
            }
        }

        private void add(int value) {
            if (owed > 0 && value >> 6 == 2) {
                letters += --owed == 0 ? 1 : 0;
                return;
            }
            faults += owed > 0 ? 1 : 0;
            owed = value < 0xc2 || value > 0xf4 ? 0 : value < 0xe0 ? 1 : value < 0xf0 ? 2 : 3;
            faults += value >= 0x80 && owed == 0 ? 1 : 0;
        }

        boolean isClear() {
            return Math.abs(letters - faults) >= 16;
        }
    }
}
