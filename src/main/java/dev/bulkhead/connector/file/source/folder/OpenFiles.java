package dev.bulkhead.connector.file.source.folder;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Asks Linux which files are open for writing. It tells only of the processes that this user may look at. */
final class OpenFiles {

    private OpenFiles() {}

    /** Their real paths; none on other systems. */
    static Set<Path> forWriting() {
        Set<Path> files = new HashSet<>();
        for (Path process : entries(Path.of("/proc"), "[0-9]*")) {
            for (Path descriptor : entries(process.resolve("fd"), "*")) {
                written(descriptor).ifPresent(files::add);
            }
        }
        return files;
    }

    /** A descriptor's link has the permissions with which its file was opened. */
    private static Optional<Path> written(Path descriptor) {
        try {
            return Files.getPosixFilePermissions(descriptor, LinkOption.NOFOLLOW_LINKS)
                            .contains(PosixFilePermission.OWNER_WRITE)
                    ? Optional.of(Files.readSymbolicLink(descriptor)).filter(Path::isAbsolute)
                    : Optional.empty();
        } catch (IOException closed) {
            return Optional.empty();
        }
    }

    private static List<Path> entries(Path folder, String glob) {
        List<Path> found = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
            entries.forEach(found::add);
            return found;
        } catch (IOException | DirectoryIteratorException hidden) {
            return found;
        }
    }
}
