package dev.bulkhead.storage;

import dev.bulkhead.option.Options;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The files below one root. Any thread may use it. {@link StoreErrors#diagnose} explains what it throws.
 *
 * <p>A name is relative to the root, with {@code /} between its parts; the root itself is the folder {@code ""}. A name that
 * is absolute, has a part that is empty, {@code .} or {@code ..}, or leads out through a symbolic link, is refused. Folders
 * come into being with their first file. What a method has changed is durable when it returns.
 */
public interface Store extends AutoCloseable {

    /** How a {@link #move} ended. */
    enum Move {
        DONE,
        /** The file is gone or is no longer that version. It was left as it is; a copy of that version may have been made. */
        CHANGED,
        /** The new name holds other bytes, or is the old one. Both files were left as they are. */
        TAKEN
    }

    /** The version of a file that was meant to go. */
    record Deletion(String name, String version) {}

    /** What lies directly in a folder, each list in the order of its names. */
    record Children(List<StoredFile> files, List<String> folders) {}

    /**
     * Touches nothing yet.
     *
     * @param location a local path or {@code s3://bucket/prefix}
     * @param options with the keys of {@link StoreOptions#RULES}
     * @throws IllegalArgumentException as {@link StoreOptions#check} does
     */
    static Store open(String location, Options options) {
        StoreOptions.check(location, options);
        return StoreOptions.isS3(location) ? S3Store.of(location, options) : LocalStore.of(location);
    }

    /** A file's or folder's full path or {@code s3://} address, without a slash at its end. It holds no secret. */
    String locate(String name);

    /** Equal for two stores with the same root. That of a root within this one starts with it and a slash. */
    String identity() throws IOException;

    /** Fails unless the store answers now. A root that does not exist yet is no fault, but a missing bucket is. */
    void ping() throws IOException;

    /** Fails if the user plainly may not create a file in the folder, which need not exist. Leaves nothing behind. */
    void requireWritable(String folder) throws IOException;

    /** The files at any depth below the folder, in the order of their names; none if it is missing. Never a draft. */
    List<StoredFile> list(String folder) throws IOException;

    /** Empty if the folder does not exist, which on S3 is when nothing lies below it. A bucket's root always exists. */
    Optional<Children> children(String folder) throws IOException;

    /** Empty unless a file has this name. */
    Optional<StoredFile> stat(String name) throws IOException;

    /**
     * Reads this version, without a buffer. If the file is no longer that version, this call or a read throws a {@link
     * FileChangedException} before any byte of another version is handed out.
     */
    SeekableByteChannel open(StoredFile file) throws IOException;

    /** The same from start to end. */
    default InputStream read(StoredFile file) throws IOException {
        return Channels.newInputStream(open(file));
    }

    /** All of a small file, in whatever version it has now. Empty unless a file has this name. */
    default Optional<byte[]> fetch(String name) throws IOException {
        Optional<StoredFile> file = stat(name);
        if (file.isEmpty()) {
            return Optional.empty();
        }
        try (InputStream in = read(file.get())) {
            return Optional.of(in.readAllBytes());
        } catch (FileChangedException meanwhile) {
            return fetch(name);
        }
    }

    /** Starts a file, which nobody sees until it is published. */
    Draft create(String name) throws IOException;

    /** Deletes whatever file has the name, if any has. */
    void delete(String name) throws IOException;

    /**
     * Deletes this version. If it throws, that may or may not have happened.
     *
     * @return false if the file is gone or has changed
     */
    boolean deleteIfUnchanged(StoredFile file) throws IOException;

    /**
     * Ends what {@link #deleteIfUnchanged} has left hidden beside these files, as after a crash. A file that had not
     * changed is removed. One that had, and is named here, gets its name back if that is free.
     *
     * @return the deletions that were undone
     */
    default List<Deletion> finishDeletions(List<Deletion> deletions) throws IOException {
        return List.of();
    }

    /**
     * Gives this version a name in any store, this one too. The new file appears whole, replaces none, and is durable before the
     * old one goes. A crash may leave both, and the same call then finishes the move.
     */
    Move move(StoredFile file, Store target, String name) throws IOException;

    /**
     * Gives this version a further name without copying it. That is durable once its folder is {@link #renameFolder renamed}.
     *
     * @return false if the store cannot, the file has changed, or the name is taken
     */
    default boolean link(StoredFile file, String name) throws IOException {
        return false;
    }

    /**
     * Renames a folder in one step, so that all of its files appear at once.
     *
     * @return false if the store cannot, the folder is gone, or something has the new name
     */
    default boolean renameFolder(String from, String to) throws IOException {
        return false;
    }

    /**
     * Removes the drafts at any depth below the folder that nobody has written to since then. On S3, where only uploaded parts
     * count as writing, such a draft can then no longer be published.
     *
     * @return how many
     */
    int removeDrafts(String folder, Instant idleSince) throws IOException;

    /** Removes the folder and those within it, as far as they hold no file. The root stays. */
    void removeEmptyFolders(String folder) throws IOException;

    @Override
    void close();
}
