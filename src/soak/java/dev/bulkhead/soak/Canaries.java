package dev.bulkhead.soak;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Tables that no table's fault touches. A row that each gets in a calm has to arrive, whatever else is in quarantine. */
final class Canaries {
    private static final Duration BETWEEN_READINGS = Duration.ofMillis(500);

    private final Database source;
    private final Sink sink;
    private final List<String> tables;
    private int songs;

    Canaries(Database source, Sink sink, List<SourceTable> tables) {
        this.source = source;
        this.sink = sink;
        this.tables = SourceTable.names(tables, table -> table.shape() == Shape.CANARY);
    }

    /** Returns those whose row has not arrived within the bound. */
    List<String> silent(Duration bound) {
        int id = - ++songs;
        tables.forEach(table -> source.insist("INSERT INTO " + table + " (id, n) VALUES (" + id + ", 0)"));
        List<String> silent = new ArrayList<>(tables);
        Wait.until(bound, () -> {
            while (!silent.isEmpty() && has(silent.get(0), id)) {
                silent.remove(0);
            }
            Wait.pause(silent.isEmpty() ? Duration.ZERO : BETWEEN_READINGS);
            return silent.isEmpty();
        });
        silent.removeIf(table -> has(table, id));
        return silent;
    }

    private boolean has(String table, int id) {
        return sink.read(table).stream()
                .flatMap(contents -> contents.rows().keySet().stream())
                .anyMatch(row -> row.startsWith("id=" + id + " "));
    }
}
