package dev.bulkhead.connector.mysql.log;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Holds a transaction's changes until it is known to have committed: in memory, and in a file once they are many. */
final class Spool implements AutoCloseable {

    interface Taker {
        void take(int table, byte[] change) throws Exception;
    }

    private static final int IN_MEMORY = 1 << 20;

    private final Path folder;
    private ByteBuffer recent = ByteBuffer.allocate(0);
    private @Nullable FileChannel file;
    private long filed;

    Spool(Path folder) {
        this.folder = folder;
    }

    void add(int table, byte[] change) throws IOException {
        int size = 2 * Integer.BYTES + change.length;
        if (recent.position() > 0 && recent.position() + size > IN_MEMORY) {
            flush();
        }
        if (recent.remaining() < size) {
            int capacity = Math.max(recent.position() + size, Math.min(IN_MEMORY, 2 * recent.capacity() + 256));
            recent = ByteBuffer.allocate(capacity).put(recent.flip());
        }
        recent.putInt(table).putInt(change.length).put(change);
    }

    long size() {
        return filed + recent.position();
    }

    /** Takes back what was added since it had this size. */
    void cut(long size) {
        recent.position((int) Math.max(0, size - filed));
        filed = Math.min(filed, size);
    }

    /** Frees its memory, unless that is little, for a wait that many others may share. */
    void rest() throws IOException {
        if (recent.capacity() > IN_MEMORY / 64) {
            flush();
            recent = ByteBuffer.allocate(0);
        }
    }

    private void flush() throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile(Files.createDirectories(folder), "transaction", ""),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        recent.flip();
        while (recent.hasRemaining()) {
            filed += file.write(recent, filed);
        }
        recent.clear();
    }

    void replay(Taker taker) throws Exception {
        InputStream source = new ByteArrayInputStream(recent.array(), 0, recent.position());
        if (file != null) {
            flush();
            source = new BufferedInputStream(Channels.newInputStream(file.position(0)), 1 << 16);
        }
        DataInputStream in = new DataInputStream(source);
        for (long left = size(); left > 0; ) {
            int table = in.readInt();
            byte[] change = new byte[in.readInt()];
            in.readFully(change);
            taker.take(table, change);
            left -= 2 * Integer.BYTES + change.length;
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
