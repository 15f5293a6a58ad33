package dev.bulkhead.connector.mysql.source;

import static java.util.Objects.requireNonNull;

import dev.bulkhead.connector.mysql.binlog.BinlogStatus;
import dev.bulkhead.connector.mysql.binlog.Reach;
import dev.bulkhead.connector.mysql.binlog.rows.StoredColumns;
import dev.bulkhead.connector.mysql.catalog.Catalog;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.QueryColumns;
import dev.bulkhead.connector.mysql.catalog.Schemas;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Cause;
import dev.bulkhead.model.Evidence;
import dev.bulkhead.model.ForeignKey;
import dev.bulkhead.model.Index;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.Chunk;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.SourceTable;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.TableReader;
import dev.bulkhead.plugin.Warnings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One table of a source: makes sure that what a reader opens is still what was described. */
public final class MySqlTable implements SourceTable {
    /** What all tables of a source share. */
    public record Origin(ServerFacts facts, ConnectionPool control, Schemas schemas, Warnings warnings) {}

    private final Selection selection;
    private final Snapshot snapshot;
    private final Origin origin;
    private final ZeroDates zeroDates;
    private volatile @Nullable CatalogTable described;
    private volatile boolean changed;
    private volatile boolean confirmed;
    private volatile boolean keptWhole;
    private volatile @Nullable Position seam;

    MySqlTable(Selection selection, @Nullable CatalogTable described, Snapshot snapshot, Origin origin) {
        this.snapshot = snapshot;
        this.selection = selection;
        this.described = described;
        this.origin = origin;
        this.zeroDates = new ZeroDates(this::warn);
    }

    @Override
    public long estimatedRows() {
        CatalogTable table = described;
        return table == null ? 0 : table.storage().rows();
    }

    @Override
    public Optional<List<TablePath>> parents() {
        return selection.query().isPresent()
                ? Optional.of(List.of())
                : Optional.ofNullable(described)
                        .map(table -> table.foreignKeys().stream()
                                .map(ForeignKey::parent)
                                .toList());
    }

    @Override
    public TableReader open() throws SQLException {
        MySqlReader reader = openInAnySession();
        if (!snapshot.isOfLog() || reader.meetsLog()) {
            return reader;
        }
        reader.close();
        return openIn(snapshot.takeExact(requireNonNull(described))).orElseThrow(this::altered);
    }

    @Override
    public Map<String, Long> nulled(Chunk chunk) {
        return zeroDates.of(chunk);
    }

    @Override
    public void passOver(Chunk chunk, Map<String, Long> nulled) {
        zeroDates.add(chunk, nulled);
    }

    private MySqlReader openInAnySession() throws SQLException {
        if (!changed) {
            Optional<MySqlReader> reader = openIn(snapshot.take());
            if (reader.isPresent()) {
                return reader.get();
            }
            noteChange();
        }
        return openIn(snapshot.takePresent()).orElseThrow(this::altered);
    }

    private Refusal altered() {
        noteChange();
        return new Refusal(
                Scope.TRANSIENT,
                "the table was altered while it was being opened",
                "Run the job when the table is not altered");
    }

    /** Empty if the table is no longer the one that the session's snapshot knows. */
    private Optional<MySqlReader> openIn(Snapshot.Session session) throws SQLException {
        MySqlReader reader = null;
        try {
            CatalogTable table = selection.query().isPresent()
                    ? QueryColumns.describe(
                            session.connection(),
                            selection.path(),
                            selection.query().get())
                    : lock(session.connection());
            if (table != null) {
                reader = new MySqlReader(
                        this, table, selection.narrow(origin.schemas().of(table)), session);
            }
            return Optional.ofNullable(reader);
        } finally {
            if (reader == null) {
                session.close();
            }
        }
    }

