package dev.bulkhead.connector.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bulkhead.connector.iceberg.data.Piece;
import dev.bulkhead.connector.iceberg.store.FolderCatalog;
import dev.bulkhead.connector.iceberg.store.StoreIO;
import dev.bulkhead.option.Options;
import dev.bulkhead.storage.Store;
import dev.bulkhead.storage.StoredFile;
import dev.bulkhead.testing.S3Server;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import dev.bulkhead.testing.Unchecked;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** Where a test's tables lie, read back as another program would: by Iceberg's own catalog and reader. */
public final class Lake implements AutoCloseable {
    public enum Sort {
        LOCAL,
        S3,
        REST
    }

    private final Sort sort;
    private final Path folder;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final RestCatalog server;
    private final StoreIO bucket;
    private JdbcCatalog local;

    /** Plain files, without any of the sink's code. */
    static final class LocalIO implements FileIO {
        private static final long serialVersionUID = 1L;

        @Override
        public InputFile newInputFile(String location) {
            return new Named(
                    location, org.apache.iceberg.Files.localInput(path(location).toFile()));
        }

        @Override
        public OutputFile newOutputFile(String location) {
            return org.apache.iceberg.Files.localOutput(path(location).toFile());
        }

        @Override
        public void deleteFile(String location) {
            Unchecked.get(() -> Files.deleteIfExists(path(location)));
        }

        static Path path(String location) {
            return Path.of(location.replaceFirst("^file://", ""));
        }
    }

    /** A catalog expects a file to keep its location as it was spelled. */
    private record Named(@Override String location, InputFile file) implements InputFile {
        @Override
        public long getLength() {
            return file.getLength();
        }

        @Override
        public SeekableInputStream newStream() {
            return file.newStream();
        }

        @Override
        public boolean exists() {
            return file.exists();
        }
    }

    public Lake(Sort sort, Path folder) {
        this.sort = sort;
        this.folder = folder;
        settings.put(
                "path",
                sort == Sort.S3
                        ? S3Server.shared().newLocation()
                        : folder.resolve("lake").toString());
        bucket = new StoreIO(sort == Sort.S3 ? S3Server.shared().options() : Options.DEFAULTS);
        server = sort == Sort.REST ? new RestCatalog(catalog(folder.resolve("served"))) : null;
        if (sort == Sort.S3) {
            settings.putAll(S3Server.shared().settings());
        } else if (sort == Sort.REST) {
            settings.put("catalog.uri", server.uri());
            settings.put("catalog.token", RestCatalog.TOKEN);
        }
    }

    private static JdbcCatalog catalog(Path root) {
        Unchecked.get(() -> Files.createDirectories(root));
        JdbcCatalog catalog = new JdbcCatalog(any -> new LocalIO(), null, true);
        catalog.initialize(
                "bulkhead",
                Map.of(
                        "uri",
                        "jdbc:sqlite:" + root.resolve("catalog.db"),
                        "warehouse",
                        "file://" + root,
                        "jdbc.busy_timeout",
                        "30000"));
        return catalog;
    }

    RestCatalog server() {
        return server;
    }

    Path path() {
        return folder.resolve("lake");
    }

    TestJob job(TestDatabase source) {
        return sinkOf(TestJob.between(source, source));
    }

    public TestJob sinkOf(TestJob job) {
        job.typed("sink", "iceberg");
        settings.forEach((key, value) -> job.text("sink." + key, value));
        return job;
    }

    Options options() {
        Options options = (sort == Sort.S3 ? S3Server.shared().options() : Options.DEFAULTS)
                .with(IcebergOptions.PATH, settings.get("path"));
        return sort == Sort.REST
                ? options.with(IcebergOptions.CATALOG_URI, server.uri()).with(IcebergOptions.TOKEN, RestCatalog.TOKEN)
                : options;
    }

    synchronized Catalog catalog() {
        if (sort == Sort.LOCAL && local == null) {
            local = catalog(path());
        }
        return switch (sort) {
            case LOCAL -> local;
            case REST -> server.backing();
            case S3 -> new FolderCatalog(bucket, settings.get("path"));
        };
    }

    boolean has(String table) {
        return catalog().tableExists(TableIdentifier.of("public", table));
    }

    Table table(String name) {
        return catalog().loadTable(TableIdentifier.of("public", name));
    }

    /** Sorted, and spelled as {@link TestDatabase#rows} spells numbers and texts. None if there is no such table. */
    public List<String> rows(String table) {
        return has(table) ? rows(IcebergGenerics.read(table(table))) : List.of();
    }

    static List<String> rows(IcebergGenerics.ScanBuilder scan) {
        return Unchecked.get(() -> {
            List<String> rows = new ArrayList<>();
            try (CloseableIterable<Record> records = scan.build()) {
                for (Record record : records) {
                    rows.add(record.struct().fields().stream()
                            .filter(field -> !MetadataColumns.isMetadataColumn(field.fieldId()))
                            .map(field -> spell(record.getField(field.name())))
                            .collect(Collectors.joining("|")));
                }
            }
            return rows.stream().sorted().toList();
        });
    }

    private static String spell(Object value) {
        if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
            return HexFormat.of().formatHex(bytes);
        }
        return Objects.toString(value, "NULL");
    }

    List<String> columns(String table) {
        return table(table).schema().columns().stream()
                .map(field -> field.name() + " " + field.type() + (field.isRequired() ? "!" : ""))
                .toList();
    }

    List<Piece> pieces(String table) {
        return Unchecked.get(() -> Piece.of(table(table), List.of()));
    }

    /** The names of all files under the sink's path, but for the job's progress. */
    List<String> files() {
        return Unchecked.get(() -> {
            try (Store store = Store.open(settings.get("path"), options())) {
                return store.list("public").stream().map(StoredFile::name).toList();
            }
        });
    }

    /** The files of uploads that no table has ever had. Those of failed commits wait for upkeep, and are left out. */
    public List<String> leftovers() {
        List<String> left = new ArrayList<>(files());
        left.removeIf(name -> name.contains("/metadata/") || name.contains("/bulkhead-"));
        for (String name : left.stream()
                .map(file -> file.split("/", 3)[1])
                .distinct()
                .filter(this::has)
                .toList()) {
            Table table = table(name);
            for (Snapshot snapshot : table.snapshots()) {
                try (CloseableIterable<FileScanTask> tasks =
                        table.newScan().useSnapshot(snapshot.snapshotId()).planFiles()) {
                    tasks.forEach(task -> left.removeIf(task.file().location()::endsWith));
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }
        }
        return left;
    }

    void assertSame(TestDatabase source, String... tables) {
        for (String table : tables) {
            assertThat(rows(table))
                    .as(table)
                    .isEqualTo(source.rows("SELECT * FROM \"" + table + '"').stream()
                            .sorted()
                            .toList());
        }
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
        if (local != null) {
            local.close();
        }
        bucket.release();
    }
}
