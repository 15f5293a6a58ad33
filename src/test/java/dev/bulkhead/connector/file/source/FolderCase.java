package dev.bulkhead.connector.file.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.testing.PostgresServer;
import dev.bulkhead.testing.TestDatabase;
import dev.bulkhead.testing.TestJob;
import dev.bulkhead.testing.Unchecked;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A job from a local folder into PostgreSQL. */
public abstract class FolderCase {

    final TestDatabase sink = PostgresServer.shared().database();

    @TempDir
    Path home;

    Path inbox;
    TestJob job;

    @BeforeEach
    void describeJob() throws IOException {
        inbox = Files.createDirectories(home.resolve("in"));
        job = TestJob.between(sink, sink)
                .typed("source", "file")
                .text("source.path", inbox.toString())
                .set("source.settle_time", "0ms");
    }

    Path put(String name, String text) {
        return put(name, text.getBytes(UTF_8));
    }

    /** The file appears whole. */
    Path put(String name, byte[] bytes) {
        return Unchecked.get(() -> {
            Path file = inbox.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.move(Files.write(home.resolve("draft"), bytes), file, StandardCopyOption.ATOMIC_MOVE);
        });
    }

    public static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    List<String> rows(String table) {
        return sink.rows("SELECT t::text FROM " + table + " t ORDER BY 1");
    }

    String types(String table) {
        return sink.value("SELECT string_agg(attname || ' ' || format_type(atttypid, NULL), ', ' ORDER BY attnum)"
                + " FROM pg_attribute WHERE attnum > 0 AND attrelid = '" + table + "'::regclass");
    }
}
