package dev.bulkhead.connector.mysql.log;

import dev.bulkhead.connector.mysql.binlog.Reach;
import dev.bulkhead.connector.mysql.binlog.rows.StoredColumns;
import dev.bulkhead.connector.mysql.catalog.Catalog;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.Identity;
import dev.bulkhead.connector.mysql.log.ddl.Drift;
import dev.bulkhead.connector.mysql.log.ddl.LoggedStatement;
import dev.bulkhead.connector.mysql.log.ddl.MaskedClause;
import dev.bulkhead.connector.mysql.log.ddl.RevisedColumn;
import dev.bulkhead.connector.mysql.log.ddl.Revision;
import dev.bulkhead.connector.mysql.source.Lineage;
import dev.bulkhead.connector.mysql.source.MySqlTable;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.plugin.LoggedTable;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.Structure;
import dev.bulkhead.plugin.Succession;
import dev.bulkhead.plugin.TableChangedException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table whose changes are in the binary log, as it was at some point of it. */
final class BinlogTable implements LoggedTable {

    private final Selection selection;
    private final @Nullable CatalogTable table;
    private final int hidden;
    private final Optional<Reach> described;
    private final MySqlTable.Origin origin;
    private @Nullable TableSchema schema;

    private BinlogTable(
            Selection selection,
            @Nullable CatalogTable table,
            int hidden,
            Optional<Reach> described,
            MySqlTable.Origin origin) {
        this.selection = selection;
        this.table = table;
        this.hidden = hidden;
        this.described = described;
        this.origin = origin;
    }

    /** As the catalog has described it, if at all. */
    static BinlogTable of(Selection selection, @Nullable CatalogTable table, int hidden, MySqlTable.Origin origin) {
        return new BinlogTable(selection, table, hidden, Optional.empty(), origin);
    }

    static BinlogTable recall(Selection selection, Lineage lineage, MySqlTable.Origin origin) {
        return new BinlogTable(selection, lineage.table(), lineage.hidden(), lineage.described(), origin);
    }

    static Refusal missing() {
        return Refusal.ofTable(
                "the table does not exist, or the user may not read it",
                "Check its name, and grant the user SELECT on it");
    }

    Lineage lineage() {
        return Lineage.of(table(), schema(), hidden);
    }

    private CatalogTable table() {
        if (table == null || table.columns().isEmpty()) {
            throw missing();
        }
        return table;
    }

    @Override
    public TableSchema schema() {
        if (schema == null) {
            schema = selection.narrow(origin.schemas().of(table()));
        }
        return schema;
    }

    /** Refuses a table whose changes could not be decoded. */
    @Override
    public List<String> identity() {
        StoredColumns.requireReadable(table());
        List<String> identity = Identity.of(schema());
        Optional<String> obstacle = condition().flatMap(Condition::obstacle);
        if (identity.isEmpty() && obstacle.isPresent()) {
            throw Refusal.ofTable(
                    "the table has no key, and its where cannot be judged from the binlog because of " + obstacle.get(),
                    "Give the table a primary key, or write the condition in another way");
        }
        return identity;
    }

    private Optional<Condition> condition() {
        return selection.where().map(where -> new Condition(where, table(), origin.facts()));
    }

    @Override
    public ChangeDecoder decoder(RowLayout layout) {
        List<String> identity = identity();
        Optional<Condition> condition = condition();
        return new BinlogDecoder(
                new StoredColumns(table(), hidden, origin.facts()),
                new ChangeSteps(
                        table(), layout, identity, warning -> origin.warnings().warn(selection.path(), warning)),
                condition,
                new RowQueries(origin, selection, table(), schema(), identity, layout));
    }

    @Override
    public Turn after(String transaction, byte[] layout, byte[] bytes, int from, int to)
            throws SQLException, TableChangedException {
        if (described.filter(end -> end.holds(transaction)).isPresent()) {
            throw new TableChangedException("it was altered just as its copy began");
        }
        try {
            Revision revision = Revision.of(lineage().table(), LoggedStatement.decode(bytes, from, to), origin);
            Lineage next = new Lineage(revision.table(), hidden, Optional.empty());
            return new Turn(successions().to(next, revision.columns()), true);
        } catch (Refusal refusal) {
            throw refusal;
        } catch (RuntimeException unforeseen) {
            // The parser's answer to a clause that it has taken for another may lack any part.
            throw MaskedClause.notUnderstood();
        }
    }

    @Override
    public Optional<Succession> loosened() throws SQLException, TableChangedException {
        Optional<Lineage> actual = describe();
        if (actual.isEmpty()) {
            return Optional.empty();
        }
        List<RevisedColumn> columns = new Drift(table(), actual.get().table()).loosened();
        CatalogTable next = table().with(
                        table().storage(),
                        columns.stream().map(RevisedColumn::column).toList(),
                        lineage().table().indexes());
        return next.columns().equals(table().columns())
                ? Optional.empty()
                : Optional.of(successions().to(new Lineage(next, hidden, described), columns));
    }

    @Override
    public Optional<Succession> present(String shape) throws SQLException, TableChangedException {
        if (lineage().shape().equals(shape)) {
            // This spares a job of many tables as many queries. A later shape is asked about in its turn.
            Structure same =
                    new Structure(schema(), lineage().describedAt(described).text());
            return Optional.of(Succession.byName(same, same));
        }
        Lineage actual = describe().filter(now -> now.shape().equals(shape)).orElse(null);
        if (actual == null) {
            return Optional.empty();
        }
        return Optional.of(
                successions().to(actual.describedAt(described), new Drift(table(), actual.table()).harmless()));
    }

    private Successions successions() {
        return new Successions(selection, table(), origin);
    }

    /** Empty if the table, or a selected column, is gone. */
    private Optional<Lineage> describe() throws SQLException {
        try (ConnectionPool.Lease lease = origin.control().take()) {
            CatalogTable now = Catalog.read(lease.connection(), origin.facts(), selection.path())
                    .filter(found ->
                            !found.columns().isEmpty() && found.columnNames().containsAll(selection.columns()))
                    .orElse(null);
            return now == null
                    ? Optional.empty()
                    : Optional.of(
                            of(selection, now, StoredColumns.hiddenIn(lease.connection(), origin.facts(), now), origin)
                                    .lineage());
        }
    }
}
