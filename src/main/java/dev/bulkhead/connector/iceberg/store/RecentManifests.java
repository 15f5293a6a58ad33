package dev.bulkhead.connector.iceberg.store;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The small manifests and manifest lists that were last used. They never change, and a commit and its upkeep read each several
 * times. Any thread may call it.
 */
final class RecentManifests {
    static final int LARGEST = 64 << 10;

    private static final int MOST_BYTES = 2 << 20;

    private final Map<String, byte[]> files = new LinkedHashMap<>(16, 0.75f, true);
    private int bytes;

    /** A local file is as quick to read again. The manifest of an upload lies elsewhere, and has to be found missing. */
    static boolean covers(String location) {
        return location.startsWith("s3") && location.endsWith(".avro") && location.contains("/metadata/manifests/");
    }

    synchronized Optional<byte[]> find(String location) {
        return Optional.ofNullable(files.get(location));
    }

    synchronized void keep(String location, byte[] content) {
        forget(location);
        files.put(location, content);
        bytes += content.length;
        for (Iterator<byte[]> oldest = files.values().iterator(); bytes > MOST_BYTES; oldest.remove()) {
            bytes -= oldest.next().length;
        }
    }

    synchronized void forget(String location) {
        byte[] former = files.remove(location);
        bytes -= former == null ? 0 : former.length;
    }
}
