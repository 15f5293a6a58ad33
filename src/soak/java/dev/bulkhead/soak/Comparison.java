package dev.bulkhead.soak;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The verdict: every table of the source, which no longer changes, against its target. It uses none of Bulkhead's code. */
final class Comparison {
    private static final Duration WITHOUT_PROGRESS = Duration.ofSeconds(Long.getLong("patience", 90));

    private final Map<String, Contents> source = new TreeMap<>();
    private final Sink sink;

    Comparison(Database source, Sink sink) {
        this.sink = sink;
        source.tables()
                .forEach(table -> this.source.put(table, source.read(table).orElseThrow()));
    }

    Set<String> tables() {
        return source.keySet();
    }

    /** Waits for as long as tables keep becoming equal, and returns the others. */
    Set<String> await() {
        Set<String> unequal = new TreeSet<>(tables());
        boolean progress = true;
        while (progress && !unequal.isEmpty()) {
            progress = Wait.until(WITHOUT_PROGRESS, () -> {
                Wait.pause(Duration.ofSeconds(1));
                return unequal.removeIf(table -> differences(table).isEmpty());
            });
        }
        return unequal;
    }

    List<String> differences(String table) {
        return sink.read(table).map(source.get(table)::differences).orElse(List.of("the sink has no such table"));
    }

    String figures() {
        return source.size() + " tables with "
                + source.values().stream().mapToInt(Contents::size).sum() + " rows";
    }
}
