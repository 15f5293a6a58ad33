package dev.bulkhead.connector.mysql.source;

import dev.bulkhead.connector.mysql.catalog.Catalog;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.Indirections;
import dev.bulkhead.connector.mysql.catalog.Schemas;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Sessions;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.Warnings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A MySQL or MariaDB server to read from. */
public final class MySqlSource implements Source {
    private static final Set<String> SYSTEM_SCHEMAS =
            Set.of("mysql", "sys", "information_schema", "performance_schema");
    private static final Set<String> TABLE_TYPES = Set.of("BASE TABLE", "SYSTEM VERSIONED");

    private static final String LEFT_BEHIND = """
            SELECT IF(table_type = 'VIEW', 'view', 'sequence'), table_name, table_name FROM information_schema.tables
            WHERE table_schema = ? AND table_type IN ('VIEW', 'SEQUENCE')
            ;SELECT LOWER(routine_type), routine_name, '' FROM information_schema.routines WHERE routine_schema = ?
            ;SELECT 'event', event_name, '' FROM information_schema.events WHERE event_schema = ?
            ;SELECT 'trigger', trigger_name, event_object_table FROM information_schema.triggers
            WHERE event_object_schema = ?
            ;SELECT DISTINCT 'grants on', table_name, table_name FROM information_schema.table_privileges
            WHERE table_schema = ?""";

    private final ServerFacts facts;
    private final ConnectionPool control;
    private final Snapshot snapshot;
    private final Schemas schemas;
    private final Warnings warnings;

    public MySqlSource(Sessions sessions, Schemas schemas, Warnings warnings, Optional<Seams> seams)
            throws SQLException {
        this.facts = sessions.facts();
        this.control = new ConnectionPool(sessions::open, sessions::cancel);
        this.snapshot = new Snapshot(sessions, control, seams);
        this.schemas = schemas;
        this.warnings = warnings;
        control.ping();
    }

    @Override
    public Server server() {
        return facts.server();
    }

    @Override
    public void ping() throws SQLException {
        control.ping();
    }

    @Override
    public void join(String view) {
        if (!snapshot.isOfLog()) {
            warnings.warn(
                    "MySQL cannot hand a snapshot to another process, so each worker reads its tables at a point in time of its own.");
        }
    }

    @Override
    public List<Listed> list() throws SQLException {
        return list(control, facts);
    }

    public static List<Listed> list(ConnectionPool control, ServerFacts facts) throws SQLException {
        List<Listed> listed = new ArrayList<>();
        Set<String> hidden = new HashSet<>(SYSTEM_SCHEMAS);
        hidden.remove(facts.database());
        String query = "SELECT table_schema, table_name, table_type FROM information_schema.tables"
                + " WHERE table_schema NOT IN (" + Syntax.literals(hidden) + ")";
        control.transact(connection -> Sql.query(connection, query, row -> {
            TablePath path = new TablePath(row.getString(1), row.getString(2));
            if (!path.table().startsWith(Syntax.INTERNAL) && !path.schema().startsWith(Syntax.INTERNAL)) {
                listed.add(new Listed(path, !TABLE_TYPES.contains(row.getString(3))));
            }
        }));
        listed.sort(Comparator.comparing(Listed::path));
        return listed;
    }

    @Override
    public List<SourceTable> describe(List<Selection> selections, int readers) throws SQLException {
        List<TablePath> paths = selections.stream()
                .filter(selection -> selection.query().isEmpty())
                .map(Selection::path)
                .toList();
        Map<TablePath, CatalogTable> tables = new HashMap<>();
        control.transact(connection -> tables.putAll(Catalog.read(connection, facts, paths)));
        boolean queries = paths.size() < selections.size();
        if (!snapshot.hasBegun()
                && !snapshot.begin(readers, queries ? Optional.empty() : Optional.of(List.copyOf(tables.keySet())))
                && !snapshot.isOfLog()) {
            warnings.warn("Each table is read at one point in time, but not all at the same one. For that, grant"
                    + " LOCK TABLES or RELOAD, run the job when no long write is under way, or set parallelism: 1.");
        }
        return selections.stream()
                .<SourceTable>map(selection -> new MySqlTable(
                        selection,
                        selection.query().isEmpty() ? tables.get(selection.path()) : null,
                        snapshot,
                        new MySqlTable.Origin(facts, control, schemas, warnings)))
                .toList();
    }

    @Override
    public List<String> leftBehind(List<TablePath> tables) throws SQLException {
        Set<TablePath> copied = Set.copyOf(tables);
        Set<String> found = new TreeSet<>();
        for (String schema : tables.stream().map(TablePath::schema).distinct().toList()) {
            control.transact(connection -> {
                if (!Indirections.areVisible(schema, connection)) {
                    found.add("whatever triggers and routines of " + schema + " this user may not see");
                }
            });
            for (String query : LEFT_BEHIND.split(";", -1)) {
                control.transact(connection ->
                        Sql.query(connection, query.replace("?", Syntax.literal(schema)), row -> {
                            String kind = row.getString(1);
                            boolean partOfTable = kind.equals("trigger") || kind.equals("grants on");
                            if (partOfTable == copied.contains(new TablePath(schema, row.getString(3)))) {
                                found.add(kind + " " + new TablePath(schema, row.getString(2)));
                            }
                        }));
            }
        }
        return List.copyOf(found);
    }

    @Override
    public void close() {
        snapshot.close();
        control.close();
    }
}
