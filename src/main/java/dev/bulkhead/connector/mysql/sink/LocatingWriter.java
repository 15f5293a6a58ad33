package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.server.Errors;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.HeldRow;
import dev.bulkhead.connector.sql.dialect.RowWriter;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.Scope;
import java.sql.Connection;
import java.sql.DataTruncation;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes batches and, when the server objects to one, finds the row by sending halves of it again. */
final class LocatingWriter implements RowWriter {
    private static final Pattern AT_ROW = Pattern.compile(" at row (\\d{1,9})$");
    private static final Pattern OWN_TABLE = Pattern.compile("(`[^`]*`\\.)?`_bulkhead\\w*`\\.|_bulkhead_\\w+\\.");

    private final Connection connection;
    private final WritePlan plan;
    private final Delivery delivery;
    private final RowForm form;
    private final boolean rollsBack;

    LocatingWriter(Connection connection, WritePlan plan, RowForm form, Delivery delivery, boolean rollsBack) {
        this.form = form;
        this.connection = connection;
        this.plan = plan;
        this.delivery = delivery;
        this.rollsBack = rollsBack;
    }

    @Override
    public void write(Batch batch) throws SQLException {
        Optional<SQLException> objection = batch.rows() == 0 ? Optional.empty() : attempt(batch, 0, batch.rows());
        if (objection.isEmpty()) {
            return;
        }
        if (!rollsBack) {
            Matcher place = AT_ROW.matcher(Errors.message(objection.get()));
            // Only LOAD DATA warns, and it numbers the rows of the whole batch.
            if (objection.get() instanceof SQLWarning && delivery instanceof LoadData && place.find()) {
                throw refuse(batch, Integer.parseInt(place.group(1)) - 1, objection.get());
            }
            throw objection.get();
        }
        int from = 0;
        int to = batch.rows();
        while (to - from > 1) {
            int middle = (from + to) >>> 1;
            if (attempt(batch, from, middle).isPresent()) {
                to = middle;
            } else {
                from = middle;
            }
        }
        throw refuse(batch, from, attempt(batch, from, to).orElseThrow(objection::get));
    }

    @Override
    public void send(Batch batch) throws SQLException {
        // LOAD DATA stores a likeness of a bad value and then warns, where an INSERT of one row stores nothing.
        boolean forGood = !rollsBack && plan.mode() == WritePlan.Mode.INSERT;
        try {
            (forGood ? new Inserts(connection, form) : delivery)
                    .send(plan.table(), cursorBefore(batch, 0), batch.rows());
        } catch (SQLException objection) {
            // The driver reports some errors as a DataTruncation, which is a warning by its class alone.
            if (forGood && objection instanceof SQLWarning && !(objection instanceof DataTruncation)) {
                throw new Refusal(
                        Scope.TABLE,
                        "the target changed a value as it stored a row, and its engine cannot undo that",
                        "Convert the target to InnoDB, and copy it again with DROP_DATA",
                        objection);
            }
            if (batch.rows() == 1 && Errors.concernsRow(objection)) {
                throw refuse(batch, 0, objection);
            }
            throw objection;
        }
    }

    @Override
    public Optional<List<String>> find(RowCursor row, boolean lock) throws SQLException {
        String query =
                HeldRow.query(plan, Syntax.NAMES, Syntax.NAMES.quote(plan.table()), at -> form.literal(row, at), lock);
        return HeldRow.find(connection, query, plan, row);
    }

    /** Sends some rows, and takes them back if the server objects to one. */
    private Optional<SQLException> attempt(Batch batch, int from, int to) throws SQLException {
        Sql.execute(connection, "SAVEPOINT bulkhead");
        try {
            delivery.send(plan.table(), cursorBefore(batch, from), to - from);
            return Optional.empty();
        } catch (SQLException objection) {
            if (!Errors.concernsRow(objection)) {
                throw objection;
            }
            Sql.execute(connection, "ROLLBACK TO SAVEPOINT bulkhead");
            return Optional.of(objection);
        }
    }

    private RowCursor cursorBefore(Batch batch, int row) {
        RowCursor cursor = new RowCursor(batch, plan.columns().size());
        cursor.skip(row);
        return cursor;
    }

    private Refusal refuse(Batch batch, int row, SQLException objection) {
        String reason = AT_ROW.matcher(Errors.message(objection)).replaceFirst("");
        return plan.refuse(
                cursorBefore(batch, row + 1), null, OWN_TABLE.matcher(reason).replaceAll(""), objection);
    }
}
