package dev.bulkhead.storage;

import dev.bulkhead.model.Scope;
import dev.bulkhead.option.Options;
import dev.bulkhead.storage.Store.Children;
import dev.bulkhead.storage.Store.Move;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.DeleteObjectResponse;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The objects under a prefix of a bucket. */
final class S3Store implements Store {

    /** A smaller file is moved in fewer requests by reading and writing it. */
    private static final long COPIED_BY_SERVER = 1 << 20;

    private static final long COPIED_AT_ONCE = 128 << 20;
    private static final int MOST_PARTS = 10_000;

    private final S3Address address;
    private final S3Bucket bucket;
    private final String server;

    private S3Store(S3Address address, Options options) {
        this.address = address;
        this.bucket = new S3Bucket(address, options);
        this.server = options.find(StoreOptions.ENDPOINT)
                .map(url -> url.getRawAuthority() + " ")
                .orElse("");
    }

    static Store of(String location, Options options) {
        return new S3Store(S3Address.parse(location), options);
    }

    @Override
    public String locate(String name) {
        return address.locate(name);
    }

    @Override
    public String identity() {
        return server + address.locate("");
    }

    @Override
    public void ping() throws IOException {
        String prefix = address.keysBelow("");
        bucket.call(
                "",
                s3 -> s3.listObjectsV2(
                        list -> list.bucket(bucket.name()).prefix(prefix).maxKeys(1)));
    }

    /** Starting an upload takes the same permission as writing an object, and shows nothing. */
    @Override
    public void requireWritable(String folder) throws IOException {
        S3Upload.start(bucket, (folder.isEmpty() ? "" : folder + "/") + ".bulkhead-check")
                .close();
    }

    @Override
    public List<StoredFile> list(String folder) throws IOException {
        return below(folder, null).map(Children::files).orElse(List.of());
    }

    @Override
    public Optional<Children> children(String folder) throws IOException {
        return below(folder, "/");
    }

    private Optional<Children> below(String folder, @Nullable String delimiter) throws IOException {
        String prefix = address.keysBelow(folder);
        return bucket.call(folder, s3 -> {
            List<StoredFile> files = new ArrayList<>();
            List<String> folders = new ArrayList<>();
            boolean exists = prefix.isEmpty();
            for (ListObjectsV2Response page : s3.listObjectsV2Paginator(list -> list.bucket(bucket.name())
                    .prefix(prefix)
                    .delimiter(delimiter)
                    .encodingType(EncodingType.URL))) {
                exists |= !page.contents().isEmpty() || !page.commonPrefixes().isEmpty();
                for (S3Object object : page.contents()) {
                    // A console marks a folder by an object whose key ends in a slash.
                    if (!object.key().endsWith("/")) {
                        files.add(S3Bucket.describe(
                                address.name(object.key()), object.size(), object.lastModified(), object.eTag()));
                    }
                }
                for (CommonPrefix inner : page.commonPrefixes()) {
                    String name = address.name(inner.prefix());
                    // Under a doubled slash lies a folder without a name, which would pass for the root.
                    folders.add(name.equals("/") ? name : name.substring(0, name.length() - 1));
                }
            }
            files.sort(Comparator.comparing(StoredFile::name));
            folders.sort(Comparator.naturalOrder());
            return exists ? Optional.of(new Children(files, folders)) : Optional.empty();
        });
    }

    @Override
    public Optional<StoredFile> stat(String name) throws IOException {
        return bucket.stat(name);
    }

    @Override
    public SeekableByteChannel open(StoredFile file) throws IOException {
        // An empty file is read without a request, so it has to be looked at now.
        if (file.size() == 0 && !Moves.isCurrent(this, file)) {
            throw new FileChangedException(locate(file.name()));
        }
        return new S3Channel(bucket, file);
    }

    @Override
    public Optional<byte[]> fetch(String name) throws IOException {
        String key = address.key(name);
        return bucket.callIfThere(name, s3 -> {
            try (ResponseInputStream<GetObjectResponse> answer =
                    s3.getObject(get -> get.bucket(bucket.name()).key(key))) {
                byte[] bytes = answer.readAllBytes();
                Long announced = answer.response().contentLength();
                if (announced != null && bytes.length < announced) {
                    throw new EOFException("the answer ended early");
                }
                return bytes;
            } catch (IOException broken) {
                throw S3Errors.explain(locate(name), broken);
            }
        });
    }

    @Override
    public Draft create(String name) throws IOException {
        return new S3Draft(bucket, name);
    }

    @Override
    public void delete(String name) throws IOException {
        var unused = bucket.callIfThere(name, deletion(name, null));
    }

    /** Looks first, since not every server heeds the condition. */
    @Override
    public boolean deleteIfUnchanged(StoredFile file) throws IOException {
        try {
            return Moves.isCurrent(this, file) && deleteOnce(file);
        } catch (StoreException broken) {
            if (!S3Errors.isHangUp(broken)) {
                throw broken;
            }
            Optional<StoredFile> now = stat(file.name());
            if (now.isPresent() && !now.get().version().equals(file.version())) {
                // It may have replaced this one, or have come after its deletion.
                throw broken;
            }
            return now.isEmpty() || deleteOnce(file);
        }
    }

    private boolean deleteOnce(StoredFile file) throws IOException {
        return bucket.callOnceIfThere(file.name(), deletion(file.name(), S3Bucket.tag(file)))
                .isPresent();
    }

    private S3Bucket.Request<DeleteObjectResponse> deletion(String name, @Nullable String tag) throws IOException {
        String key = address.key(name);
        return s3 ->
                s3.deleteObject(delete -> delete.bucket(bucket.name()).key(key).ifMatch(tag));
    }

    @Override
    public Move move(StoredFile file, Store target, String name) throws IOException {
        // Whatever the endpoints are: two may be names of one server, and the only copy would then be deleted.
        if (target.locate(name).equals(locate(file.name()))) {
            return Move.TAKEN;
        }
        return Moves.move(
                this,
                file,
                target,
                name,
                () -> (target instanceof S3Store other
                                && bucket.sharesLoginWith(other.bucket)
                                && file.size() >= COPIED_BY_SERVER)
                        ? (other.stat(name).isEmpty() && copy(file, other.bucket, name))
                        : Moves.stream(this, file, target, name));
    }

    /** In parts, since not every server heeds the condition of a plain copy. */
    private boolean copy(StoredFile file, S3Bucket target, String name) throws IOException {
        long part = Math.max(COPIED_AT_ONCE, file.size() / MOST_PARTS + 1);
        try (S3Upload upload = S3Upload.start(target, name)) {
            for (long from = 0; from < file.size(); from += part) {
                upload.add(address, file, from, Math.min(file.size(), from + part));
            }
            boolean created = upload.complete(false).isPresent();
            if (created) {
                upload.abortRivals();
            }
            return created;
        } catch (StoreException broken) {
            // The answer was lost, or another process has finished the same move first.
            if (StoreErrors.diagnose(broken).scope() == Scope.TRANSIENT
                    && target.stat(name).isPresent()) {
                return false;
            }
            throw broken;
        }
    }

    @Override
    public int removeDrafts(String folder, Instant idleSince) throws IOException {
        int removed = 0;
        for (S3Upload upload : S3Upload.idle(bucket, address.keysBelow(folder), idleSince)) {
            removed += upload.abort() ? 1 : 0;
        }
        return removed;
    }

    @Override
    public void removeEmptyFolders(String folder) throws IOException {
        Names.folder(folder);
    }

    @Override
    public void close() {
        bucket.close();
    }
}
