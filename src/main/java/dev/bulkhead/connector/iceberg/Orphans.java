package dev.bulkhead.connector.iceberg;

import dev.bulkhead.connector.iceberg.store.StoreIO;
import dev.bulkhead.storage.StoredFile;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;

/** Removes the files of {@link Revision}s that were never committed, and never can be. It touches no other file. */
final class Orphans {
    /** A draft is not named after its revision. One that is removed too early fails its commit, and no more. */
    private static final Duration IDLE_DRAFTS = Duration.ofDays(1);

    private Orphans() {}

    static void remove(Table table, StoreIO io) throws IOException {
        TableMetadata state = ((HasTableOperations) table).operations().current();
        Pattern ours = Pattern.compile(Revision.prefix(state) + "([0-9]{1,18})-.*");
        StoreIO.Place folder = io.place(state.location());
        Map<String, StoredFile> suspects = new HashMap<>();
        for (StoredFile file : folder.store().list(folder.name())) {
            Matcher name = ours.matcher(file.fileName());
            if (name.matches() && Long.parseLong(name.group(1)) < state.lastSequenceNumber()) {
                suspects.put(file.fileName(), file);
            }
        }
        Consumer<String> spare = location -> suspects.remove(location.substring(location.lastIndexOf('/') + 1));
        Set<String> seen = new HashSet<>();
        for (Snapshot snapshot : state.snapshots()) {
            spare.accept(snapshot.manifestListLocation());
            for (ManifestFile manifest : snapshot.allManifests(io)) {
                if (seen.add(manifest.path())) {
                    spare.accept(manifest.path());
                    try (CloseableIterable<? extends ContentFile<?>> files = manifest.content() == ManifestContent.DATA
                            ? ManifestFiles.read(manifest, io, state.specsById())
                            : ManifestFiles.readDeleteManifest(manifest, io, state.specsById())) {
                        files.forEach(file -> spare.accept(file.location()));
                    }
                }
            }
        }
        for (StoredFile orphan : suspects.values()) {
            folder.store().delete(orphan.name());
        }
        folder.store().removeDrafts(folder.name(), Instant.now().minus(IDLE_DRAFTS));
    }
}
