package dev.bulkhead.staging;

import dev.bulkhead.storage.Draft;
import dev.bulkhead.storage.Store;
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
