package dev.bulkhead.connector.mysql.binlog;

import com.github.luben.zstd.ZstdInputStream;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The events that a server sends, one at a time and in bounded memory. Those of a compressed transaction follow it. */
public final class BinlogEvents implements AutoCloseable {

    private static final int HEADER = 19;
    private static final int CHECKSUM = 4;
    private static final int FULL_PACKET = 0xffffff;
    private static final int END_OF_LOG = 0xfe;
    private static final int KEPT_OF_TOO_LARGE = 1 << 17;
    private static final int FIELD_COMPRESSION = 2;
    private static final int ZSTD = 0;

    private final InputStream wire;
    private final Message message = new Message();
    private boolean checksums;
    private @Nullable InputStream unpacked;

    BinlogEvents(InputStream wire) {
        this.wire = wire;
    }

    public BinlogEvent next() throws SQLException {
        try {
            if (unpacked != null) {
                byte[] header = unpacked.readNBytes(HEADER);
                if (header.length > 0) {
                    return read(header, unpacked, false);
                }
                close();
            }
            int marker = message.open();
            if (marker == BinlogLink.ERROR) {
                throw BinlogLink.error(message.readAllBytes());
            } else if (marker == END_OF_LOG) {
                throw new EOFException("the server has ended it");
            }
            return read(exactly(message, HEADER), message, checksums);
        } catch (IOException failure) {
            throw BinlogLink.translate(failure);
        }
    }

    /** Whether more is known to have arrived. */
    public boolean hasMore() throws IOException {
        return wire.available() > 0;
    }

    private BinlogEvent read(byte[] header, InputStream in, boolean summed) throws IOException {
        ByteBuffer fields = Wire.of(header);
        long seconds = Wire.little(fields, 4);
        int type = fields.get() & 0xff;
        long server = Wire.little(fields, 4);
        long length = Wire.little(fields, 4) - HEADER - (summed && type != BinlogEvent.FORMAT ? CHECKSUM : 0);
        long end = Wire.little(fields, 4);
        int flags = fields.getShort();
        boolean whole = length <= Batch.MAX_ROW_BYTES;
        byte[] body;
        if (type == BinlogEvent.PAYLOAD) {
            body = new byte[0];
            unpacked = unpack(length);
        } else if (!whole) {
            body = exactly(in, KEPT_OF_TOO_LARGE);
            in.skipNBytes(length - body.length);
        } else {
            body = exactly(in, (int) length);
            if (type == BinlogEvent.FORMAT) {
                checksums = body[body.length - CHECKSUM - 1] == 1;
            } else if (summed) {
                verify(header, body, exactly(in, CHECKSUM));
            }
        }
        return new BinlogEvent(type, seconds, server, end, flags, body, whole);
    }

    private static void verify(byte[] header, byte[] body, byte[] expected) throws IOException {
        CRC32 sum = new CRC32();
        sum.update(header);
        sum.update(body);
        if ((int) sum.getValue() != Wire.of(expected).getInt()) {
            throw new IOException("an event does not match its checksum");
        }
    }

    /** The payload follows fields that each have a type, a length and a value, and a zero. */
    private InputStream unpack(long length) throws IOException {
        long left = length - 1;
        long compression = -1;
        for (int field = exactly(message, 1)[0]; field != 0; field = exactly(message, 1)[0]) {
            byte[] value = exactly(message, exactly(message, 1)[0]);
            left -= 2 + value.length;
            compression = field == FIELD_COMPRESSION ? Wire.packed(Wire.of(value)) : compression;
        }
        message.limit = left;
        if (compression != ZSTD && compression != 0xff) {
            throw new Refusal(
                    Scope.FATAL,
                    "the binlog has a transaction that is compressed in an unknown way",
                    "Turn binlog_transaction_compression off, and run the job with --fresh");
        }
        return new BufferedInputStream(compression == ZSTD ? new ZstdInputStream(message) : message);
    }

    private static byte[] exactly(InputStream in, int count) throws IOException {
        byte[] bytes = new byte[count];
        if (in.readNBytes(bytes, 0, count) < count) {
            throw new EOFException("the server has closed it");
        }
        return bytes;
    }

    @Override
    public void close() throws IOException {
        if (unpacked != null) {
            unpacked.close();
            unpacked = null;
        }
    }

    /** One answer of the server, however many packets it takes. */
    private final class Message extends InputStream {

        private int left;
        private boolean continued;
        private long limit;

        /** Moves past the rest of this one, and returns the first byte of the next. */
        int open() throws IOException {
            while (hasMore()) {
                wire.skipNBytes(left);
                left = 0;
            }
            continued = true;
            limit = Long.MAX_VALUE;
            return read();
        }

        private boolean hasMore() throws IOException {
            while (left == 0 && continued) {
                left = (int) Wire.little(Wire.of(exactly(wire, 4)), 3);
                continued = left == FULL_PACKET;
            }
            return left > 0;
        }

        @Override
        public int read() throws IOException {
            return limit > 0 && hasMore() ? exactly(this, 1)[0] & 0xff : -1;
        }

        @Override
        public int read(byte[] bytes, int from, int wanted) throws IOException {
            if (limit == 0 || !hasMore()) {
                return -1;
            }
            int count = wire.read(bytes, from, (int) Math.min(Math.min(wanted, left), limit));
            if (count < 0) {
                throw new EOFException("the server has closed it");
            }
            left -= count;
            limit -= count;
            return count;
        }
    }
}
