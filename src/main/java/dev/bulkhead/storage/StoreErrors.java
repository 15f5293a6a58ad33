package dev.bulkhead.storage;

import dev.bulkhead.model.Diagnosis;
import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileStore;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Objects;

/** Says how far a store's error reaches, and what can be done about it. */
public final class StoreErrors {

    private static final long FULL_BELOW = 1 << 20;

    private StoreErrors() {}

    /** Looks through the errors that wrap a store's. An unknown one has table scope. */
    public static Diagnosis diagnose(Exception error) {
        for (Throwable cause : ErrorChain.of(error)) {
            if (cause instanceof Refusal refusal) {
                return of(refusal.scope(), describe(refusal), refusal.hint());
            } else if (cause instanceof StoreException explained) {
                return explained.diagnosis();
            } else if (cause instanceof FileChangedException) {
                return of(
                        Scope.TRANSIENT,
                        describe(cause),
                        "Write a file under a name that starts with a dot, and rename it once it is complete");
            } else if (cause instanceof FileSystemException local) {
                return diagnoseLocal(local);
            }
        }
        return of(Scope.TABLE, describe(error), "Check the table's files and their folder");
    }

    private static Diagnosis diagnoseLocal(FileSystemException error) {
        String file = String.valueOf(error.getFile());
        if (error instanceof AccessDeniedException) {
            return of(Scope.TABLE, file + ": permission denied", "Give the user who runs Bulkhead access to it");
        } else if (error instanceof NoSuchFileException) {
            return of(Scope.TABLE, file + " does not exist", "Check the path, and that nothing else removes its files");
        } else if (error instanceof NotDirectoryException || error instanceof FileAlreadyExistsException) {
            return of(Scope.TABLE, file + " is not a folder", "Move that file away, or choose another path");
        }
        // Java does not give the system's error number, so the disk is asked.
        try {
            FileStore disk =
                    Files.getFileStore(LocalRoot.nearestExisting(Path.of(file).toAbsolutePath()));
            if (disk.isReadOnly()) {
                return of(Scope.SHARED, describe(error), "Make the disk writable, or choose another path");
            } else if (disk.getTotalSpace() > 0 && disk.getUsableSpace() < FULL_BELOW) {
                return of(Scope.SHARED, describe(error), "Free space on that disk");
            }
        } catch (IOException | InvalidPathException unknown) {
            error.addSuppressed(unknown);
        }
        return of(Scope.TABLE, describe(error), "Check that file, its folder and its disk");
    }

    private static String describe(Throwable error) {
        return Objects.requireNonNullElse(error.getMessage(), error.getClass().getSimpleName());
    }

    private static Diagnosis of(Scope scope, String message, String hint) {
        return new Diagnosis(scope, false, null, message, hint);
    }
}
