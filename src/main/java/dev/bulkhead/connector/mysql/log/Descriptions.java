package dev.bulkhead.connector.mysql.log;

import dev.bulkhead.connector.mysql.catalog.Catalog;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Remembers what the catalog has said of tables, until the binary log shows a statement about one, or for a while. */
final class Descriptions {

    /** A session may keep its statements out of the log. */
    private static final Duration KEPT = Duration.ofMinutes(5);

    private final ServerFacts facts;
    private final Map<TablePath, CatalogTable> known = new ConcurrentHashMap<>();
    private final Set<TablePath> outdated = ConcurrentHashMap.newKeySet();
    private Map<TablePath, CatalogTable> former = Map.of();
    private long since = System.nanoTime();

    Descriptions(ServerFacts facts) {
        this.facts = facts;
    }

    /** Any thread may call it. */
    void forget(TablePath table) {
        outdated.add(facts.fold(table));
    }

    /** Drops what may no longer be true, and says whether there was any. */
    boolean refresh() {
        former = Map.copyOf(known);
        if (System.nanoTime() - since > KEPT.toNanos()) {
            since = System.nanoTime();
            known.clear();
        }
        for (TablePath table : List.copyOf(outdated)) {
            outdated.remove(table);
            known.remove(table);
            // A renamed parent takes its children's keys along.
            known.values()
                    .removeIf(child -> child.foreignKeys().stream()
                            .anyMatch(key -> facts.fold(key.parent()).equals(table)));
        }
        return known.size() < former.size();
    }

    /** Those of the tables that exist. */
    Map<TablePath, CatalogTable> of(Connection connection, Collection<TablePath> tables) throws SQLException {
        List<TablePath> unknown = tables.stream()
                .filter(table -> !known.containsKey(facts.fold(table)))
                .toList();
        for (CatalogTable table : Catalog.read(connection, facts, unknown).values()) {
            // The catalog has no columns for a table that is being altered, which is no reason to refuse it.
            if (!table.columns().isEmpty() || table.isView()) {

                known.put(facts.fold(table.path()), table);
            } else if (former.containsKey(facts.fold(table.path()))) {
                known.put(facts.fold(table.path()), former.get(facts.fold(table.path())));
                forget(table.path());
            }
        }
        Map<TablePath, CatalogTable> found = new HashMap<>();
        for (TablePath path : tables) {
            Optional.ofNullable(known.get(facts.fold(path))).ifPresent(table -> found.put(path, table));
        }
        return found;
    }
}
