package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The names in the targets' schemas. Tables, indexes and sequences share them, so an index must not take the name of
 * another table's index, or of a table that is yet to come.
 */
final class Namespace {

    private static final String HOLDERS = """
            SELECT n.nspname, c.relname AS name, c.oid, c.relkind::text AS kind, o.relname AS owner
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            LEFT JOIN pg_index i ON i.indexrelid = c.oid
            LEFT JOIN pg_depend d ON c.relkind = 'S' AND d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype IN ('a', 'i')
            LEFT JOIN pg_class o ON o.oid = coalesce(i.indrelid, d.refobjid)
            WHERE n.nspname = ANY (%1$s) AND c.relname %2$s
            UNION ALL SELECT n.nspname, t.typname, t.oid, 'c', NULL FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace
            WHERE n.nspname = ANY (%1$s) AND t.typname %2$s
              AND t.typrelid = 0 AND NOT (t.typelem <> 0 AND t.typlen = -1 AND t.typtype = 'b')""";

    /** {@code kind} is a {@code relkind}; {@code owner} the table that an index or sequence belongs to. */
    record Holder(long oid, char kind, @Nullable String owner) {

        boolean isTable() {
            return kind == 'r' || kind == 'p';
        }

        String noun() {
            return switch (kind) {
                case 'v' -> "view";
                case 'f' -> "foreign table";
                case 'm' -> "materialized view";
                case 'S' -> "sequence";
                case 'i', 'I' -> "table's index";
                default -> "type";
            };
        }
    }

    private final Map<TablePath, Holder> holders = new HashMap<>();
    private volatile boolean contested;

    /** Keeps the names for targets that other processes may create. Those give out names too. */
    synchronized void share(List<TablePath> targets) {
        contested = true;
        targets.forEach(target -> holders.putIfAbsent(target, new Holder(0, 'r', null)));
    }

    /** Returns what holds the targets' names now, and keeps the names for them. */
    synchronized Map<TablePath, Holder> reserve(Connection connection, List<TablePath> targets) throws SQLException {
        Map<TablePath, Holder> held = holdersOf(connection, targets);
        targets.forEach(target -> holders.put(target, held.getOrDefault(target, new Holder(0, 'r', null))));
        return held;
    }

    /** Learns all names in the targets' schemas. Those that were given out stay so, since their tables may be under way. */
    synchronized void read(Connection connection, List<TablePath> targets) throws SQLException {
        Map<TablePath, Holder> found = query(connection, targets, "IS NOT NULL");
        Set<String> schemas = targets.stream().map(TablePath::schema).collect(Collectors.toSet());
        holders.entrySet()
                .removeIf(entry -> entry.getValue().oid() != 0
                        && schemas.contains(entry.getKey().schema()));
        found.forEach(holders::putIfAbsent);
    }

    /**
     * Keeps other processes from the names that a table has claimed, until the transaction ends. Returns false if they have some,
     * so that it has to claim again.
     */
    boolean secure(Connection connection, TablePath table, Set<String> names) throws SQLException {
        if (!contested || names.isEmpty()) {
            return true;
        }
        List<TablePath> paths = names.stream().map(table::sibling).toList();
        // In this order, since a lock goes at the moment when its name appears in the catalog.
        List<String> busy =
                AdvisoryLocks.busy(connection, paths.stream().map(Pg::quote).toList());
        Map<TablePath, Holder> held = holdersOf(connection, paths);
        boolean secured = true;
        synchronized (this) {
            for (TablePath path : paths) {
                Holder holder = held.get(path);
                if (holder == null
                        ? busy.contains(Pg.quote(path))
                        : !table.table().equals(holder.owner())) {
                    holders.compute(
                            path,
                            (same, own) ->
                                    holder != null ? holder : new Holder(0, own == null ? 'i' : own.kind(), null));
                    secured = false;
                }
            }
        }
        return secured;
    }

    private static Map<TablePath, Holder> holdersOf(Connection connection, List<TablePath> names) throws SQLException {
        Map<TablePath, Holder> held = query(
                connection,
                names,
                "= ANY (" + Pg.texts(names.stream().map(TablePath::table).toList()) + "::name[])");
        held.keySet().retainAll(Set.copyOf(names));
        return held;
    }

    private static Map<TablePath, Holder> query(Connection connection, List<TablePath> targets, String ofName)
            throws SQLException {
        Map<TablePath, Holder> found = new HashMap<>();
        Sql.query(
                connection,
                HOLDERS.formatted(
                        Pg.texts(targets.stream()
                                .map(TablePath::schema)
                                .distinct()
                                .toList()),
                        ofName),
                row -> found.put(
                        new TablePath(row.getString("nspname"), row.getString("name")),
                        new Holder(row.getLong("oid"), row.getString("kind").charAt(0), row.getString("owner"))));
        return found;
    }

    /**
     * A name for one of a table's indexes or sequences: the wanted one if it is free or was the table's before.
     *
     * @param taken the names that the table's other parts have; the new one is added
     * @param shareable whether a sequence of that name may be used even though it is not the table's own
     */
    synchronized String claim(TablePath table, String wanted, char kind, boolean shareable, Set<String> taken) {
        for (int turn = 0; ; turn++) {
            String name =
                    Pg.NAMES.fit(turn == 0 ? wanted : table.table() + "_" + wanted + (turn == 1 ? "" : "_" + turn));
            Holder holder = holders.putIfAbsent(table.sibling(name), new Holder(0, kind, table.table()));
            boolean shared = shareable && holder != null && holder.kind() == 'S';
            if (shared || ((holder == null || table.table().equals(holder.owner())) && taken.add(name))) {
                return name;
            }
        }
    }
}
