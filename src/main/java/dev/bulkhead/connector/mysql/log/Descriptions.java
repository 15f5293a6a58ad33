package dev.bulkhead.connector.mysql.log;

import dev.bulkhead.connector.mysql.catalog.Catalog;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Remembers what the catalog has said of tables, until the binary log shows a statement about one, or for a while. */
final class Descriptions {

    /** A session may keep its statements out of the log. */
    private static final Duration KEPT = Duration.ofMinutes(5);

    private static final Pattern ACTIONS = Pattern.compile("(?m)^ {2}CONSTRAINT (`(?:[^`]|``)++`) FOREIGN KEY .*`\\)"
            + "(?: ON DELETE ([A-Z ]+?))?(?: ON UPDATE ([A-Z ]+?))?,?$");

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
                if (facts.mariaDb() && !table.foreignKeys().isEmpty()) {
                    addActions(connection, table);
                }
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

    /** MariaDB's catalog hides the actions of foreign keys from a user who may only read. */
    private static void addActions(Connection connection, CatalogTable table) throws SQLException {
        StringBuilder definition = new StringBuilder();
        try {
            Sql.query(
                    connection,
                    "SET STATEMENT sql_quote_show_create = 1 FOR SHOW CREATE TABLE " + Syntax.NAMES.quote(table.path()),
                    row -> definition.append(row.getString(2)));
        } catch (SQLException refused) {
            if (!Errors.isPermanent(refused)) {
                throw refused;
            }
        }
        ACTIONS.matcher(definition)
                .results()
                .forEach(found -> table.foreignKeys()
                        .replaceAll(key -> Syntax.NAMES.quote(key.name()).equals(found.group(1))
                                ? new ForeignKey(
                                        key.name(),
                                        key.columns(),
                                        key.parent(),
                                        key.parentColumns(),
                                        false,
                                        Objects.requireNonNullElse(found.group(3), key.onUpdate()),
                                        Objects.requireNonNullElse(found.group(2), key.onDelete()),
                                        "")
                                : key));
    }
}
