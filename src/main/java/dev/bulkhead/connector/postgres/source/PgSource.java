package dev.bulkhead.connector.postgres.source;

import dev.bulkhead.connector.postgres.catalog.Description;
import dev.bulkhead.connector.postgres.catalog.Relation;
import dev.bulkhead.connector.postgres.catalog.SourceCatalog;
import dev.bulkhead.connector.postgres.server.Sessions;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Address;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Source;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.Warnings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A PostgreSQL database as a source: all tables are listed, described and read in one exported snapshot. */
public final class PgSource implements Source {

    private final ConnectionPool pool;
    private final Server server;
    private final Warnings warnings;
    private final Snapshot snapshot;
    private final boolean ownsPool;
    private final boolean heirs;
    private final Map<TablePath, Relation> relations = new HashMap<>();
    private String listedIn = "";

    /** The snapshot of a log borrows that log's pool. */
    public PgSource(ConnectionPool pool, Server server, Warnings warnings, Optional<Snapshot.Log> log, boolean heirs) {
        this.heirs = heirs;
        this.pool = pool;
        this.server = server;
        this.warnings = warnings;
        this.snapshot = new Snapshot(pool, warnings, log);
        this.ownsPool = log.isEmpty();
    }

    @Override
    public Server server() {
        return server;
    }

    @Override
    public void ping() throws SQLException {
        pool.ping();
    }

    @Override
    public void join(String view) throws SQLException {
        snapshot.join(view);
    }

    @Override
    public String view() throws SQLException {
        return snapshot.ticket();
    }

    @Override
    public List<Listed> list() throws SQLException {
        pool.transact(connection -> {
            listedIn = snapshot.enter(connection);
            Relation.all(connection, heirs).forEach(relation -> relations.put(relation.path(), relation));
        });
        return relations.values().stream().map(Relation::listed).toList();
    }

    @Override
    public List<SourceTable> describe(List<Selection> selections, int readers) throws SQLException {
        snapshot.structures().ifPresent(structures -> structures.expect(selections));
        List<Relation> wanted = selections.stream()
                .flatMap(selection -> relationOf(selection).stream())
                .toList();
        Map<Long, Description> described = new HashMap<>();
        for (int from = 0; from < wanted.size(); from += SourceCatalog.AT_ONCE) {
            described.putAll(
                    describeUnlocked(wanted.subList(from, Math.min(wanted.size(), from + SourceCatalog.AT_ONCE))));
        }
        List<SourceTable> tables = new ArrayList<>();
        for (Selection selection : selections) {
            Optional<Relation> relation = relationOf(selection);
            PgTable.Known known =
                    new PgTable.Known(listedIn, relation, relation.map(found -> described.get(found.oid())));
            tables.add(new PgTable(pool, snapshot, selection, known, warnings, heirs));
        }
        return tables;
    }

    private Optional<Relation> relationOf(Selection selection) {
        return selection.query().isPresent() ? Optional.empty() : Optional.ofNullable(relations.get(selection.path()));
    }

    /** What is left out here is described on its own when it is opened, where an error concerns that table alone. */
    private Map<Long, Description> describeUnlocked(List<Relation> wanted) throws SQLException {
        try (ConnectionPool.Lease lease = pool.take()) {
            snapshot.enter(lease.connection());
            return SourceCatalog.describeUnlocked(lease.connection(), wanted);
        }
    }

    @Override
    public List<String> leftBehind(List<TablePath> tables) throws SQLException {
        try (ConnectionPool.Lease lease = pool.take()) {
            return LeftBehind.list(
                    lease.connection(),
                    tables.stream().map(relations::get).filter(Objects::nonNull).toList());
        }
    }

    @Override
    public void close() {
        snapshot.close();
        if (ownsPool) {
            pool.close();
        }
    }

    /** Connections on which tables can be read. */
    public static ConnectionPool connections(Address address) {
        return Sessions.forSource(address, TableProbe.PREPARE);
    }
}
