package dev.bulkhead.state;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * The first sector of a store's file, which a disk writes whole or not at all: H2's header, and then what the last
 * commit left.
 *
 * @param length where the committed part of the file ends
 * @param checksum the CRC-32 of that part, after the headers
 */
record Seal(int format, long length, int checksum) {
    static final int SIZE = 512;

    /** H2's header must end before here. Every format keeps its number and the sector's checksum where they are. */
    static final int START = SIZE - 20;

    private static final int END = SIZE - 4;

    /** Empty unless the sector is as it was written. */
    static Optional<Seal> of(byte[] sector) {
        ByteBuffer fields = ByteBuffer.wrap(sector).position(START);
        Seal seal = new Seal(fields.getInt(), fields.getLong(), fields.getInt());
        return fields.getInt() == checksum(sector) ? Optional.of(seal) : Optional.empty();
    }

    void writeTo(byte[] sector) {
        ByteBuffer fields = ByteBuffer.wrap(sector).position(START);
        fields.putInt(format).putLong(length).putInt(checksum).putInt(checksum(sector));
    }

    private static int checksum(byte[] sector) {
        CRC32 sum = new CRC32();
        sum.update(sector, 0, END);
        return (int) sum.getValue();
    }
}
