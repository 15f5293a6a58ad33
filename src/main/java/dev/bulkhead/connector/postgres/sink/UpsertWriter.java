package dev.bulkhead.connector.postgres.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.RowWriter;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.postgresql.util.ServerErrorMessage;

/** Copies each batch into a temporary table, and merges it from there by key. */
final class UpsertWriter implements RowWriter {

    private static final TablePath INCOMING = new TablePath("pg_temp", "_bulkhead_incoming");

    private final Connection connection;
    private final WritePlan plan;
    private final PgExistingTable target;
    private final CopyWriter copy;
    private final String joined;

    UpsertWriter(Connection connection, WritePlan plan, PgExistingTable target) throws SQLException {
        this.connection = connection;
        this.plan = plan;
        this.target = target;
        this.copy = new CopyWriter(connection, plan, INCOMING);
        this.joined = each(plan.key(), "t.%1$s = s.%1$s", " AND ");
        target.createTemporary(connection, INCOMING, plan.columnNames(), plan.columnNames());
    }

    @Override
    public void write(Batch batch) throws SQLException {
        copy.write(batch);
        refuseMergedKeys();
        refuseChangedIdentities();
        Sql.execute(connection, merge() + "; TRUNCATE " + Pg.quote(INCOMING));
    }

    /** Only the merge meets the target's constraints, and it does not say for which row. */
    @Override
    public void send(Batch batch) throws SQLException {
        try {
            write(batch);
        } catch (SQLException failure) {
            RowCursor row = new RowCursor(batch, plan.columns().size());
            if (batch.rows() == 1 && PgErrors.diagnose(failure).scope() == Scope.ROW && row.next()) {
                String column = PgErrors.server(failure)
                        .map(ServerErrorMessage::getColumn)
                        .orElse(null);
                throw plan.refuse(row, column, PgErrors.aboutRow(failure), failure);
            }
            throw failure;
        }
    }

    @Override
    public Optional<List<String>> find(RowCursor row, boolean lock) throws SQLException {
        return copy.find(row, lock);
    }

    private String merge() {
        List<String> changing = plan.columnNames().stream()
                .filter(name ->
                        !plan.key().contains(name) && !target.alwaysGenerated().contains(name))
                .toList();
        String insert = target.insertFrom(INCOMING, plan.columnNames()) + " s";
        if (target.hasArbiter(plan.key())) {
            return insert + " ON CONFLICT (" + Pg.NAMES.list(plan.key()) + ") DO "
                    + (changing.isEmpty() ? "NOTHING" : "UPDATE SET " + each(changing, "%1$s = excluded.%1$s", ", "));
        }
        String update = changing.isEmpty()
                ? ""
                : "UPDATE " + target.from() + " t SET " + each(changing, "%1$s = s.%1$s", ", ") + " FROM "
                        + Pg.quote(INCOMING) + " s WHERE " + joined + "; ";
        return "ANALYZE " + Pg.quote(INCOMING) + "; " + update + insert + " WHERE NOT EXISTS (SELECT FROM "
                + target.from() + " t WHERE " + joined + ")";
    }

    private void refuseMergedKeys() throws SQLException {
        List<String> blind = plan.columns().stream()
                .filter(TargetColumn::caseBlind)
                .map(TargetColumn::name)
                .filter(plan.key()::contains)
                .toList();
        if (blind.isEmpty()) {
            return;
        }
        String keys = "SELECT " + keyOf("s") + ", " + keyOf("t") + " FROM " + Pg.quote(INCOMING) + " s JOIN ";
        String differ =
                " t ON " + joined + " WHERE " + each(blind, "t.%1$s::text <> s.%1$s::text COLLATE \"C\"", " OR ");
        Sql.query(
                connection,
                keys + target.from() + differ + " UNION ALL " + keys + Pg.quote(INCOMING) + differ + " LIMIT 1",
                row -> {
                    throw WritePlan.mergedKeys(row.getString(1), row.getString(2));
                });
    }

    private void refuseChangedIdentities() throws SQLException {
        for (String column : target.alwaysGenerated()) {
            if (plan.columnNames().contains(column) && !plan.key().contains(column)) {
                String differing = "SELECT " + keyOf("s") + " FROM " + Pg.quote(INCOMING) + " s JOIN " + target.from()
                        + " t ON " + joined + " WHERE " + each(List.of(column), "t.%1$s <> s.%1$s", "") + " LIMIT 1";
                Sql.query(connection, differing, row -> {
                    throw new Refusal(
                            Scope.ROW,
                            "column " + column + " of the row with the key " + row.getString(1)
                                    + " differs, and the target lets nobody update it",
                            "Make the target's column GENERATED BY DEFAULT, or replace the rows with DROP_DATA");
                });
            }
        }
    }

    private String keyOf(String alias) {
        return "concat_ws(', ', " + each(plan.key(), alias + ".%1$s", ", ") + ")";
    }

    private static String each(List<String> columns, String form, String separator) {
        return columns.stream().map(column -> form.formatted(Pg.quote(column))).collect(joining(separator));
    }
}
