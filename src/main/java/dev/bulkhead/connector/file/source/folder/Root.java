package dev.bulkhead.connector.file.source.folder;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.option.Options;
import dev.bulkhead.storage.Store;
import dev.bulkhead.storage.StoreOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A {@code path} of the job.
 *
 * @param file the one file of the store that is meant, if not all are
 * @param table the table that all its files belong to, if the job file names one
 */
public record Root(String location, Store store, Optional<String> file, Optional<TablePath> table) {

    static Root open(String location, Optional<TablePath> table, Options options) throws IOException {
        int slash = location.lastIndexOf('/');
        String name = location.substring(slash + 1);
        boolean onS3 = StoreOptions.isS3(location);
        if (!onS3) {
            Path path = Path.of(location).toAbsolutePath();
            boolean single = Files.isRegularFile(path) || (Format.of(name).isPresent() && !Files.isDirectory(path));
            return single
                    ? new Root(
                            location, Store.open(String.valueOf(path.getParent()), options), Optional.of(name), table)
                    : new Root(location, Store.open(location, options), Optional.empty(), table);
        }
        Store folder = Store.open(location, options);
        try {
            if (name.isEmpty()
                    || slash < "s3://".length()
                    || folder.children("").isPresent()) {
                return new Root(location, folder, Optional.empty(), table);
            }
            Store parent = Store.open(location.substring(0, slash), options);
            if (Format.of(name).isEmpty() && !holds(parent, name)) {
                parent.close();
                return new Root(location, folder, Optional.empty(), table);
            }
            folder.close();
            return new Root(location, parent, Optional.of(name), table);
        } catch (IOException | RuntimeException failure) {
            folder.close();
            throw failure;
        }
    }

    /** Credentials that are good only below the prefix may not ask. */
    private static boolean holds(Store parent, String name) {
        try {
            return parent.stat(name).isPresent();
        } catch (IOException | RuntimeException forbidden) {
            return false;
        }
    }

    public boolean isLocal() {
        return !StoreOptions.isS3(location);
    }

    Refusal missing(Scope scope) {
        return new Refusal(
                scope,
                file.map(store::locate).orElse(store.locate("")) + " does not exist",
                "Correct source.path. A relative one starts at the folder in which Bulkhead runs");
    }
}
