package dev.bulkhead.connector.iceberg.data;

import dev.bulkhead.connector.iceberg.store.StoreIO;
import java.io.IOException;
import java.net.URL;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hides Hadoop's settings files. Iceberg makes a Hadoop configuration for each Parquet writer, which looks for them through the
 * thread's class loader, and parsing them takes longer than writing a small file.
 */
final class BareHadoop extends ClassLoader {
    private static final Set<String> HIDDEN = Set.of("core-default.xml", "core-site.xml");
    private static final BareHadoop LOADER = new BareHadoop();

    private BareHadoop() {
        super(BareHadoop.class.getClassLoader());
    }

    static <T> T build(StoreIO.Call<T> writer) throws IOException {
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(LOADER);
        try {
            return writer.run();
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    @Override
    public @Nullable URL getResource(String name) {
        return HIDDEN.contains(name) ? null : super.getResource(name);
    }
}
