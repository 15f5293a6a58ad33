package dev.bulkhead.connector.iceberg.store;

import dev.bulkhead.storage.Draft;
import java.io.IOException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** A file for Iceberg to write. It appears whole and durably when its stream is closed. */
record StoreOutput(StoreIO.Place place, @Override String location, Runnable sign) implements OutputFile {
    /** Every name that Iceberg or this sink makes up has a random part, so none is taken. */
    @Override
    public PositionOutputStream create() {
        return createOrOverwrite();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
        return new Publishing(StoreIO.unchecked(() -> place.store().create(place.name())), sign);
    }

    @Override
    public InputFile toInputFile() {
        return new StoreInput(place, location, sign);
    }

    private static final class Publishing extends PositionOutputStream {
        private final Draft draft;
        private final Runnable sign;
        private boolean closed;

        Publishing(Draft draft, Runnable sign) {
            this.sign = sign;
            this.draft = draft;
        }

        @Override
        public long getPos() {
            return draft.size();
        }

        @Override
        public void write(int value) throws IOException {
            draft.write(value);
        }

        @Override
        public void write(byte[] bytes, int from, int count) throws IOException {
            sign.run();
            draft.write(bytes, from, count);
        }

        @Override
        public void close() throws IOException {
            if (!closed) {
                closed = true;
                try (draft) {
                    draft.publish();
                }
            }
        }
    }
}
