package dev.bulkhead.state;

import dev.bulkhead.model.Changes;
import dev.bulkhead.model.ErrorChain;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;

/** The store in a job's state folder. A reader sees it as it was when it first looked. */
final class H2Store implements StateStore {
    static final String FILE = "state.mv.db";
    static final String DRAFT = FILE + ".next";

    /** The file is written anew when it is this much larger than twice what it holds. */
    static final long SLACK = 1 << 20;

    /** Opens a file in the mode {@code r} or {@code rw}. */
    interface Disk {
        RandomAccessFile open(File file, String mode) throws IOException;
    }

    private final Path folder;
    private final Path path;
    private final Disk disk;
    private final boolean writable;
    private @Nullable H2File open;
    private long compactAgainAt;
    private boolean closed;

    private H2Store(Path folder, Disk disk, boolean writable) {
        this.folder = folder;
        this.path = folder.resolve(FILE);
        this.disk = disk;
        this.writable = writable;
    }

    static H2Store reader(Path folder) {
        return new H2Store(folder, RandomAccessFile::new, false);
    }

    /** Only for the holder of the folder. */
    static H2Store writer(Path folder, Disk disk) {
        return new H2Store(folder, disk, true);
    }

    @Override
    public synchronized void write(Visitor<Changes> work) throws IOException {
        if (!writable) {
            throw new IllegalStateException("the store is open for reading only");
        }
        H2File file = file();
        boolean committed = false;
        try {
            work.visit(file);
            commit(file);
            committed = true;
        } catch (MVStoreException e) {
            throw explain(e);
        } finally {
            if (!committed) {
                release();
            }
        }
        if (file.size() > Math.max(2 * file.liveSize() + SLACK, compactAgainAt)) {
            compact(file.size());
        }
    }

    @Override
    public synchronized List<Entry> page(String prefix, String after) throws IOException {
        try {
            return open == null && Files.notExists(path) ? List.of() : file().page(prefix, after);
        } catch (MVStoreException e) {
            throw explain(e);
        }
    }

    @Override
    public synchronized Size size() throws IOException {
        try {
            return open == null && Files.notExists(path) ? new Size(0, 0) : new Size(file().entries(), file().size());
        } catch (MVStoreException e) {
            throw explain(e);
        }
    }

    @Override
    public boolean hasWriter() throws IOException {
        try {
            return writable || FolderLock.runner(folder).isPresent();
        } catch (IOException e) {
            throw explain(e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        release();
    }

    private void release() {
        if (open != null) {
            open.close();
            open = null;
        }
    }

    private void commit(H2File file) throws StoreException {
        try {
            file.commit();
        } catch (IOException e) {
            throw explain(e);
        }
    }

    private void compact(long size) {
        try {
            writeAnew();
            compactAgainAt = 0;
        } catch (IOException | MVStoreException noRoom) {
            // The old file is whole. If the disk is indeed full, a write will say so.
            compactAgainAt = size + size / 4;
        }
    }

    /** The file appears under its name only when it is complete, so an empty one is always damage. */
    private void writeAnew() throws IOException {
        Path draft = folder.resolve(DRAFT);
        try {
            try (H2File copy = open(draft, false)) {
                if (open != null) {
                    keepPermissions(draft);
                }
                scan("", entry -> copy.put(entry.key(), entry.value()));
                copy.commit();
            }
            release();
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            syncFolder();
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private H2File file() throws StoreException {
        try {
            if (closed) {
                throw StoreException.closed();
            }
            if (open == null) {
                if (writable && Files.notExists(path)) {
                    writeAnew();
                }
                open = open(path, true);
            }
            return open;
        } catch (IOException | MVStoreException e) {
            throw explain(e);
        }
    }

    private H2File open(Path which, boolean existing) throws IOException {
        RandomAccessFile raw = disk.open(which.toFile(), writable ? "rw" : "r");
        try {
            SealedFile sealed = new SealedFile(raw);
            if (existing) {
                sealed.verify(which);
            }
            if (writable) {
                sealed.trim();
            }
            return new H2File(raw, sealed, writable);
        } catch (IOException | RuntimeException e) {
            raw.close();
            throw e;
        }
    }

    /** The file may hold rows, and the user may have hidden it from others. */
    private void keepPermissions(Path draft) {
        try {
            Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(path));
        } catch (IOException | UnsupportedOperationException none) {
            // The file system has no such permissions.
        }
    }

    /** Makes the new name outlast a power failure. */
    private void syncFolder() {
        boolean interrupted = Thread.interrupted();
        try (FileChannel names = FileChannel.open(folder, StandardOpenOption.READ)) {
            names.force(true);
        } catch (IOException unsupported) {
            // Windows cannot open a folder, and some file systems cannot sync one.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private StoreException explain(Exception error) {
        for (Throwable cause : ErrorChain.of(error)) {
            if (cause instanceof StoreException explained) {
                return explained;
            } else if (cause instanceof OutOfMemoryError exhausted) {
                throw exhausted;
            } else if (cause instanceof IOException refusal) {
                return FileErrors.refused("The state store " + path, refusal);
            }
        }
        return SealedFile.damaged(path, "H2 says: " + error.getMessage());
    }
}
