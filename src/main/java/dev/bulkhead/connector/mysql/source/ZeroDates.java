package dev.bulkhead.connector.mysql.source;

import dev.bulkhead.plugin.Chunk;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Counts the zero dates that one table's chunks read as NULL, and warns once when all of them have been read. */
final class ZeroDates {
    private final Consumer<String> warn;
    private final Set<String> unread = new HashSet<>();
    private final Map<String, Map<String, Long>> counts = new HashMap<>();
    private boolean warned;

    ZeroDates(Consumer<String> warn) {
        this.warn = warn;
    }

    /** These chunks take the place of any earlier ones. */
    synchronized void expect(List<Chunk> chunks) {
        unread.clear();
        counts.clear();
        chunks.forEach(this::expectAlso);
    }

    synchronized void expectAlso(Chunk chunk) {
        unread.add(chunk.range());
    }

    /** This process only helps with the table, and another warns of all chunks. */
    synchronized void leaveToOwner() {
        warned = true;
    }

    synchronized Map<String, Long> of(Chunk chunk) {
        return counts.getOrDefault(chunk.range(), Map.of());
    }

    /** A chunk that is read again replaces its earlier count. */
    synchronized void add(Chunk chunk, Map<String, Long> byColumn) {
        if (!chunk.isPart()) {
            expect(List.of());
        }
        counts.put(chunk.range(), byColumn);
        unread.remove(chunk.range());
        if (unread.isEmpty() && !warned) {
            Map<String, Long> totals = new TreeMap<>();
            counts.values().forEach(part -> part.forEach((column, count) -> totals.merge(column, count, Long::sum)));
            totals.forEach((column, count) -> warn.accept(
                    count + (count == 1 ? " zero date" : " zero dates") + " in column " + column + " became NULL."));
            warned = !totals.isEmpty();
        }
    }
}
