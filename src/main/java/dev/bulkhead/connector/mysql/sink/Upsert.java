package dev.bulkhead.connector.mysql.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * Updates the rows whose key is there and inserts the others. {@code ON DUPLICATE KEY} and {@code REPLACE} would also
 * merge rows that meet in any other unique index, so the rows go through a temporary table instead.
 */
final class Upsert implements Delivery {

    private final Connection connection;
    private final WritePlan plan;
    private final Delivery insert;
    private final RowUpsert rowByRow;
    private final String definitions;
    private final CatalogTable described;
    private final String sameKey;
    private boolean temporaryForbidden;

    Upsert(Connection connection, WritePlan plan, CatalogTable target, RowForm form, Delivery insert) {
        this.connection = connection;
        this.plan = plan;
        this.insert = insert;
        this.rowByRow = new RowUpsert(connection, plan, form);
        this.definitions = target.definitions(plan.columnNames()) + ", INDEX " + IndexClauses.withPrefixes(key(plan));
        this.described = target;
        this.sameKey = Syntax.join("t", plan.key(), "s", plan.key());
    }

    static List<TargetColumn> key(WritePlan plan) {
        return plan.columns().stream()
                .filter(column -> plan.key().contains(column.name()))
                .toList();
    }

    @Override
    public void send(TablePath table, RowCursor rows, int count) throws SQLException {
        TemporaryTable temporary = new TemporaryTable(connection, described, "_upsert");
        if (temporaryForbidden || !temporary.create(definitions)) {
            temporaryForbidden = true;
            rowByRow.send(table, rows, count);
            return;
        }
        insert.send(temporary.path(), rows, count);
        String target = Syntax.NAMES.quote(table);
        String incoming = temporary.name() + " s";
        refuseMergedKeys(incoming + " JOIN " + target + " t ON " + sameKey);
        String assignments = plan.columnNames().stream()
                .filter(name -> !plan.key().contains(name))
                .map(Syntax.NAMES::quote)
                .map(name -> "t." + name + " = s." + name)
                .collect(joining(", "));
        if (!assignments.isEmpty()) {
            Sql.execute(
                    connection, "UPDATE " + incoming + " JOIN " + target + " t ON " + sameKey + " SET " + assignments);
        }
        String values = plan.columnNames().stream()
                .map(name -> "s." + Syntax.NAMES.quote(name))
                .collect(joining(", "));
        Sql.execute(
                connection,
                "INSERT INTO " + target + " (" + Syntax.NAMES.list(plan.columnNames()) + ") SELECT " + values + " FROM "
                        + incoming
                        + " LEFT JOIN " + target + " t ON " + sameKey + " WHERE t."
                        + Syntax.NAMES.quote(plan.key().get(0)) + " <=> NULL");
        temporary.drop();
    }

    private void refuseMergedKeys(String pairs) throws SQLException {
        for (TargetColumn column : key(plan)) {
            if (column.caseBlind()) {
                String name = Syntax.NAMES.quote(column.name());
                Sql.query(
                        connection,
                        "SELECT s." + name + ", t." + name + " FROM " + pairs + " WHERE NOT "
                                + Syntax.identical("s." + name, "t." + name) + " LIMIT 1",
                        row -> {
                            throw WritePlan.mergedKeys(row.getString(1), row.getString(2));
                        });
            }
        }
    }
}
