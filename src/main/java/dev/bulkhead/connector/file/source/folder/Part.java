package dev.bulkhead.connector.file.source.folder;

import java.util.Locale;

/**
 * Some whole rows of a file: those between two of its bytes or, in Parquet, two of its row groups.
 *
 * @param line the number of the line at {@code from}
 */
public record Part(DataFile file, long from, long to, long line) {

    public static final long END = Long.MAX_VALUE;

    public static Part whole(DataFile file) {
        return new Part(file, 0, END, 1);
    }

    /** Whether the file has nothing there, as when all of it has been read before. */
    public boolean isEmpty() {
        return from >= Math.min(to, file.stored().size());
    }

    /** How many bytes of the file it takes, unless it is a part of a Parquet file. */
    public long size() {
        return Math.min(to, file.stored().size()) - from;
    }

    public Part until(long end) {
        return new Part(file, from, end, line);
    }

    public Part startingAt(long start, long itsLine) {
        return new Part(file, start, to, itsLine);
    }

    /** About how many bytes its rows take. */
    public long weight() {
        boolean packed = file.format() == Format.PARQUET
                || file.name().toLowerCase(Locale.ROOT).endsWith(".gz");
        return size() * (packed ? 4 : 1);
    }
}
