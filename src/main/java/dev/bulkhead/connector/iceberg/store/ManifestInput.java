package dev.bulkhead.connector.iceberg.store;

import java.io.IOException;
import java.io.InputStream;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** A file that is read from the {@link RecentManifests} if it is among them, and else joins them. */
record ManifestInput(StoreInput stored, RecentManifests recent, Runnable sign) implements InputFile {

    @Override
    public String location() {
        return stored.location();
    }

    @Override
    public boolean exists() {
        return stored.exists();
    }

    @Override
    public long getLength() {
        return recent.find(location()).map(bytes -> (long) bytes.length).orElseGet(stored::getLength);
    }

    @Override
    public SeekableInputStream newStream() {
        if (getLength() > RecentManifests.LARGEST) {
            return stored.newStream();
        }
        sign.run();
        byte[] bytes = recent.find(location()).orElseGet(() -> StoreIO.unchecked(this::fetch));
        return new InMemoryInputFile(location(), bytes).newStream();
    }

    private byte[] fetch() throws IOException {
        try (InputStream in = stored.newStream()) {
            byte[] bytes = in.readAllBytes();
            recent.keep(location(), bytes);
            return bytes;
        }
    }
}
