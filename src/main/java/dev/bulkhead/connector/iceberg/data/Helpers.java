package dev.bulkhead.connector.iceberg.data;

import dev.bulkhead.model.Daemon;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.SnapshotUpdate;

/**
 * The threads on which Iceberg reads and writes manifests. In its own pool, which has one for each core, all tables would queue
 * behind a few requests that hang. Here the caller does the work itself if no thread is free.
 */
public final class Helpers {
    private static final int THREADS = 4;

    public static final ExecutorService POOL = new ThreadPoolExecutor(
            0,
            THREADS,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            Daemon.factory("bulkhead-manifests"),
            new ThreadPoolExecutor.CallerRunsPolicy());

    private Helpers() {}

    public static <T extends SnapshotUpdate<T>> T assist(T update) {
        return update.scanManifestsWith(POOL).writeManifestsWith(POOL, THREADS);
    }
}
