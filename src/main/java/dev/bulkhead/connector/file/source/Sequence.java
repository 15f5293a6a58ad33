package dev.bulkhead.connector.file.source;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.file.source.folder.Faults;
import dev.bulkhead.connector.file.source.folder.Part;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Reads some parts, one after the other. */
final class Sequence implements PartReader {

    private final Haul haul;
    private final Iterator<Part> parts;
    private final List<Column> columns;
    private final BooleanSupplier stopped;
    private @Nullable Part part;
    private @Nullable PartReader reader;

    Sequence(Haul haul, List<Part> parts, List<Column> columns, BooleanSupplier stopped) {
        this.haul = haul;
        this.parts = parts.stream().filter(each -> !each.isEmpty()).iterator();
        this.columns = columns;
        this.stopped = stopped;
    }

    @Override
    public boolean fill(Batch batch) throws Exception {
        // Very many small files must not look like a source that is stuck.
        for (int files = 0; files < 100 && !batch.isFull(); files++) {
            Faults.stopIf(stopped.getAsBoolean());
            if (reader == null) {
                if (!parts.hasNext()) {
                    return false;
                }
                Part next = parts.next();
                part = next;
                reader = Faults.in(next.file(), () -> haul.open(next, columns, stopped));
            }
            PartReader open = reader;
            if (Faults.in(requireNonNull(part).file(), () -> open.fill(batch))) {
                return true;
            }
            close();
        }
        return parts.hasNext();
    }

    @Override
    public void close() {
        PartReader.release(reader);
        reader = null;
    }
}
