package dev.bulkhead.connector.mysql.log;

import dev.bulkhead.assist.privacy.Gate;
import dev.bulkhead.connector.mysql.binlog.BinlogLink;
import dev.bulkhead.connector.mysql.binlog.BinlogPosition;
import dev.bulkhead.connector.mysql.binlog.BinlogStatus;
import dev.bulkhead.connector.mysql.binlog.Bookmark;
import dev.bulkhead.connector.mysql.binlog.Continuity;
import dev.bulkhead.connector.mysql.binlog.FileOffset;
import dev.bulkhead.connector.mysql.binlog.InFlight;
import dev.bulkhead.connector.mysql.binlog.Obstacles;
import dev.bulkhead.connector.mysql.binlog.Reach;
import dev.bulkhead.connector.mysql.binlog.Retention;
import dev.bulkhead.connector.mysql.binlog.rows.StoredColumns;
import dev.bulkhead.connector.mysql.catalog.Catalog;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.Schemas;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Sessions;
import dev.bulkhead.connector.mysql.source.Lineage;
import dev.bulkhead.connector.mysql.source.MySqlSource;
import dev.bulkhead.connector.mysql.source.MySqlTable;
import dev.bulkhead.connector.mysql.source.Seams;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Silence;
import dev.bulkhead.model.Digest;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.ChangeLog;
import dev.bulkhead.plugin.LogReader;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.Succession;
import dev.bulkhead.plugin.Warnings;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** A MySQL or MariaDB server's binary log. Following it leaves nothing on the server. */
public final class MySqlLog implements ChangeLog {

    private static final Duration AT_THE_GATE = Duration.ofMillis(500);

    private interface Question<T> {
        T ask(BinlogStatus status) throws Exception;
    }

    private final Sessions sessions;
    private final ServerFacts facts;
    private final ConnectionPool control;
    private final ConnectionPool rows;
    private final MySqlTable.Origin origin;
    private final MySqlTable.Origin forRows;
    private final Publication publication;
    private final Setting setting;

    /** All of a job's positions count as its first one does. */
    private volatile boolean byGtids;

    public MySqlLog(Sessions sessions, Schemas schemas, boolean recopiesOnCascade, Setting setting, Warnings warnings)
            throws SQLException {
        this.sessions = sessions;
        this.facts = sessions.facts();
        this.control = new ConnectionPool(() -> Silence.limit(sessions.open()), sessions::cancel);
        this.rows = new ConnectionPool(() -> Silence.limit(sessions.openForConditions()), sessions::cancel);
        this.origin = new MySqlTable.Origin(facts, control, schemas, warnings);
        this.forRows = new MySqlTable.Origin(facts, rows, schemas, warnings);
        this.publication = new Publication(origin, recopiesOnCascade);
        this.setting = setting;
        this.byGtids = facts.mariaDb() || facts.isOn("gtid_mode");
        control.ping();
    }

