package dev.bulkhead.connector.postgres.source;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.postgres.catalog.Description;
import dev.bulkhead.connector.postgres.catalog.QueryShape;
import dev.bulkhead.connector.postgres.catalog.Relation;
import dev.bulkhead.connector.postgres.catalog.SourceCatalog;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowFormat;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A table, view or query of a PostgreSQL source. It is read in the shared snapshot if that still holds for it. */
final class PgTable implements SourceTable {

    /** What was found out in one snapshot. A query has no relation. */
    record Known(String snapshot, Optional<Relation> relation, Optional<Description> description) {}

    private final ConnectionPool pool;
    private final Snapshot snapshot;
    private final Selection selection;
    private final Warnings warnings;
    private final boolean heirs;
    private volatile Known known;

    PgTable(
            ConnectionPool pool,
            Snapshot snapshot,
            Selection selection,
            Known known,
            Warnings warnings,
            boolean heirs) {
        this.pool = pool;
        this.snapshot = snapshot;
        this.selection = selection;
        this.known = known;
        this.warnings = warnings;
        this.heirs = heirs;
    }

    @Override
    public long estimatedRows() {
        return known.relation().map(Relation::estimatedRows).orElse(0L);
    }

    @Override
    public Optional<List<TablePath>> parents() {
        return selection.query().isPresent()
                ? Optional.of(List.of())
                : known.description()
                        .map(table -> table.schema().foreignKeys().stream()
                                .map(ForeignKey::parent)
                                .toList());
    }

    @Override
    public TableReader open() throws SQLException {
        ConnectionPool.Lease lease = pool.take();
        try {
            Connection connection = lease.connection();
            Known earlier = known;
            Optional<TableProbe> atOnce = snapshot.enterWith(
                    connection, earlier.snapshot(), entry -> lock(connection, Optional.of(entry), earlier));
            Known current = atOnce.isPresent() ? earlier : enter(connection, earlier);
            TableProbe probe = atOnce.isPresent() ? atOnce.get() : lock(connection, Optional.empty(), current);
            if (probe.changed()) {
                return openLater(lease);
            }
            known = described(connection, current);
            return reader(lease, known, probe);
        } catch (SQLException | RuntimeException failure) {
            lease.close();
            throw failure;
        }
    }

    private Known enter(Connection connection, Known earlier) throws SQLException {
        String view = snapshot.enter(connection);
        return earlier.snapshot().equals(view) ? earlier : lookUp(connection, view);
    }

    /** A snapshot of its own cannot be shared, so the table is then read in one piece. */
    private TableReader openLater(ConnectionPool.Lease lease) throws SQLException {
        Connection connection = lease.connection();
        connection.rollback();
        Known later = lookUp(connection, "");
        TableProbe probe = lock(connection, Optional.empty(), later);
        if (probe.changed()) {
            throw new Refusal(
                    Scope.TRANSIENT, "the table keeps being rewritten", "Run the job again when its migration is over");
        }
        warnings.warn(
                selection.path(),
                "Rewritten or altered during the run, and so read at a later point in time than the other tables.");
        return reader(lease, described(connection, later), probe);
    }

    private Known lookUp(Connection connection, String view) throws SQLException {
        return new Known(
                view,
                selection.query().isPresent()
                        ? Optional.empty()
                        : Optional.of(Relation.named(connection, selection.path(), heirs)),
                Optional.empty());
    }

    private TableProbe lock(Connection connection, Optional<String> opening, Known current) throws SQLException {
        return TableProbe.lock(
                connection,
                opening,
                current.relation(),
                Scan.source(selection, current.relation(), ""),
                selection.where().isPresent());
    }

    private Known described(Connection connection, Known current) throws SQLException {
        if (current.description().isPresent()) {
            return current;
        }
        Optional<Relation> relation = current.relation();
        Description description = relation.isPresent()
                ? requireNonNull(SourceCatalog.describe(connection, List.of(relation.get()))
                        .get(relation.get().oid()))
                : QueryShape.describe(connection, selection.path(), Scan.source(selection, relation, ""));
        return new Known(current.snapshot(), relation, Optional.of(description));
    }

    private TableReader reader(ConnectionPool.Lease lease, Known current, TableProbe probe) throws SQLException {
        Scan scan =
                new Scan(selection, current.relation(), current.description().orElseThrow());
        if (!probe.fullyReadable()) {
            // Locking took the right to read any one column; this takes the right to read all the selected ones.
            Sql.execute(lease.connection(), scan.select(scan.schema().columns(), RowFormat.TEXT, "") + " LIMIT 0");
        }
        return new PgReader(lease, scan, probe, snapshot, current.snapshot());
    }
}
