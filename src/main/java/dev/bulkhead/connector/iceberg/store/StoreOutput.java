package dev.bulkhead.connector.iceberg.store;

import dev.bulkhead.storage.Draft;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/** A file for Iceberg to write. It appears whole and durably when its stream is closed. */
record StoreOutput(StoreIO io, @Override String location) implements OutputFile {
    /** Every name that Iceberg or this sink makes up has a random part, so none is taken. */
    @Override
    public PositionOutputStream create() {
        return createOrOverwrite();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
        StoreIO.Place place = io.place(location);
        return new Publishing(StoreIO.unchecked(() -> place.store().create(place.name())), io, location);
    }

    @Override
    public InputFile toInputFile() {
        return io.newInputFile(location);
    }

    private static final class Publishing extends PositionOutputStream {
        private final Draft draft;
        private final StoreIO io;
        private final String location;

        /** Its bytes, as long as it may be one of the {@link RecentManifests}. */
        private @Nullable ByteArrayOutputStream copy;

        private boolean closed;

        Publishing(Draft draft, StoreIO io, String location) {
            this.io = io;
            this.location = location;
            this.copy = RecentManifests.covers(location) ? new ByteArrayOutputStream() : null;
            this.draft = draft;
        }

        @Override
        public long getPos() {
            return draft.size();
        }

        @Override
        public void write(int value) throws IOException {
            draft.write(value);
            if (copy != null) {
                copy.write(value);
            }
        }

        @Override
        public void write(byte[] bytes, int from, int count) throws IOException {
            io.sign().run();
            draft.write(bytes, from, count);
            if (draft.size() > RecentManifests.LARGEST) {
                copy = null;
            } else if (copy != null) {
                copy.write(bytes, from, count);
            }
        }

        @Override
        public void close() throws IOException {
            if (!closed) {
                closed = true;
                try (draft) {
                    draft.publish();
                }
                if (copy != null) {
                    io.recent().keep(location, copy.toByteArray());
                }
            }
        }
    }
}
