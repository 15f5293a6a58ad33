package dev.bulkhead.connector.file.source.folder;

import dev.bulkhead.connector.file.layout.Declared;
import dev.bulkhead.storage.Store;
import dev.bulkhead.storage.StoredFile;
import java.io.IOException;
import java.util.Optional;

/**
 * One version of a file with rows.
 *
 * @param whole whether it appeared all at once, so that nobody can be writing it
 * @param written what a file sink says it has written there
 */
public record DataFile(Store store, StoredFile stored, Format format, boolean whole, Optional<Declared> written) {

    /** Unique within its table. */
    public String name() {
        return stored.name();
    }

    /** What messages call it. */
    public String label() {
        return store.locate(stored.name());
    }

    /** As it is now; nothing if it is gone. */
    public Optional<DataFile> again() throws IOException {
        return store.stat(name()).map(now -> new DataFile(store, now, format, whole, written));
    }

    public boolean isVersion(String version) {
        return stored.version().equals(version);
    }
}
