package dev.bulkhead.state;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;

/** The file system's refusals, in a user's words. */
final class FileErrors {
    private FileErrors() {}

    static StoreException unusable(Path folder, IOException error) {
        return refused("The state folder " + folder, error);
    }

    static StoreException refused(String what, IOException error) {
        return new StoreException(
                StoreException.Reason.REFUSED,
                what + " cannot be used (" + reason(error) + "). Mend that, or set another state.dir");
    }

    private static String reason(IOException error) {
        String message = String.valueOf(error.getMessage());
        if (error instanceof AccessDeniedException) {
            return "permission denied";
        } else if (error instanceof FileAlreadyExistsException) {
            return "a file has its name";
        } else if (error instanceof FileSystemException system && system.getReason() != null) {
            return system.getReason();
        }
        return error instanceof FileNotFoundException ? message.replaceFirst("(?s).* \\((.*)\\)$", "$1") : message;
    }
}
