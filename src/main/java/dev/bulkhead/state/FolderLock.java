package dev.bulkhead.state;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * Two bytes of one file, which the operating system unlocks when their holder dies. Jobs compete for the first. Their
 * winner also takes the second, and onlookers probe only that one, so they never make a starting job lose.
 */
final class FolderLock implements AutoCloseable {

    private static final String FILE = "lock";
    private static final int OWNER = 0;
    private static final int ALIVE = 1;

    private final FileChannel channel;

    private FolderLock(FileChannel channel) {
        this.channel = channel;
    }

    static FolderLock acquire(Path folder) throws IOException {
        FileChannel channel =
                FileChannel.open(folder.resolve(FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (tryLock(channel, OWNER, false) == null) {
                throw new JobAlreadyRunningException(folder);
            }
            channel.lock(ALIVE, 1, false);
            return new FolderLock(channel);
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    /** Looks at the folder while no job can start, unless one runs already. */
    static <T> T probe(Path folder, Look<T> look) throws IOException {
        if (Files.notExists(folder.resolve(FILE))) {
            return look.at(false);
        }
        try (FileChannel channel = FileChannel.open(folder.resolve(FILE), StandardOpenOption.READ)) {
            return look.at(tryLock(channel, ALIVE, true) == null);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static @Nullable FileLock tryLock(FileChannel channel, int position, boolean shared) throws IOException {
        try {
            return channel.tryLock(position, 1, shared);
        } catch (OverlappingFileLockException heldByThisProcess) {
            return null;
        }
    }

    interface Look<T> {
        T at(boolean running) throws IOException;
    }
}
