package dev.bulkhead.state;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;

/** Real files that count what is written to them, can be full, and let a test look in the middle of each write. */
final class TestDisk implements H2Store.Disk {
    private long limit = Long.MAX_VALUE;
    private long written;
    private StateStore.Visitor<File> onlooker = file -> {};

    /** No file grows beyond this. */
    void limit(long bytes) {
        limit = bytes;
    }

    void betweenBytes(StateStore.Visitor<File> look) {
        onlooker = look;
    }

    long written() {
        return written;
    }

    @Override
    public RandomAccessFile open(File file, String mode) throws IOException {
        return new RandomAccessFile(file, mode) {
            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                int fitting = (int) Math.min(length, limit - getFilePointer());
                // A sector is never torn.
                int first = fitting <= Seal.SIZE ? fitting : fitting / 2;
                super.write(bytes, from, first);
                onlooker.visit(file);
                if (first < fitting) {
                    super.write(bytes, from + first, fitting - first);
                    onlooker.visit(file);
                }
                written += fitting;
                if (fitting < length) {
                    throw new IOException("No space left on device");
                }
            }
        };
    }
}
