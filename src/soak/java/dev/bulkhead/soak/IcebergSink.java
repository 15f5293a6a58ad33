package dev.bulkhead.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bulkhead.testing.S3Server;
import dev.bulkhead.testing.TcpProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** Iceberg tables on MinIO. A bucket has neither grants on tables nor locks, so the proxy refuses or holds up one table's writes. */
final class IcebergSink implements Sink {
    private static final Pattern WRITE = Pattern.compile("(?:PUT|POST) /[^/]+/lake/[^/]+/([^/]+)/(\\S*)");
    private static final Pattern VERSION = Pattern.compile("/v(\\d+)\\.metadata\\.json$");

    private final S3Server server = new S3Server();
    private final Bucket bucket = new Bucket(server);
    private final Link link = new Link(server.port(), () -> request -> {
        Matcher write = WRITE.matcher(request);
        return write.lookingAt() && write.group(2).endsWith(".metadata.json");
    });
    private final Set<String> forbidden = ConcurrentHashMap.newKeySet();
    private final Set<String> locked = ConcurrentHashMap.newKeySet();
    private final String namespace;

    IcebergSink(String namespace) {
        this.namespace = namespace;
        link.guard(request -> {
            Matcher write = WRITE.matcher(request);
            String table = write.lookingAt() ? write.group(1) : "";
            Wait.until(Duration.ofDays(1), () -> !locked.contains(table));
            return forbidden.contains(table) ? TcpProxy.Fate.FORBID : TcpProxy.Fate.PASS;
        });
    }

    @Override
    public String settings() {
        return String.format(
                Locale.ROOT,
                "{type: iceberg, path: 's3://%s/lake', commit: {interval: 3s, timeout: 8s, repair_interval: 5s},"
                        + " maintenance.snapshot_retention: 60s, "
                        + " types: {'decimal(11,1)': 'decimal(5,1)', 'numeric(11,1)': 'decimal(5,1)'},"
                        + " s3: {endpoint: 'http://127.0.0.1:%d', access_key: %s, secret_key: %s}}",
                S3Server.BUCKET,
                link.port(),
                S3Server.ACCESS_KEY,
                S3Server.SECRET_KEY);
    }

    @Override
    public Link link() {
        return link;
    }

    @Override
    public Optional<Contents> read(String table) {
        return bucket.list("lake/" + namespace + "/" + table + "/metadata/v").stream()
                .filter(VERSION.asPredicate())
                .max(Comparator.comparingLong(location -> Long.parseLong(VERSION.matcher(location)
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group(1))))
                .map(metadata -> rows(new BaseTable(new StaticTableOperations(metadata, bucket), table)));
    }

    private static Contents rows(Table table) {
        Contents contents = Contents.withColumns(
                table.schema().columns().stream().map(field -> field.name()).toList());
        try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
            records.forEach(record -> contents.add(record::getField));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
        return contents;
    }

    /** The logbook's latest page that has one. */
    @Override
    public String position() {
        return bucket.list("lake/_bulkhead/").stream()
                .filter(location -> location.matches(".*/\\d+-\\d+(-all)?"))
                .sorted(Comparator.reverseOrder())
                .map(page -> new String(bucket.find(page).orElse(new byte[0]), UTF_8))
                .filter(Retention.POSITION.asPredicate())
                .findFirst()
                .orElse("");
    }

    @Override
    public Remedy revoke(String table) {
        forbidden.add(table);
        return () -> forbidden.remove(table);
    }

    /** Iceberg's one constraint is a column's type, which the job's {@code types} narrows. The row is mended at the source. */
    @Override
    public Remedy constrain(String table, long mark, Database source) {
        source.insist("INSERT INTO " + table + " (id, n, narrow) VALUES (" + mark + ", 0, 1000000)");
        return () -> source.insist("UPDATE " + table + " SET narrow = NULL WHERE id = " + mark);
    }

    @Override
    public Remedy lock(String table) {
        locked.add(table);
        return () -> locked.remove(table);
    }

    @Override
    public void crash() {
        server.kill();
    }

    @Override
    public void restart() {
        server.resume();
    }

    @Override
    public void keepIn(Path folder) {
        server.kill();
        Programs.copy(server.folder(), folder);
    }

    @Override
    public void close() {
        locked.clear();
        link.close();
        bucket.close();
        server.close();
    }
}
