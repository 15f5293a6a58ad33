package dev.bulkhead.storage;

import dev.bulkhead.storage.Store.Move;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;

/** A move is a copy that replaces nothing, followed by a deletion. Each can be done again, also by two at once. */
final class Moves {

    private static final int BLOCK = 256 << 10;

    private Moves() {}

    /** Gives the bytes their new name, or answers false if that is taken. */
    interface Copy {
        boolean ifAbsent() throws IOException;
    }

    static Move move(Store source, StoredFile file, Store target, String name, Copy copy) throws IOException {
        try {
            if (!isCurrent(source, file)) {
                return Move.CHANGED;
            } else if (!copy.ifAbsent() && !holdsSameBytes(source, file, target, name)) {
                return Move.TAKEN;
            }
        } catch (FileChangedException changed) {
            return Move.CHANGED;
        }
        return source.deleteIfUnchanged(file) || source.stat(file.name()).isEmpty() ? Move.DONE : Move.CHANGED;
    }

    static boolean isCurrent(Store store, StoredFile file) throws IOException {
        return store.stat(file.name())
                .filter(now -> now.version().equals(file.version()))
                .isPresent();
    }

    static boolean stream(Store source, StoredFile file, Store target, String name) throws IOException {
        if (target.stat(name).isPresent()) {
            return false;
        }
        try (InputStream in = source.read(file);
                Draft draft = target.create(name)) {
            byte[] block = new byte[(int) Math.min(BLOCK, file.size() + 1)];
            for (int count = in.read(block); count >= 0; count = in.read(block)) {
                draft.write(block, 0, count);
            }
            return draft.publishIfAbsent();
        }
    }

    private static boolean holdsSameBytes(Store source, StoredFile file, Store target, String name) throws IOException {
        Optional<StoredFile> other = target.stat(name);
        if (other.isEmpty() || other.get().size() != file.size()) {
            return false;
        }
        try (InputStream ours = source.read(file);
                InputStream theirs = target.read(other.get())) {
            for (long done = 0; done < file.size(); done += BLOCK) {
                if (!Arrays.equals(ours.readNBytes(BLOCK), theirs.readNBytes(BLOCK))) {
                    return false;
                }
            }
            return true;
        }
    }
}
