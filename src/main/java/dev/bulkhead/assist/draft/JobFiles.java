package dev.bulkhead.assist.draft;

import dev.bulkhead.seatunnel.SeaTunnelFile;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/** Saves a valid draft, whole or not at all. */
public final class JobFiles {

    private JobFiles() {}

    /** Fails if no job file can be saved there, whether or not one exists. */
    public static void requireFit(Path file) throws IOException {
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || (Files.exists(file) && !Files.isRegularFile(file))) {
            throw new IOException(file + " is not a plain file; name one, such as job.yaml");
        }
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new IOException(
                    "The folder " + folder + " does not exist or may not be written to; create it, or name another");
        }
        requireYaml(file, "");
    }

    /**
     * A file that is replaced keeps its permissions, and a link to it stays one.
     *
     * @throws FileAlreadyExistsException unless it may {@code overwrite}, also for a file that appears meanwhile
     */
    public static void save(Path file, Outcome.Valid draft, boolean overwrite) throws IOException {
        requireFit(file);
        requireYaml(file, draft.yaml());
        boolean replaces = overwrite && Files.exists(file);
        Path target = replaces ? file.toRealPath() : file;
        Path next = target.resolveSibling(".bulkhead-" + UUID.randomUUID() + ".tmp");
        try {
            Files.writeString(
                    next,
                    draft.yaml(),
                    StandardOpenOption.CREATE_NEW,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.SYNC);
            if (replaces && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
                Files.setPosixFilePermissions(next, Files.getPosixFilePermissions(target));
            }
            if (overwrite) {
                Files.move(next, target, StandardCopyOption.ATOMIC_MOVE);
            } else {
                create(target, next);
            }
        } finally {
            Files.deleteIfExists(next);
        }
    }

    /** A link cannot replace a file, whereas a move only looks before it does. */
    private static void create(Path file, Path written) throws IOException {
        try {
            Files.createLink(file, written);
        } catch (FileAlreadyExistsException taken) {
            throw taken;
        } catch (FileSystemException | UnsupportedOperationException noLinks) {
            Files.move(written, file);
        }
    }

    private static void requireYaml(Path file, String text) throws IOException {
        if (SeaTunnelFile.recognises(file, text)) {
            throw new IOException(file + " would be read as a SeaTunnel file; let its name end in .yaml");
        }
    }
}
