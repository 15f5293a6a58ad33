package dev.bulkhead.format.parquet;

import dev.bulkhead.model.Batch;
import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file's bytes. It keeps a fault in getting them apart from a fault in them, which Parquet's own errors do not. */
final class Input {

    /** The largest page or footer: it holds the widest row. */
    private static final long MOST_BYTES = Batch.MAX_ROW_BYTES + (4L << 20);

    private final SeekableByteChannel channel;
    private final String label;
    private final long size;
    private @Nullable IOException failure;

    Input(SeekableByteChannel channel, String label) throws IOException {
        this.channel = channel;
        this.label = label;
        this.size = channel.size();
    }

    String label() {
        return label;
    }

    long size() {
        return size;
    }

    /** Several may be read by turns. */
    InputStream range(long start, long length, int buffer) throws IOException {
        if (start < 0 || length < 0 || length > size - start) {
            throw new EOFException("a part of it lies outside the file");
        }
        return new BufferedInputStream(new Range(start, start + length), (int) Math.max(1, Math.min(buffer, length)));
    }

    /** Checks a size that the file gives, before so much is set aside. */
    int affordable(int bytes) throws IOException {
        if (bytes < 0) {
            throw new IOException("a part of it has a negative size");
        } else if (bytes > MOST_BYTES) {
            throw Refusal.ofTable(
                    label + " has a page or footer of more than " + (MOST_BYTES >> 20) + " MB, or is damaged",
                    "A page may take an eighth of the heap, up to 1 GB. Raise the heap (JAVA_OPTS=-Xmx4g), or write"
                            + " the file again");
        }
        return bytes;
    }

    /** Throws the channel's own error, if it had one. */
    Refusal explain(Exception error) throws IOException {
        if (failure != null) {
            throw failure;
        }
        Optional<Refusal> own = ErrorChain.find(error, Refusal.class);
        Throwable root = ErrorChain.root(error);
        return own.isPresent()
                ? own.get()
                : new Refusal(
                        Scope.TABLE,
                        label + " is damaged: "
                                + (root.getMessage() == null ? "its bytes make no sense" : root.getMessage()),
                        "Replace the file by a whole one, or move it away",
                        error);
    }

    private final class Range extends InputStream {

        private final long end;
        private long next;

        Range(long start, long end) {
            this.next = start;
            this.end = end;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] bytes, int from, int count) throws IOException {
            if (next == end) {
                return -1;
            }
            ByteBuffer target = ByteBuffer.wrap(bytes, from, (int) Math.min(count, end - next));
            try {
                channel.position(next);
                while (target.hasRemaining()) {
                    if (channel.read(target) < 0) {
                        throw new EOFException(label + " has lost its end");
                    }
                }
            } catch (IOException error) {
                failure = error;
                throw error;
            }
            next += target.position() - from;
            return target.position() - from;
        }
    }
}
