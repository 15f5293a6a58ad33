package dev.bulkhead.storage;

import static java.util.Objects.checkFromIndexSize;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/** What all drafts share: a small buffer, and that a draft which may lack bytes is never published. */
abstract class BufferedDraft extends Draft {

    private static final int BUFFER = 64 << 10;
    /** Java keeps a native buffer of the largest write for each thread. */
    private static final int MOST_AT_ONCE = 256 << 10;

    private byte[] buffer = new byte[0];
    private int buffered;
    private long size;
    private boolean usable = true;

    /** Keeps all that remains of the buffer. */
    abstract void append(ByteBuffer bytes) throws IOException;

    /** Empty only if it may not replace the file that has its name. */
    abstract Optional<StoredFile> complete(ByteBuffer rest, boolean replace) throws IOException;

    /** The published file, as the store will describe it from now on. */
    StoredFile settle(StoredFile completed) throws IOException {
        return completed;
    }

    /** Removes what is left, whether or not it was published. It may be called again. */
    abstract void release();

    @Override
    public final void write(int value) throws IOException {
        makeRoom(1);
        buffer[buffered++] = (byte) value;
        size++;
    }

    @Override
    public final void write(byte[] bytes, int from, int count) throws IOException {
        checkFromIndexSize(from, count, bytes.length);
        makeRoom(count);
        if (count <= BUFFER) {
            System.arraycopy(bytes, from, buffer, buffered, count);
            buffered += count;
        } else {
            pass(bytes, from, count);
        }
        size += count;
    }

    @Override
    public final long size() {
        return size;
    }

    @Override
    public final void publish() throws IOException {
        var unused = end(true);
    }

    @Override
    public final StoredFile publishVersion() throws IOException {
        return settle(end(true).orElseThrow());
    }

    @Override
    public final boolean publishIfAbsent() throws IOException {
        return end(false).isPresent();
    }

    @Override
    public final void close() {
        usable = false;
        buffer = new byte[0];
        release();
    }

    private Optional<StoredFile> end(boolean replace) throws IOException {
        requireUsable();
        try {
            return complete(ByteBuffer.wrap(buffer, 0, buffered), replace);
        } finally {
            close();
        }
    }

    private void makeRoom(int count) throws IOException {
        requireUsable();
        if (count > BUFFER - buffered) {
            pass(buffer, 0, buffered);
            buffered = 0;
        }
        if (count <= BUFFER && count > buffer.length - buffered) {
            buffer = Arrays.copyOf(buffer, Math.min(BUFFER, 2 * (buffered + count)));
        }
    }

    private void pass(byte[] bytes, int from, int count) throws IOException {
        usable = false;
        for (int done = 0; done < count; done += MOST_AT_ONCE) {
            append(ByteBuffer.wrap(bytes, from + done, Math.min(MOST_AT_ONCE, count - done)));
        }
        usable = true;
    }

    private void requireUsable() throws IOException {
        if (!usable) {
            throw new IOException("the draft is closed, or a write to it has failed");
        }
    }
}
