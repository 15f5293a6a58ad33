package dev.bulkhead.connector.mysql.binlog;

import dev.bulkhead.model.Batch;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Reads the binary log's numbers and strings. Bytes that make no sense end in some {@link RuntimeException}. */
public final class Wire {

    private Wire() {}

    public static ByteBuffer of(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** All that a buffer from {@link #of} reads. */
    @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole array.
    public static byte[] behind(ByteBuffer in) {
        return in.array();
    }

    /** Without a sign, lowest byte first. */
    public static long little(ByteBuffer in, int width) {
        long value = 0;
        for (int place = 0; place < width; place++) {
            value |= (in.get() & 0xffL) << (8 * place);
        }
        return value;
    }

    /** Without a sign, highest byte first. */
    public static long big(ByteBuffer in, int width) {
        long value = 0;
        for (int place = 0; place < width; place++) {
            value = value << 8 | (in.get() & 0xff);
        }
        return value;
    }

    /** One byte, or a marker and two, three or eight. */
    public static long packed(ByteBuffer in) {
        int first = in.get() & 0xff;
        return first < 0xfb ? first : little(in, first == 0xfc ? 2 : first == 0xfd ? 3 : 8);
    }

    public static byte[] take(ByteBuffer in, long count) {
        int start = skip(in, count);
        return Arrays.copyOfRange(behind(in), start, in.position());
    }

    /** Returns where the skipped bytes start. */
    public static int skip(ByteBuffer in, long count) {
        if (count < 0 || count > in.remaining()) {
            throw new BufferUnderflowException();
        }
        int start = in.position();
        in.position(start + (int) count);
        return start;
    }

    public static byte[] bitmap(ByteBuffer in, int bits) {
        return take(in, (bits + 7) / 8);
    }

    public static boolean bit(byte[] bitmap, int place) {
        return (bitmap[place >> 3] >> (place & 7) & 1) != 0;
    }

    /** What {@link #inflate} would give. Consumes nothing. */
    public static long inflatedLength(ByteBuffer in) {
        ByteBuffer header = in.duplicate();
        return big(header, header.get() & 7);
    }

    /** The rest, which MariaDB has compressed: a byte of flags, the plain length, and the deflated bytes. */
    public static byte[] inflate(ByteBuffer in) {
        int flags = in.get();
        long length = big(in, flags & 7);
        if ((flags & 0xf0) != 0x80 || length > Batch.MAX_ROW_BYTES) {
            throw new IllegalArgumentException("is too large, or compressed in an unknown way");
        }
        Inflater inflater = new Inflater((flags & 8) != 0);
        try {
            inflater.setInput(in);
            byte[] plain = new byte[(int) length];
            if (inflater.inflate(plain) != length) {
                throw new IllegalArgumentException("is shorter than it claims to be");
            }
            return plain;
        } catch (DataFormatException damaged) {
            throw new IllegalArgumentException("is damaged", damaged);
        } finally {
            inflater.end();
        }
    }
}
