package dev.bulkhead.connector.mysql.log;

import dev.bulkhead.connector.mysql.binlog.rows.RowChange;
import dev.bulkhead.connector.mysql.binlog.rows.RowImage;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The foreign keys whose actions change rows without the binary log saying so. */
final class Cascades {

    static final Cascades NONE = new Cascades(List.of());

    /**
     * A key that acts.
     *
     * @param places of the parent's columns among all of its own; empty if the user may not see them
     */
    private record Link(TablePath child, ForeignKey key, TablePath parent, List<Integer> places) {}

    /** A delete from a table, or an update of some of its columns, and the tables whose rows that may change. */
    record Trigger(boolean byDelete, List<Integer> places, Set<TablePath> tables, String reason) {

        boolean isPulledBy(RowChange change) {
            RowImage before = change.before();
            RowImage after = change.after();
            if (before == null || byDelete != (after == null)) {
                return false;
            }
            return after == null || places.isEmpty() || places.stream().anyMatch(place -> after.changes(place, before));
        }
    }

    private final List<Link> links;
    private final Map<TablePath, List<Trigger>> triggers = new HashMap<>();

    private Cascades(List<Link> links) {
        this.links = links;
        for (Link link : links) {
            for (boolean byDelete : List.of(true, false)) {
                Set<TablePath> tables = new TreeSet<>();
                spread(link, byDelete, tables, new HashSet<>());
                if (!tables.isEmpty()) {
                    String reason = (byDelete ? "a delete from " : "an update of ") + link.parent()
                            + " may have cascaded to it, which the binlog does not show";
                    triggers.computeIfAbsent(link.parent(), parent -> new ArrayList<>())
                            .add(new Trigger(byDelete, link.places(), tables, reason));
                }
            }
        }
    }

    private void spread(Link link, boolean byDelete, Set<TablePath> tables, Set<Map.Entry<Link, Boolean>> seen) {
        String action = byDelete ? link.key().onDelete() : link.key().onUpdate();
        if (!acts(action) || !seen.add(Map.entry(link, byDelete))) {
            return;
        }
        tables.add(link.child());
        boolean deletes = byDelete && action.equals("CASCADE");
        for (Link next : links) {
            if (next.parent().equals(link.child())
                    && (deletes
                            || !Collections.disjoint(
                                    next.key().parentColumns(), link.key().columns()))) {
                spread(next, deletes, tables, seen);
            }
        }
    }

    private static boolean acts(String action) {
        return action.equals("CASCADE") || action.equals("SET NULL");
    }

    /** Those that lead to the tables, also by way of others. */
    static Cascades leadingTo(Collection<TablePath> tables, Descriptions catalog, Connection connection)
            throws SQLException {
        List<Link> links = new ArrayList<>();
        Set<TablePath> seen = new HashSet<>(tables);
        for (List<TablePath> level = List.copyOf(tables); !level.isEmpty(); ) {
            List<CatalogTable> children =
                    List.copyOf(catalog.of(connection, level).values());
            Map<TablePath, CatalogTable> parents = catalog.of(
                    connection,
                    children.stream()
                            .flatMap(child -> child.foreignKeys().stream())
                            .filter(key -> acts(key.onDelete()) || acts(key.onUpdate()))
                            .map(ForeignKey::parent)
                            .toList());
            for (CatalogTable child : children) {
                for (ForeignKey key : child.foreignKeys()) {
                    if (acts(key.onDelete()) || acts(key.onUpdate())) {
                        links.add(link(child, key, parents.get(key.parent())));
                    }
                }
            }
            level = parents.keySet().stream().filter(seen::add).toList();
        }
        return new Cascades(links);
    }

    private static Link link(CatalogTable child, ForeignKey key, @Nullable CatalogTable parent) {
        if (parent == null) {
            return new Link(child.path(), key, key.parent(), List.of());
        }
        List<Integer> places = key.parentColumns().stream()
                .flatMap(name -> parent.column(name).stream())
                .map(parent.columns()::indexOf)
                .toList();
        return new Link(child.path(), key, parent.path(), places);
    }

    List<Trigger> from(TablePath parent) {
        return triggers.getOrDefault(parent, List.of());
    }

    /** For each table that they may change, what does so; the same in every process. */
    Map<TablePath, Set<String>> causes() {
        Map<TablePath, Set<String>> causes = new HashMap<>();
        triggers.forEach((parent, pulled) -> pulled.forEach(trigger -> trigger.tables()
                .forEach(table -> causes.computeIfAbsent(table, child -> new TreeSet<>())
                        .add(parent + " " + trigger.byDelete() + " " + (trigger.byDelete() ? "" : trigger.places())))));
        return causes;
    }
}
