package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.catalog.MySqlOperand;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Operand;
import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowCursor;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.StringJoiner;

/** Changes rows with a statement each, many to a round trip. That is quick where an index finds them. */
final class RowStatements {
    private final Connection connection;
    private final ChangePlan plan;
    private final CatalogTable target;
    private final boolean mariaDb;
    private final List<Operand> identity;

    RowStatements(Connection connection, ChangePlan plan, CatalogTable target, boolean mariaDb) {
        this.connection = connection;
        this.plan = plan;
        this.target = target;
        this.mariaDb = mariaDb;
        this.identity = plan.identityColumns().stream().map(this::operand).toList();
    }

    private Operand operand(TargetColumn column) {
        String collation = target.column(column.name()).orElseThrow().collation();
        return new MySqlOperand(
                new Column(
                        column.name(),
                        column.type(),
                        column.nativeType(),
                        Column.Nullability.NULLABLE,
                        collation,
                        null),
                true);
    }

    /** Runs the edit for those of the batch's rows whose numbers are {@code wanted}, and returns those that found a row. */
    BitSet run(RowEdit edit, Batch rows, BitSet wanted) throws SQLException {
        RowForm form = edit.form();
        RowLiterals literals = new RowLiterals(connection, form);
        BitSet found = new BitSet();
        StringBuilder script = new StringBuilder();
        Queue<Integer> waiting = new ArrayDeque<>();
        RowCursor row = new RowCursor(rows, form.size());
        for (int number = 0; row.next(); number++) {
            Optional<String> where = wanted.get(number) ? where(row) : Optional.empty();
            if (where.isEmpty()) {
                continue;
            }
            int expectedWarnings = form.expectedWarnings(row, identity.size());
            boolean alone = expectedWarnings > 0 || literals.isWide(row);
            if (alone || script.length() >= Inserts.STATEMENT_LETTERS) {
                flush(script, waiting, found);
            }
            String table = Syntax.NAMES.quote(plan.table());
            String statement = edit.deletes()
                    ? "DELETE FROM " + table
                    : "UPDATE " + (expectedWarnings > 0 ? "IGNORE " : "") + table + " SET "
                            + edit.assignments("", literals.of(row, identity.size()));
            if (alone) {
                found.set(number, literals.execute(statement + where.get(), expectedWarnings) > 0);
            } else {
                script.append(statement).append(where.get()).append("; SHOW WARNINGS;");
                waiting.add(number);
            }
        }
        flush(script, waiting, found);
        return found;
    }

    /** Nothing for an identity that no row can have. */
    private Optional<String> where(RowCursor row) {
        StringJoiner conditions = new StringJoiner(" AND ", " WHERE ", plan.unique() ? "" : " LIMIT 1");
        for (int at = 0; at < identity.size(); at++) {
            Operand column = identity.get(at);
            if (row.isNull(at)) {
                conditions.add(column.sql() + " <=> NULL");
                continue;
            }
            String value = row.text(at);
            if (!column.admits(value)) {
                return Optional.empty();
            }
            String literal = column.value(value);
            if (plan.identityColumns().get(at).type().kind() != Kind.JSON) {
                conditions.add(column.sql() + " = " + literal);
            } else {
                // Either server would take the text for one JSON string.
                conditions.add(
                        mariaDb
                                ? Syntax.identical(column.sql(), literal)
                                : column.sql() + " = CAST(" + Syntax.hexLiteral(value) + " AS JSON)");
            }
            column.exact().ifPresent(exact -> conditions.add(exact.sql() + " = " + exact.value(value)));
        }
        return Optional.of(conditions.toString());
    }

    private void flush(StringBuilder script, Queue<Integer> waiting, BitSet found) throws SQLException {
        if (waiting.isEmpty()) {
            return;
        }
        try (Statement statement = RowLiterals.statement(connection)) {
            statement.execute(script.toString());
            for (Integer number = waiting.poll(); number != null; number = waiting.poll()) {
                found.set(number, statement.getUpdateCount() > 0);
                statement.getMoreResults();
                RowForm.requireHarmless(statement.getResultSet());
                statement.getMoreResults();
            }
        }
        script.setLength(0);
    }
}
