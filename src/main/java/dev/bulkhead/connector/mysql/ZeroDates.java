package dev.bulkhead.connector.mysql;

import dev.bulkhead.plugin.Chunk;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Counts the zero dates that one table's chunks read as NULL, and warns once when all of them have been read. */
final class ZeroDates {
    private final Consumer<String> warn;
    private final Map<Chunk, Map<String, Long>> counts = new HashMap<>();
    private int chunks = 1;

    ZeroDates(Consumer<String> warn) {
        this.warn = warn;
    }

    synchronized void expect(int newChunks) {
        chunks = newChunks;
        counts.clear();
    }

    /** A chunk that is read again replaces its earlier count. */
    synchronized void add(Chunk chunk, Map<String, Long> byColumn) {
        counts.put(chunk, byColumn);
        if (counts.size() == chunks) {
            Map<String, Long> totals = new TreeMap<>();
            counts.values().forEach(part -> part.forEach((column, count) -> totals.merge(column, count, Long::sum)));
            totals.forEach((column, count) -> warn.accept(
                    count + (count == 1 ? " zero date" : " zero dates") + " in column " + column + " became NULL."));
        }
    }
}
