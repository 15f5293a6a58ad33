package dev.bulkhead.connector.iceberg.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bulkhead.storage.Draft;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/** A table whose state is the highest {@code metadata/vN.metadata.json}. Whoever creates the next one has committed. */
final class FolderOperations implements TableOperations {
    private static final Pattern VERSION = Pattern.compile("v([0-9]{1,18})\\.metadata\\.json");
    private static final String HINT = "version-hint.text";
    private static final int KEPT_VERSIONS = 100;

    private final StoreIO io;
    private final String location;
    private final StoreIO.Place folder;
    private boolean stale = true;
    private long version;
    private @Nullable TableMetadata current;

    FolderOperations(StoreIO io, String location) {
        this.io = io;
        this.location = location;
        this.folder = io.place(location + "/metadata");
    }

    @Override
    public @Nullable TableMetadata current() {
        return stale ? refresh() : current;
    }

    @Override
    public @Nullable TableMetadata refresh() {
        long latest = latest(versions());
        if (latest != version) {
            current = latest == 0 ? null : read(name(latest));
            version = latest;
        }
        stale = false;
        return current;
    }

    private TableMetadata read(String name) {
        String file = metadataFileLocation(name);
        byte[] json = StoreIO.unchecked(() -> folder.store().fetch(folder.child(name)))
                .orElseThrow(() -> new NotFoundException("%s is missing", file));
        return TableMetadataParser.fromJson(file, new String(json, UTF_8));
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata next) {
        if (!Objects.equals(base, current()) || latest(versions()) != version) {
            throw overtaken();
        }
        long number = version + 1;
        stale = true;
        NavigableSet<Long> versions;
        try (Draft draft = folder.store().create(folder.child(name(number)))) {
            draft.write(TableMetadataParser.toJson(next).getBytes(UTF_8));
            if (!draft.publishIfAbsent()) {
                throw overtaken();
            }
            versions = versions();
            if (latest(versions) >= number + KEPT_VERSIONS) {
                throw new IOException("the table has moved on so far that this version may have been taken before");
            }
            hint(latest(versions));
            for (long old : versions.headSet(number - KEPT_VERSIONS)) {
                folder.store().delete(folder.child(name(old)));
            }
        } catch (IOException | UncheckedIOException failure) {
            throw new CommitStateUnknownException(failure);
        }
    }

    /** The oldest version goes first, so the table stays what it is until it is gone. */
    void forget() {
        io.deleteFile(metadataFileLocation(HINT));
        versions().forEach(number -> io.deleteFile(metadataFileLocation(name(number))));
    }

    /** Other readers start looking for the latest version there. */
    private void hint(long number) throws IOException {
        try (Draft draft = folder.store().create(folder.child(HINT))) {
            draft.write(Long.toString(number).getBytes(UTF_8));
            draft.publish();
        }
    }

    private NavigableSet<Long> versions() {
        return StoreIO.unchecked(() -> folder.store().children(folder.name())).stream()
                .flatMap(children -> children.files().stream())
                .map(file -> VERSION.matcher(file.fileName()))
                .filter(Matcher::matches)
                .map(match -> Long.valueOf(match.group(1)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static long latest(NavigableSet<Long> versions) {
        return versions.isEmpty() ? 0 : versions.last();
    }

    private static String name(long number) {
        return "v" + number + ".metadata.json";
    }

    private CommitFailedException overtaken() {
        return new CommitFailedException("another writer has changed %s", location);
    }

    @Override
    public FileIO io() {
        return io;
    }

    @Override
    public String metadataFileLocation(String name) {
        return location + "/metadata/" + name;
    }

    @Override
    public LocationProvider locationProvider() {
        return LocationProviders.locationsFor(
                location, requireNonNull(current()).properties());
    }
}
