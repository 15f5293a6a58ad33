package dev.bulkhead.connector.mysql.log;

import dev.bulkhead.connector.mysql.binlog.BinlogStatus;
import dev.bulkhead.connector.mysql.binlog.FileOffset;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.Indirections;
import dev.bulkhead.connector.mysql.source.MySqlTable;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.Selection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables that a job follows. The binary log has all tables anyway, so this only finds what it lacks of them. */
final class Publication {

    /** Their rows lie elsewhere, and can change there. */
    private static final Set<String> PROXY_ENGINES =
            Set.of("MRG_MYISAM", "FEDERATED", "CONNECT", "SPIDER", "BLACKHOLE");

    /** An answer, and what it rests on. */
    private record Judged(List<Selection> tables, int described, Map<TablePath, ChangeLog.Coverage> answer) {}

    private final MySqlTable.Origin origin;
    private final boolean recopiesOnCascade;
    private final Descriptions descriptions;
    private final Renames renames;
    private @Nullable Judged last;
    private @Nullable FileOffset lastEnd;
    private volatile Map<TablePath, TablePath> spellings = Map.of();
    private volatile Cascades cascades = Cascades.NONE;

    Publication(MySqlTable.Origin origin, boolean recopiesOnCascade) {
        this.origin = origin;
        this.recopiesOnCascade = recopiesOnCascade;
        this.descriptions = new Descriptions(origin.facts());
        this.renames = new Renames(origin.facts());
    }

    synchronized Map<TablePath, ChangeLog.Coverage> publish(List<Selection> tables) throws SQLException {
        List<TablePath> paths = tables.stream().map(Selection::path).toList();
        spellings =
                paths.stream().collect(Collectors.toMap(origin.facts()::fold, path -> path, (first, second) -> first));
        if (descriptions.refresh()) {
            last = null;
        }
        try (ConnectionPool.Lease lease = origin.control().take()) {
            BinlogStatus.Head head = new BinlogStatus(lease.connection(), origin.facts()).head();
            requireOnward(head.end());
            Map<TablePath, CatalogTable> described = descriptions.of(lease.connection(), paths);
            if (last == null
                    || last.described() != described.size()
                    || !last.tables().equals(tables)) {
                Cascades found =
                        logsCascades() ? Cascades.NONE : Cascades.leadingTo(paths, descriptions, lease.connection());
                cascades = recopiesOnCascade ? found : Cascades.NONE;
                last = new Judged(
                        List.copyOf(tables), described.size(), judge(tables, described, head, found.causes()));
            }
            return last.answer();
        }
    }

    /** MariaDB keeps a reader waiting at its old place after a reset. The next try finds out whether the job can go on. */
    private void requireOnward(FileOffset end) {
        if (lastEnd != null && !end.includes(lastEnd)) {
            throw new Refusal(
                    Scope.SHARED,
                    "the binlog's end has gone back from " + lastEnd + " to " + end,
                    "Find out whether the server was reset or replaced");
        }
        lastEnd = end;
    }

    private boolean logsCascades() {
        return origin.facts().variable("innodb_native_foreign_keys").equals("OFF");
    }

    private Map<TablePath, ChangeLog.Coverage> judge(
            List<Selection> tables,
            Map<TablePath, CatalogTable> described,
            BinlogStatus.Head head,
            Map<TablePath, Set<String>> causes) {
        Omissions omissions = new Omissions(origin.facts(), origin.warnings());
        omissions.ofFilter(head);
        Map<TablePath, ChangeLog.Coverage> answer = new HashMap<>();
        for (Selection selection : tables) {
            TablePath path = selection.path();
            try {
                CatalogTable table = followable(selection, described.get(path), head);
                BinlogTable logged = BinlogTable.of(selection, table, 0, origin);
                List<String> identity = logged.identity();
                omissions.ofTable(table, logged.schema(), identity);
                Set<String> cascading = causes.getOrDefault(path, Set.of());
                if (!cascading.isEmpty()) {
                    omissions.ofCascades(path, recopiesOnCascade);
                }
                String mark = Digest.of(String.valueOf(recopiesOnCascade ? cascading : Set.of()));
                answer.put(
                        path,
                        new ChangeLog.Coverage.Logged(mark, logged.lineage().shape()));
            } catch (Refusal refusal) {
                answer.put(path, new ChangeLog.Coverage.Refused(refusal));
            }
        }
        return Map.copyOf(answer);
    }

    /** Refuses a table that cannot be followed. */
    private static CatalogTable followable(Selection selection, @Nullable CatalogTable table, BinlogStatus.Head head) {
        if (selection.query().isPresent()) {
            throw Refusal.ofTable("the binlog has no changes of a query", "Use where and columns, or a batch job");
        }
        if (table == null) {
            throw BinlogTable.missing();
        }
        if (table.isView()
                || table.isSequence()
                || PROXY_ENGINES.contains(table.storage().engine().toUpperCase(Locale.ROOT))) {
            String what = table.isView()
                    ? "view"
                    : table.isSequence() ? "sequence" : table.storage().engine() + " table";
            throw Refusal.ofTable(
                    "the binlog does not have the changes of a " + what,
                    "Follow the tables that hold its rows, or copy it in a batch job");
        }
        if (!head.logs(table.path().schema())) {
            throw Refusal.ofTable(
                    "the binlog leaves out the database " + table.path().schema(),
                    "Change binlog_do_db or binlog_ignore_db in the server's configuration, and restart it");
        }
        return table;
    }

    /** A name from the log as the job spells it. */
    TablePath spell(TablePath logged) {
        return spellings.getOrDefault(origin.facts().fold(logged), logged);
    }

    List<TablePath> matching(Predicate<TablePath> wanted) {
        return spellings.values().stream().filter(wanted).toList();
    }

    List<TablePath> in(String database) {
        TablePath folded = origin.facts().fold(new TablePath(database, ""));
        return matching(path -> origin.facts().fold(path).schema().equals(folded.schema()));
    }

    /** The tables that a statement with these names may change. */
    Set<TablePath> reachedThrough(Set<TablePath> names) throws SQLException {
        Set<TablePath> tables = names.stream().map(this::spell).collect(Collectors.toCollection(HashSet::new));
        for (String database : names.stream().map(TablePath::schema).distinct().toList()) {
            List<TablePath> others = in(database);
            if (!tables.containsAll(others) && leadsOn(database, names)) {
                tables.addAll(others);
            }
        }
        return tables;
    }

    private boolean leadsOn(String database, Set<TablePath> names) throws SQLException {
        try (ConnectionPool.Lease lease = origin.control().take()) {
            return Indirections.mayBeAmong(names, database, lease.connection());
        }
    }

    boolean recopiesOnCascade() {
        return recopiesOnCascade;
    }

    Renames renames() {
        return renames;
    }

    Cascades cascades() {
        return cascades;
    }

    void noteRedefinition(TablePath table) {
        descriptions.forget(table);
    }
}
