package dev.bulkhead.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.connector.file.layout.Published;
import dev.bulkhead.option.Options;
import dev.bulkhead.storage.Draft;
import dev.bulkhead.storage.Store;
import dev.bulkhead.storage.StoredFile;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** A new place for a file sink, on the disk or on the S3 server, and what readers find there. */
public record TestFiles(String location, Map<String, String> settings, Store store) {

    public static TestFiles local() {
        Path parent = Unchecked.get(
                () -> Files.createTempDirectory(Files.createDirectories(Path.of("target", "files")), "sink"));
        String location = parent.toAbsolutePath().resolve("out").toString();
        return new TestFiles(location, Map.of(), Store.open(location, Options.DEFAULTS));
    }

    public static TestFiles onS3() {
        S3Server server = S3Server.shared();
        String location = server.newLocation();
        return new TestFiles(location, server.settings(), server.store(location));
    }

    public TestJob sinkOf(TestJob job) {
        return at("sink", job);
    }

    public TestJob sourceOf(TestJob job) {
        return at("source", job);
    }

    private TestJob at(String end, TestJob job) {
        settings.forEach((key, value) -> job.text(end + "." + key, value));
        return job.typed(end, "file").text(end + ".path", location);
    }

    /** Those of whole commits. */
    public List<StoredFile> files(String folder) {
        return Unchecked.get(() -> Published.of(store, folder).files());
    }

    /** Those that a reader gets who only passes over hidden names. */
    public List<StoredFile> listed(String folder) {
        return Unchecked.get(() -> store.list(folder)).stream()
                .filter(file -> !("/" + file.name()).matches(".*/[_.].*"))
                .toList();
    }

    /** The lines of a table's CSV files after their headers. */
    public List<String> rows(String folder) {
        return files(folder).stream()
                .flatMap(file -> text(file).lines().skip(1))
                .toList();
    }

    public String text(StoredFile file) {
        return Unchecked.get(() -> {
            try (InputStream stored = store.read(file);
                    InputStream in = file.name().endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
                return new String(in.readAllBytes(), UTF_8);
            }
        });
    }

    public StoredFile put(String name, String text) {
        return Unchecked.get(() -> {
            try (Draft draft = store.create(name)) {
                draft.write(text.getBytes(UTF_8));
                return draft.publishVersion();
            }
        });
    }

    public List<String> folders() {
        return Unchecked.get(() -> store.children("")).map(Store.Children::folders).orElse(List.of()).stream()
                .filter(name -> !name.equals("_bulkhead"))
                .toList();
    }

    /** The staged files, and those in the tables' folders that do not count. */
    public List<String> leftovers() {
        List<StoredFile> left = new ArrayList<>(Unchecked.get(() -> store.list("_bulkhead/staged")));
        for (String folder : folders()) {
            left.addAll(listed(folder));
            left.removeAll(files(folder));
        }
        return left.stream().map(StoredFile::name).toList();
    }
}
