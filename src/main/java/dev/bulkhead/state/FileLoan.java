package dev.bulkhead.state;

import java.nio.channels.FileChannel;
import org.h2.mvstore.MVStore;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;
import org.jspecify.annotations.Nullable;

/** H2 takes files by name only, so an open one is lent to it under a scheme that exists for that moment. */
final class FileLoan extends FilePathWrapper {
    private final SealedFile file;

    private FileLoan(SealedFile file) {
        this.file = file;
    }

    static MVStore openEngine(SealedFile file, boolean writable) {
        FileLoan loan = new FileLoan(file);
        synchronized (FileLoan.class) {
            FilePath.register(loan);
            try {
                MVStore.Builder builder = new MVStore.Builder()
                        .fileName(loan.getScheme() + ":state")
                        .cacheSize(1)
                        .cacheConcurrency(1)
                        .autoCommitDisabled()
                        .autoCommitBufferSize(0);
                return (writable ? builder : builder.readOnly()).open();
            } finally {
                FilePath.unregister(loan);
            }
        }
    }

    @Override
    public String getScheme() {
        return "bulkhead";
    }

    @Override
    public FilePathWrapper getPath(String path) {
        name = path;
        return this;
    }

    @Override
    public @Nullable FilePath getParent() {
        return null;
    }

    @Override
    public boolean exists() {
        return false;
    }

    @Override
    public FileChannel open(String mode) {
        return file;
    }
}
