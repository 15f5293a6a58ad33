package dev.bulkhead.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;

/** One request for a small file, and a multipart upload for a large one. A part waits on disk, so many can be open. */
final class S3Draft extends BufferedDraft {

    /** It doubles after every thousand parts, since S3 allows ten thousand. */
    static final long PART = 8 << 20;

    private static final long LARGEST_PART = 4L << 30;

    private final S3Bucket bucket;
    private final String name;
    private final MessageDigest md5;
    private @Nullable Spool spool;
    private @Nullable S3Upload upload;

    S3Draft(S3Bucket bucket, String name) throws IOException {
        this.bucket = bucket;
        this.name = Names.file(name);
        try {
            this.md5 = MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException missing) {
            throw new IOException("this Java has no MD5, with which S3 checks an upload", missing);
        }
    }

    @Override
    void append(ByteBuffer bytes) throws IOException {
        if (spool == null) {
            spool = new Spool();
        }
        if (spool.size() >= Math.min(LARGEST_PART, PART << (upload == null ? 0 : upload.parts() / 1000))) {
            sendPart(spool);
        }
        md5.update(bytes.duplicate());
        spool.append(bytes);
    }

    private void sendPart(Spool part) throws IOException {
        if (upload == null) {
            upload = S3Upload.start(bucket, name);
        }
        upload.add(body(part), digest());
        part.clear();
    }

    @Override
    Optional<StoredFile> complete(ByteBuffer rest, boolean replace) throws IOException {
        // A server may hang up on a body that it refuses, which would look like a fault of the network.
        if (!replace && bucket.stat(name).isPresent()) {
            return Optional.empty();
        }
        return send(rest, replace).map(tag -> S3Bucket.describe(name, size(), Instant.now(), tag));
    }

    /** Only the server knows the time, and someone may have replaced or removed the file already. */
    @Override
    StoredFile settle(StoredFile sent) throws IOException {
        return bucket.stat(name)
                .filter(now -> S3Bucket.tag(now).equals(S3Bucket.tag(sent)))
                .orElse(sent);
    }

    private Optional<String> send(ByteBuffer rest, boolean replace) throws IOException {
        md5.update(rest.duplicate());
        if (spool == null) {
            return bucket.put(name, RequestBody.fromRemainingByteBuffer(rest), digest(), replace);
        }
        spool.append(rest);
        if (upload == null) {
            return bucket.put(name, body(spool), digest(), replace);
        }
        upload.add(body(spool), digest());
        return upload.complete(replace);
    }

    private static RequestBody body(Spool spool) {
        return RequestBody.fromContentProvider(spool::read, spool.size(), "application/octet-stream");
    }

    private String digest() {
        return Base64.getEncoder().encodeToString(md5.digest());
    }

    @Override
    void release() {
        if (spool != null) {
            spool.close();
        }
        if (upload != null) {
            upload.close();
        }
    }
}