    private <T> T ask(Question<T> question) throws Exception {
        try (ConnectionPool.Lease lease = control.take()) {
            return question.ask(new BinlogStatus(lease.connection(), facts));
        }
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
    public List<Refusal> obstacles() throws Exception {
        return ask(status -> {
            Retention.warnIfShort(status, origin.warnings());
            return Obstacles.of(status, sessions);
        });
    }

    @Override
    public List<Source.Listed> list() throws SQLException {
        return WorkTables.hide(MySqlSource.list(control, facts));
    }

    @Override
    public Map<TablePath, Refusal> predict(List<Selection> tables) throws SQLException {
        Map<TablePath, Refusal> refusals = new HashMap<>();
        new Publication(origin, publication.recopiesOnCascade()).publish(tables).forEach((table, coverage) -> {
            if (coverage instanceof Coverage.Refused refused && refused.reason() instanceof Refusal refusal) {
                refusals.put(table, refusal);
            }
        });
        return refusals;
    }

    @Override
    public Map<TablePath, Coverage> publish(List<Selection> tables) throws SQLException {
        return publication.publish(tables);
    }

    @Override
    public Position begin(Optional<String> wanted, BooleanSupplier stopped) throws Exception {
        BinlogPosition position = ask(status -> wanted.isEmpty()
                ? new Continuity(status, sessions).present()
                : new Continuity(status, sessions).at(wanted.get().strip()));
        countAs(position);
        return position;
    }

    @Override
    public void checkStart(String wanted) throws Exception {
        ask(status -> new Continuity(status, sessions).at(wanted.strip()));
    }

    @Override
    public void resume(Position from, List<Position> reached) throws Exception {
        try (ConnectionPool.Lease lease = control.take()) {
            new Continuity(new BinlogStatus(lease.connection(), facts), sessions)
                    .require(
                            (BinlogPosition) from,
                            reached.stream().map(BinlogPosition.class::cast).toList());
        }
        countAs((BinlogPosition) from);
    }

    private void countAs(BinlogPosition position) {
        byGtids = !(position.reach() instanceof FileOffset);
    }

    @Override
    public void accompany(Position present) {
        countAs((BinlogPosition) present);
    }

    @Override
    public Position position(String text) {
        return BinlogPosition.parse(text);
    }

    @Override
    public Position now() throws Exception {
        return ask(status -> status.now(byGtids));
    }

    @Override
    public LogReader read(Position from) throws Exception {
        BinlogPosition position = (BinlogPosition) from;
        return ask(status -> {
            Reach start = new Continuity(status, sessions).start(position);
            Bookmark bookmark = new Bookmark(position, start, status.server());
            Duration clockLead = status.clockLead();
            BinlogLink link = BinlogLink.beside(sessions, status.connection());
            try {
                return new BinlogReader(
                        link,
                        link.dump(start, replicaId()),
                        handler -> new Transactions(handler, publication, bookmark, setting.scratch(), clockLead));
            } catch (SQLException | RuntimeException failure) {
                link.close();
                throw failure;
            }
        });
    }

    /** The same for each process of the job, and far above the ids that people choose. */
    private long replicaId() {
        return Long.parseLong(Digest.of(setting.job() + "\n" + facts.database()), 0, 8, 16) | 1L << 31;
    }

    /** A transaction is logged whole when it commits, so only those that are doing so are waited for. */
    @Override
    public Gate gate(Set<TablePath> tables) throws Exception {
        InFlight inFlight = ask(InFlight::new);
        return () -> ask(status ->
                        inFlight.land(status, AT_THE_GATE) ? Optional.<String>empty() : inFlight.awaited(status))
                .map(awaited -> tables.stream().collect(Collectors.toMap(table -> table, table -> awaited)))
                .orElse(Map.of());
    }

    @Override
    public Source snapshot() throws SQLException {
        return new MySqlSource(
                sessions, origin.schemas(), origin.warnings(), Optional.of(new Seams(facts, control, byGtids)));
    }

    @Override
    public List<LoggedTable> describe(List<Selection> tables) throws Exception {
        List<TablePath> paths = tables.stream().map(Selection::path).toList();
        Map<TablePath, CatalogTable> described = ask(status -> Catalog.read(status.connection(), facts, paths));
        Map<TablePath, Integer> hidden = ask(status -> StoredColumns.hiddenIn(status.connection(), facts, paths));
        return tables.stream()
                .<LoggedTable>map(selection -> BinlogTable.of(
                        selection,
                        described.get(selection.path()),
                        hidden.getOrDefault(facts.fold(selection.path()), 0),
                        forRows))
                .toList();
    }

    @Override
    public LoggedTable recall(Selection table, Structure structure) throws IOException {
        return BinlogTable.recall(table, Lineage.parse(table.path(), structure.lineage()), forRows);
    }

    /** A column whose name has only changed its case is the same. */
    @Override
    public Succession relate(Structure before, Structure next) {
        Map<String, Optional<String>> added =
                new HashMap<>(Succession.byName(before, next).added());
        Map<String, String> renamed = new HashMap<>();
        for (String name : before.schema().columnNames()) {
            added.keySet().stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .ifPresent(same -> renamed.put(name, same));
        }
        added.keySet().removeAll(renamed.values());
        return new Succession(next, renamed, added);
    }

    @Override
    public Map<TablePath, TablePath> successors(Map<TablePath, Structure> gone) throws Exception {
        Map<TablePath, TablePath> logged = new HashMap<>();
        gone.keySet()
                .forEach(table -> publication.renames().presentName(table).ifPresent(name -> logged.put(table, name)));
        Map<TablePath, CatalogTable> there = ask(status -> Catalog.read(status.connection(), facts, logged.values()));
        Map<TablePath, TablePath> successors = new HashMap<>();
        logged.forEach((table, name) ->
                Optional.ofNullable(there.get(name)).ifPresent(found -> successors.put(table, found.path())));
        return successors;
    }

    @Override
    public List<String> drop() {
        return List.of();
    }

    @Override
    public void close() {
        rows.close();
        control.close();
    }
}
