package dev.bulkhead.connector.iceberg.store;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.option.Options;
import dev.bulkhead.storage.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Iceberg's files in {@link Store}s. A catalog may put a table anywhere, so each bucket and local folder has its own. */
public final class StoreIO implements FileIO {
    private static final long serialVersionUID = 1L;
    private static final Pattern S3 = Pattern.compile("(?s)s3[an]?://([^/]+)/?(.*)");
    private static final Pattern LOCAL = Pattern.compile("(?s)(?:file:/*(?=/))?(/.*)");

    private final transient Options options;
    private final transient Map<String, Store> buckets;
    private final transient RecentManifests recent;
    private final transient Runnable sign;

    /** A file or folder. */
    public record Place(Store store, String name) {
        String child(String file) {
            return name.isEmpty() ? file : name + "/" + file;
        }
    }

    public interface Call<T> {
        T run() throws IOException;
    }

    public StoreIO(Options options) {
        this(options, new ConcurrentHashMap<>(), new RecentManifests(), () -> {});
    }

    private StoreIO(Options options, Map<String, Store> buckets, RecentManifests recent, Runnable sign) {
        this.recent = recent;
        this.options = options;
        this.buckets = buckets;
        this.sign = sign;
    }

    /** The same, which gives a sign of progress whenever it reads or writes. */
    public StoreIO signing(Runnable progress) {
        return new StoreIO(options, buckets, recent, progress);
    }

    public Runnable sign() {
        return sign;
    }

    RecentManifests recent() {
        return recent;
    }

    public Place place(String location) {
        Matcher s3 = S3.matcher(location);
        if (s3.matches()) {
            return new Place(
                    buckets.computeIfAbsent(s3.group(1), bucket -> Store.open("s3://" + bucket, options)), s3.group(2));
        }
        Matcher local = LOCAL.matcher(location);
        if (!local.matches()) {
            throw Refusal.ofTable(
                    "the catalog puts the table's files at " + location + ", which is neither local nor on S3",
                    "Choose a warehouse with an s3:// or file: location");
        }
        Path path = Path.of(local.group(1));
        return new Place(
                Store.open(String.valueOf(path.getParent()), Options.DEFAULTS), String.valueOf(path.getFileName()));
    }

    /** For Iceberg's interfaces, which declare no checked exception. */
    public static <T> T unchecked(Call<T> call) {
        try {
            return call.run();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public InputFile newInputFile(String location) {
        StoreInput stored = new StoreInput(place(location), location, sign);
        return RecentManifests.covers(location) ? new ManifestInput(stored, recent, sign) : stored;
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new StoreOutput(this, location);
    }

    @Override
    public void deleteFile(String location) {
        Place place = place(location);
        sign.run();
        recent.forget(location);
        try {
            place.store().delete(place.name());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    /** Catalogs close the FileIO of each table that they have loaded, and all share this one. See {@link #release}. */
    @Override
    public void close() {}

    public void release() {
        buckets.values().forEach(Store::close);
    }
}
