package dev.bulkhead.connector.iceberg.store;

import dev.bulkhead.storage.StoredFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Optional;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** A stored file for Iceberg to read. */
final class StoreInput implements InputFile {
    private static final int BUFFER_BYTES = 32 << 10;

    private final StoreIO.Place place;
    private final String location;
    private final Runnable sign;
    private Optional<StoredFile> found = Optional.empty();

    StoreInput(StoreIO.Place place, String location, Runnable sign) {
        this.sign = sign;
        this.place = place;
        this.location = location;
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public boolean exists() {
        if (found.isEmpty()) {
            found = StoreIO.unchecked(() -> place.store().stat(place.name()));
        }
        return found.isPresent();
    }

    @Override
    public long getLength() {
        return file().size();
    }

    @Override
    public SeekableInputStream newStream() {
        return new Buffered(StoreIO.unchecked(() -> place.store().open(file())));
    }

    private StoredFile file() {
        if (!exists()) {
            throw new NotFoundException("%s is missing", location);
        }
        return found.orElseThrow();
    }

    private final class Buffered extends SeekableInputStream {
        private final SeekableByteChannel channel;
        private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).flip();

        Buffered(SeekableByteChannel channel) {
            this.channel = channel;
        }

        @Override
        public long getPos() throws IOException {
            return channel.position() - buffer.remaining();
        }

        @Override
        public void seek(long position) throws IOException {
            long ahead = position - getPos();
            if (ahead >= 0 && ahead <= buffer.remaining()) {
                buffer.position(buffer.position() + (int) ahead);
            } else {
                channel.position(position);
                buffer.limit(0);
            }
        }

        @Override
        public int read() throws IOException {
            return fill() ? buffer.get() & 0xff : -1;
        }

        @Override
        public int read(byte[] target, int from, int most) throws IOException {
            sign.run();
            if (most == 0) {
                return 0;
            } else if (!buffer.hasRemaining() && most >= BUFFER_BYTES) {
                return channel.read(ByteBuffer.wrap(target, from, most));
            } else if (!fill()) {
                return -1;
            }
            int count = Math.min(most, buffer.remaining());
            buffer.get(target, from, count);
            return count;
        }

        private boolean fill() throws IOException {
            int count = 0;
            while (count >= 0 && !buffer.hasRemaining()) {
                try {
                    count = channel.read(buffer.clear());
                } finally {
                    buffer.flip();
                }
            }
            return buffer.hasRemaining();
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
