package dev.bulkhead.assist.talk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import dev.bulkhead.json.Json;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The user's folder of small JSON documents, which only they may read. Any number of processes may use it at once. */
public final class Home {
    static final int MAX_MEGABYTES = 8;
    private static final int FORMAT = 1;

    private final Optional<Path> folder;

    private Home(Optional<Path> folder) {
        this.folder = folder;
    }

    /** Creates nothing. An environment that names no place gives a home that is empty, and refuses changes. */
    public static Home of(Map<String, String> environment) {
        return new Home(place(environment, "XDG_STATE_HOME", "bulkhead")
                .or(() -> place(environment, "HOME", ".local/state/bulkhead"))
                .or(() -> place(environment, "LOCALAPPDATA", "bulkhead")));
    }

    /** A relative path counts as none, as XDG has it. */
    private static Optional<Path> place(Map<String, String> environment, String variable, String below) {
        try {
            return Optional.ofNullable(environment.get(variable))
                    .map(Path::of)
                    .filter(Path::isAbsolute)
                    .map(base -> base.resolve(below));
        } catch (InvalidPathException unusable) {
            return Optional.empty();
        }
    }

    /** Something done to the documents, which no other process changes meanwhile. */
    interface Change<T> {
        T make() throws IOException;
    }

    <T> T locked(Change<T> change) throws IOException {
        // A file's lock belongs to the whole process.
        synchronized (Home.class) {
            Path lock = file(".lock");
            try {
                Files.createDirectories(folder.orElseThrow(), mode("rwx------"));
                try (FileChannel channel = FileChannel.open(
                                lock, Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE), mode("rw-------"));
                        FileLock unused = channel.lock()) {
                    return change.make();
                }
            } catch (FileSystemException e) {
                throw unusable(e);
            }
        }
    }

    List<String> names() throws IOException {
        if (folder.filter(Files::isDirectory).isEmpty()) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder.get())) {
            return files.map(file -> String.valueOf(file.getFileName())).toList();
        } catch (FileSystemException e) {
            throw unusable(e);
        }
    }

    /** {@code reader} throws an {@link IllegalArgumentException} for a document that is not as it should be. */
    <T> Optional<T> read(String name, Function<Json.Tree, T> reader) throws IOException {
        if (folder.isEmpty()) {
            return Optional.empty();
        }
        Path file = file(name);
        if (Files.isDirectory(file)) {
            throw damaged(file, "it is a folder");
        }
        try (InputStream in = Files.newInputStream(file)) {
            ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(MAX_MEGABYTES << 20));
            String text = UTF_8.newDecoder().decode(bytes).toString();
            Json.Tree json = Json.read(text.startsWith("\uFEFF") ? text.substring(1) : text);
            long format = json.get("format").number();
            if (format > FORMAT) {
                throw new IOException(file + " has format " + format + ", and this Bulkhead knows only " + FORMAT
                        + ". Use the newer Bulkhead that wrote it");
            }
            return Optional.of(reader.apply(json));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        } catch (FileSystemException e) {
            throw unusable(e);
        } catch (JacksonException e) {
            throw damaged(
                    file,
                    e.getLocation() == null
                            ? "it is not JSON"
                            : "line " + e.getLocation().getLineNr() + " is not JSON");
        } catch (CharacterCodingException e) {
            throw damaged(file, "it is not UTF-8");
        } catch (DateTimeException e) {
            throw damaged(file, "its time is not like 2026-03-01T10:15:30Z");
        } catch (NumberFormatException e) {
            throw damaged(file, "its format is no whole number");
        } catch (IllegalArgumentException e) {
            throw damaged(file, String.valueOf(e.getMessage()));
        }
    }

    /** The items of a field that has to be a list. */
    static List<Json.Tree> list(Json.Tree json, String name) {
        Json.Tree field = json.get(name);
        if (!field.text().isEmpty() || !field.fields().isEmpty()) {
            throw new IllegalArgumentException(name + " is no list");
        }
        return field.items();
    }

    /** Replaces a document atomically. Only for a {@link Change}. */
    void write(String name, Json.Fields fields) throws IOException {
        byte[] content = Json.object(
                json -> {
                    json.writeNumberField("format", FORMAT);
                    fields.writeTo(json);
                },
                true);
        if (content.length >= MAX_MEGABYTES << 20) {
            throw new IOException(
                    file(name) + " would pass the limit of " + MAX_MEGABYTES + " MB. Start anew with /new");
        }
        Path next = file(".next");
        Files.deleteIfExists(next);
        Files.createFile(next, mode("rw-------"));
        try (FileOutputStream out = new FileOutputStream(next.toFile())) {
            out.write(content);
            out.write('\n');
            out.getFD().sync();
        }
        Files.move(next, file(name), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Whether there was such a document. Only for a {@link Change}. */
    boolean delete(String name) throws IOException {
        return Files.deleteIfExists(file(name));
    }

    private Path file(String name) throws IOException {
        return folder.orElseThrow(() -> new IOException("There is no home folder. Set XDG_STATE_HOME or HOME"))
                .resolve(name);
    }

    private FileAttribute<?>[] mode(String permissions) {
        return folder.orElseThrow()
                        .getFileSystem()
                        .supportedFileAttributeViews()
                        .contains("posix")
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }

    private static IOException damaged(Path file, String reason) {
        return new IOException(file + " is damaged (" + reason + "). Mend it, or delete it");
    }

    private static IOException unusable(FileSystemException error) {
        String reason = error instanceof AccessDeniedException
                ? "permission denied"
                : error instanceof FileAlreadyExistsException ? "a file has its name" : error.getReason();
        return new IOException(
                error.getFile() + " cannot be used" + (reason == null ? "" : " (" + reason + ")")
                        + ". Mend that, or set XDG_STATE_HOME",
                error);
    }
}
