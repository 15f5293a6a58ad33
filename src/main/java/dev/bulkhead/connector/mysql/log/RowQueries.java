package dev.bulkhead.connector.mysql.log;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.binlog.BinlogStatus;
import dev.bulkhead.connector.mysql.binlog.InFlight;
import dev.bulkhead.connector.mysql.catalog.Catalog;
import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.MySqlOperand;
import dev.bulkhead.connector.mysql.catalog.RowTranscoder;
import dev.bulkhead.connector.mysql.log.ddl.Drift;
import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.RawRows;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.mysql.source.MySqlTable;
import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.FilterSql;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.model.RowLayout;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TableSchema;
import dev.bulkhead.plugin.RowFilter;
import dev.bulkhead.plugin.Selection;
import dev.bulkhead.plugin.TableChangedException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a decoder asks the source. Each question borrows a connection for itself. */
final class RowQueries {

    /** Of one row's values that are sent to the server, where they take twice as much. */
    static final int MOST_BYTES = 1 << 20;

    private static final int MOST_ROWS = 1000;

    /** Well below any usual {@code max_allowed_packet}. */
    private static final int MOST_LETTERS = 1 << 19;

    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private interface Question {
        void ask(Connection connection) throws SQLException, TableChangedException;
    }

    private final MySqlTable.Origin origin;
    private final Selection selection;
    private final CatalogTable table;
    private final TableSchema schema;
    private final List<String> identity;
    private final RowLayout layout;
    private volatile ConnectionPool.@Nullable Lease lease;
    private volatile boolean cancelled;

    RowQueries(
            MySqlTable.Origin origin,
            Selection selection,
            CatalogTable table,
            TableSchema schema,
            List<String> identity,
            RowLayout layout) {
        this.origin = origin;
        this.selection = selection;
        this.table = table;
        this.schema = schema;
        this.identity = identity;
        this.layout = layout;
    }

    /**
     * An expression's value for each of some rows, which go by the table's name.
     *
     * @param texts those of the names that take the collation of the table's column
     * @param rows each a list of literals, one for each name
     */
    List<byte @Nullable []> evaluate(String expression, List<String> names, Set<String> texts, List<String> rows)
            throws SQLException, TableChangedException {
        List<String> distinct = rows.stream().distinct().toList();
        Map<String, byte @Nullable []> values = new HashMap<>();
        // The first part of the union only describes the columns. A COLLATE clause would outrank those in the
        // expression.
        String head = "SELECT _bulkhead_row, " + expression + " FROM (SELECT 0 _bulkhead_row"
                + names.stream()
                        .map(name -> (texts.contains(name) ? ", " : ", NULL ") + Syntax.NAMES.quote(name))
                        .collect(joining())
                + " FROM " + (texts.isEmpty() ? "DUAL" : Syntax.NAMES.quote(selection.path())) + " WHERE FALSE";
        for (int next = 0; next < distinct.size(); ) {
            StringBuilder query = new StringBuilder(head);
            int last = Math.min(distinct.size(), next + MOST_ROWS);
            do {
                query.append(" UNION ALL SELECT ").append(next).append(names.isEmpty() ? "" : ", ");
                query.append(distinct.get(next++));
            } while (next < last && query.length() + distinct.get(next).length() < MOST_LETTERS);
            query.append(") ").append(Syntax.NAMES.quote(selection.path().table()));
            borrow(connection -> Sql.query(
                    connection, query.toString(), row -> values.put(distinct.get(row.getInt(1)), row.getBytes(2))));
        }
        return rows.stream().map(values::get).toList();
    }

    /** What is in the binary log may not be visible yet. If waiting for it fails, the rows' locks are waited for. */
    void fetch(List<List<String>> identities, Batch batch) throws SQLException, TableChangedException {
        RowTranscoder transcoder = new RowTranscoder(layout, identity);
        FilterSql filters = new FilterSql(schema, column -> new MySqlOperand(column, true), false);
        String query = "SELECT " + transcoder.selectList() + " FROM " + Syntax.NAMES.quote(selection.path()) + " WHERE "
                + FilterSql.all(
                        selection.where().map(where -> "(\n" + where + "\n)").orElse(""),
                        filters.of(List.of(new RowFilter.KeyIn(identity, identities))));
        borrow(connection -> {
            BinlogStatus status = new BinlogStatus(connection, origin.facts());
            boolean visible = new InFlight(status).land(status, PATIENCE);
            connection.rollback();
            requireUnaltered(connection);
            if (!visible) {
                Sql.execute(connection, "SET innodb_lock_wait_timeout = 1");
            }
            RowEncoder out = new RowEncoder(batch);
            try (RawRows rows = new RawRows(connection, query + (visible ? "" : " LOCK IN SHARE MODE"))) {
                for (byte[] row = rows.next(); row != null; row = rows.next()) {
                    try {
                        transcoder.transcode(row, out);
                    } catch (Refusal refusal) {
                        throw refusal.skipping(transcoder.salvage(row));
                    }
                }
            } finally {
                batch.dropUnfinishedRow();
            }
        });
    }

    /** The log may be behind the table by some ALTERs. Its metadata lock keeps off more of them. */
    private void requireUnaltered(Connection connection) throws SQLException, TableChangedException {
        Sql.execute(connection, "SELECT 1 FROM " + Syntax.NAMES.quote(selection.path()) + " LIMIT 0");
        new Drift(
                        table,
                        Catalog.read(connection, origin.facts(), selection.path())
                                .orElseThrow(Drift::overtaken))
                .requireSame(layout.columnNames());
    }

    private void borrow(Question question) throws SQLException, TableChangedException {
        try (ConnectionPool.Lease taken = origin.control().take()) {
            lease = taken;
            if (cancelled) {
                throw new Refusal(Scope.TRANSIENT, "the read was cancelled", "Run the job again");
            }
            question.ask(taken.connection());
        } catch (SQLException failure) {
            if (Errors.isUnknownName(failure)) {
                throw Drift.overtaken();
            }
            throw failure;
        }
    }

    void cancel() {
        cancelled = true;
        ConnectionPool.Lease taken = lease;
        if (taken != null) {
            taken.cancel();
        }
    }
}
