package dev.bulkhead.engine.letters;

import dev.bulkhead.model.Batch;
import java.util.Optional;

/**
 * Writes a batch in ever smaller parts where it is refused, until each refused row stands alone. Rows are tried in their
 * order, so of two that exclude each other the first stays. One worker uses it.
 */
final class Bisection {

    /** Where the rows go. */
    interface Target {

        /** Stores all of the rows or none, and returns the error if one of them is at fault. */
        Optional<Exception> attempt(Batch rows) throws Exception;

        /** Takes a row that was refused alone. */
        void refused(Batch row, Exception error) throws Exception;
    }

    private final Target target;
    private final int mostRows;
    private final Batch part = new Batch();

    /** How many rows are tried at once. It follows the distance between refusals, also from batch to batch. */
    private int stride;

    private long sinceRefusal;

    Bisection(Target target, int mostRows) {
        this.target = target;
        this.mostRows = mostRows;
        this.stride = mostRows;
    }

    /** Returns how many rows were stored. The batch's format is not opaque. */
    int write(Batch batch) throws Exception {
        int stored = 0;
        int from = 0;
        int offset = 0;
        // While it lies ahead, a refused row is known to come before this one.
        int suspect = 0;
        while (from < batch.rows()) {
            int count = suspect > from ? Math.max(1, (suspect - from) / 2) : Math.min(stride, batch.rows() - from);
            Batch rows = count == batch.rows() ? batch : cut(batch, offset, count);
            Optional<Exception> error = target.attempt(rows);
            if (error.isPresent() && count > 1) {
                suspect = from + count;
                continue;
            }
            if (error.isPresent()) {
                target.refused(rows, error.get());
                suspect = 0;
                stride = (int) Math.max(1, Math.min(mostRows, sinceRefusal));
                sinceRefusal = 0;
            } else {
                stored += count;
                sinceRefusal += count;
                stride = (int) Math.min(mostRows, Math.max(stride, sinceRefusal));
            }
            from += count;
            offset += rows.length();
        }
        part.clear();
        return stored;
    }

    private Batch cut(Batch batch, int offset, int count) {
        part.clear();
        byte[] bytes = batch.bytes();
        int start = offset;
        for (int at = offset; part.rows() < count; at++) {
            if (bytes[at] == '\n') {
                part.put(bytes, start, at + 1 - start);
                part.endRow();
                start = at + 1;
            }
        }
        return part;
    }
}