    /** Takes the table's metadata lock, under which its definition stands still. */
    private @Nullable CatalogTable lock(Connection connection) throws SQLException {
        Sql.execute(connection, "SELECT 1 FROM " + from() + " LIMIT 0");
        CatalogTable table = described;
        if (table == null || table.columns().isEmpty() || changed) {
            table = describeAnew();
        } else if (snapshot.isOfLog() && !confirmed) {
            // An ALTER from before the snapshot will not be in the log, and may show nowhere but in the catalog.
            CatalogTable now = describeAnew();
            if (!now.columns().equals(table.columns())
                    || !Set.copyOf(now.indexes()).equals(Set.copyOf(table.indexes()))
                    || !now.storage().collation().equals(table.storage().collation())
                    || !now.storage().created().equals(table.storage().created())) {
                return null;
            }
            confirmed = true;
        }
        TableProbe probe = new TableProbe(connection, table, from());
        if (!table.isView() && !probe.isAsInSnapshot()) {
            return null;
        }
        return selection.columns().isEmpty() && !probe.hasSameColumns() ? null : table;
    }

    private CatalogTable describeAnew() throws SQLException {
        try (ConnectionPool.Lease lease = origin.control().take()) {
            CatalogTable table = Catalog.read(lease.connection(), origin.facts(), selection.path())
                    .filter(found -> !found.columns().isEmpty())
                    .orElseThrow(() -> Refusal.ofTable(
                                    "the catalog does not describe the table", "Grant the user SELECT on the table")
                            .showing(Evidence.of(Cause.NO_PRIVILEGE)));
            described = table;
            return table;
        }
    }

    /** Of a table that a reader has open, and so has had under its metadata lock since it was described. */
    Structure structure(CatalogTable table, TableSchema schema) throws SQLException {
        try (ConnectionPool.Lease lease = origin.control().take()) {
            int hidden = StoredColumns.hiddenIn(lease.connection(), origin.facts(), table);
            Reach end = snapshot.reach(new BinlogStatus(lease.connection(), origin.facts()));
            return new Structure(
                    schema,
                    Lineage.of(table, schema, hidden)
                            .describedAt(Optional.of(end))
                            .text());
        }
    }

    /** What to select from. */
    String from() {
        return selection.query().map(QueryColumns::derived).orElse(Syntax.NAMES.quote(selection.path()));
    }

    /** The user's condition; empty if there is none. */
    String filter() {
        return selection.where().map(where -> "(\n" + where + "\n)").orElse("");
    }

    /** Whether its chunks would fit together: at one point in time, or once the log has mended what differs. */
    boolean maySplit(TableSchema schema) {
        return (snapshot.isAligned() || isMended(schema)) && readsParts();
    }

    private boolean isMended(TableSchema schema) {
        return snapshot.isOfLog() && schema.indexes().stream().noneMatch(Index::unique);
    }

    /** What an original session sees of it. */
    Optional<Vantage> vantage(CatalogTable table, TableSchema schema, Optional<Seams.Seam> at) {
        String born = String.valueOf(table.storage().created());
        return snapshot.isOfLog()
                ? at.filter(known -> known.exact() || isMended(schema))
                        .map(known -> new Vantage(born, known.position().text(), isMended(schema)))
                : snapshot.place().map(place -> new Vantage(born, place, false));
    }

    void noteSeam(Position given) {
        seam = given;
    }

    /** The seam that a reader gave last. */
    Optional<Position> seam() {
        return Optional.ofNullable(seam);
    }

    boolean isOfLog() {
        return snapshot.isOfLog();
    }

    boolean readsParts() {
        return !changed && !keptWhole;
    }

    boolean isOnMariaDb() {
        return origin.facts().mariaDb();
    }

    void keepWhole() {
        keptWhole = true;
    }

    /** From now on the table is read at the present. */
    void noteChange() {
        changed = true;
    }

    void warnOfLateRead() {
        warn(
                changed
                        ? "Altered or emptied during the run, and so read at a later point in time than other tables."
                        : "Read at a later point in time than other tables, because a connection was lost.");
    }

    ZeroDates zeroDates() {
        return zeroDates;
    }

    void warn(String message) {
        origin.warnings().warn(selection.path(), message);
    }
}
