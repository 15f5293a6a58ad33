package dev.bulkhead.connector.mysql.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Upserts one row at a time, for a user who may not create temporary tables. */
final class RowUpsert implements Delivery {
    private final Connection connection;
    private final WritePlan plan;
    private final RowForm form;
    private final RowLiterals literals;
    private final List<String> names;

    RowUpsert(Connection connection, WritePlan plan, RowForm form) {
        this.connection = connection;
        this.plan = plan;
        this.form = form;
        this.literals = new RowLiterals(connection, form);
        this.names = plan.columnNames();
    }

    @Override
    public void send(TablePath table, RowCursor rows, int count) throws SQLException {
        String target = Syntax.NAMES.quote(table);
        for (int sent = 0; sent < count && rows.next(); sent++) {
            List<String> values = literals.of(rows);
            String where = " WHERE " + pair(plan.key(), values, " AND ");
            int expectedWarnings = form.expectedWarnings(rows);
            String lenient = expectedWarnings > 0 ? "IGNORE " : "";
            literals.execute(
                    isPresent(target + where, rows)
                            ? "UPDATE " + lenient + target + " SET " + pair(names, values, ", ") + where
                            : "INSERT " + lenient + "INTO " + target + " SET " + pair(names, values, ", "),
                    expectedWarnings);
        }
    }

    private String pair(List<String> columns, List<String> values, String separator) {
        return columns.stream()
                .map(name -> Syntax.NAMES.quote(name) + " = " + values.get(names.indexOf(name)))
                .collect(joining(separator));
    }

    private boolean isPresent(String rowsWithKey, RowCursor row) throws SQLException {
        List<TargetColumn> key = Upsert.key(plan);
        AtomicBoolean present = new AtomicBoolean();
        Sql.query(connection, "SELECT " + Syntax.NAMES.list(plan.key()) + " FROM " + rowsWithKey, found -> {
            present.set(true);
            for (TargetColumn column : key) {
                if (column.caseBlind()) {
                    String incoming = row.text(names.indexOf(column.name()));
                    String held = found.getString(column.name());
                    if (!held.equals(column.type().kind() == Kind.CHAR ? incoming.replaceFirst(" +$", "") : incoming)) {
                        throw WritePlan.mergedKeys(incoming, held);
                    }
                }
            }
        });
        return present.get();
    }
}
