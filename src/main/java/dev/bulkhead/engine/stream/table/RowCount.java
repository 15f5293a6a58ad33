package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.stream.notes.Bookmark;
import dev.bulkhead.job.StreamSpec;
import java.util.Optional;

/** The rows that a table reports as written. A batch job leaves out those of earlier runs. Its table's lock guards it. */
final class RowCount {
    private long earlier;

    RowCount(StreamSpec spec, Optional<Bookmark> atStart) {
        earlier = spec.bounded() ? rows(atStart) : 0;
    }

    /** A copy has arrived, whose bookmark counts from nothing. */
    void restart() {
        earlier = 0;
    }

    long at(Optional<Bookmark> bookmark) {
        return rows(bookmark) - earlier;
    }

    private static long rows(Optional<Bookmark> bookmark) {
        return bookmark.map(Bookmark::rows).orElse(0L);
    }
}
