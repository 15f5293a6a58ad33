package dev.bulkhead.state;

import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.CRC32;
import org.h2.store.fs.FileBaseDefault;

/**
 * The file under H2. It only grows, and counts only as far as its {@link Seal} says. So a crash undoes an unfinished
 * write, other processes read it without a lock, and damage is noticed where H2 alone would quietly go back to an
 * earlier version. Unlike the JDK's channels, it is not closed by an interrupt.
 */
final class SealedFile extends FileBaseDefault {
    private static final int BLOCK = 4096;

    /** H2 has its header in each of the first two blocks. Here they are in memory, and reach the disk in the seal. */
    private static final int HEADERS = 2 * BLOCK;

    private final RandomAccessFile file;
    private final byte[] headers = new byte[HEADERS];
    private final CRC32 checksum = new CRC32();
    private long sealed;
    private long length;

    /** A file that is new, until {@link #verify} is called. */
    SealedFile(RandomAccessFile file) {
        this.file = file;
    }

    /** Reads the seal, and checks all that it covers. */
    void verify(Path path) throws IOException {
        try {
            Seal seal = readSeal().orElseThrow(() -> damaged(path, "its header is not intact"));
            if (seal.format() > StateStore.FORMAT) {
                throw StoreException.newer(path.toString(), seal.format());
            }
            byte[] part = new byte[16 * BLOCK];
            file.seek(HEADERS);
            for (long left = seal.length() - HEADERS; left > 0; left -= part.length) {
                int size = (int) Math.min(left, part.length);
                file.readFully(part, 0, size);
                checksum.update(part, 0, size);
            }
            if ((int) checksum.getValue() != seal.checksum()) {
                throw damaged(path, "its checksum is wrong");
            }
            System.arraycopy(headers, 0, headers, BLOCK, Seal.START);
            sealed = seal.length();
            length = sealed;
        } catch (EOFException e) {
            throw damaged(path, "it is cut short");
        }
    }

    static StoreException damaged(Path path, String how) {
        return new StoreException(
                StoreException.Reason.DAMAGED,
                "The state store " + path + " is damaged: " + how + ". Restore it from a backup, or move it away to go"
                        + " on without the job's history. The job's progress is safe in the sink");
    }

    /** Commits what has been written. The data must be on the disk before the seal that vouches for it. */
    void seal() throws IOException {
        if (length > sealed) {
            file.getFD().sync();
            sealed = length;
            new Seal(StateStore.FORMAT, length, (int) checksum.getValue()).writeTo(headers);
            file.seek(0);
            file.write(headers, 0, Seal.SIZE);
            file.getFD().sync();
        }
    }

    /** Gives back the space of what was never committed. Only for the writer, and not while H2 uses the file. */
    void trim() throws IOException {
        if (file.length() > sealed) {
            file.setLength(sealed);
        }
    }

    @Override
    public long size() {
        return length;
    }

    @Override
    public synchronized int read(ByteBuffer into, long position) throws IOException {
        int size = (int) Math.min(into.remaining(), (position < HEADERS ? HEADERS : length) - position);
        if (size <= 0) {
            return -1;
        }
        if (position < HEADERS) {
            into.put(headers, (int) position, size);
        } else {
            byte[] bytes = new byte[size];
            file.seek(position);
            file.readFully(bytes);
            into.put(bytes);
        }
        return size;
    }

    @Override
    public synchronized int write(ByteBuffer from, long position) throws IOException {
        int size = Math.min(from.remaining(), position < HEADERS ? HEADERS - (int) position : 64 * BLOCK);
        if (position < HEADERS) {
            from.get(headers, (int) position, size);
        } else if (position == length) {
            byte[] bytes = new byte[size];
            from.get(bytes);
            file.seek(position);
            file.write(bytes, 0, size);
            checksum.update(bytes);
        } else {
            throw new IOException("H2 wrote elsewhere than at the file's end");
        }
        length = Math.max(length, position + size);
        return size;
    }

    /** The state folder's lock keeps other writers away. */
    @Override
    public FileLock tryLock(long position, long size, boolean shared) {
        return new FileLock(this, position, size, shared) {
            @Override
            public boolean isValid() {
                return true;
            }

            @Override
            public void release() {}
        };
    }

    @Override
    protected void implTruncate(long size) throws IOException {
        throw new IOException("H2 tried to shorten the file");
    }

    /** A read that meets the writer's next seal may get half of each, so only a steady sector counts as damaged. */
    private Optional<Seal> readSeal() throws IOException {
        for (int tries = 0; tries < 20; tries++) {
            file.seek(0);
            file.readFully(headers, 0, Seal.SIZE);
            Optional<Seal> seal = Seal.of(headers);
            if (seal.isPresent()) {
                return seal;
            }
            LockSupport.parkNanos(100_000);
        }
        return Optional.empty();
    }
}
