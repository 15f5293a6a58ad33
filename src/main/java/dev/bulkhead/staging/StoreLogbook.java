package dev.bulkhead.staging;

import dev.bulkhead.model.Scope;
import dev.bulkhead.storage.Draft;
import dev.bulkhead.storage.Store;
import dev.bulkhead.storage.StoreErrors;
import dev.bulkhead.storage.StoredFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A logbook in a folder of a store, which stays the caller's to close. */
public record StoreLogbook(Store store, String folder) implements Logbook {

    @Override
    public boolean create(String name, byte[] content) throws IOException {
        try (Draft page = store.create(folder + "/" + name)) {
            page.write(content);
            return page.publishIfAbsent();
        } catch (IOException broken) {
            // A server may hang up on the loser of a race for the name, or the answer is lost. The page tells whose it
            // is.
            if (StoreErrors.diagnose(broken).scope() == Scope.TRANSIENT && has(name)) {
                return false;
            }
            throw broken;
        }
    }

    @Override
    public Optional<byte[]> read(String name) throws IOException {
        return store.fetch(folder + "/" + name);
    }

    @Override
    public boolean has(String name) throws IOException {
        return store.stat(folder + "/" + name).isPresent();
    }

    @Override
    public List<String> list() throws IOException {
        return store.children(folder).stream()
                .flatMap(children -> children.files().stream())
                .map(StoredFile::fileName)
                .toList();
    }

    @Override
    public void delete(String name) throws IOException {
        store.delete(folder + "/" + name);
    }

    @Override
    public void requireWritable() throws IOException {
        store.requireWritable(folder);
    }
}
