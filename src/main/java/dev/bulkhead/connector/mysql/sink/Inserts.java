package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;

/** Inserts many rows with each statement, for servers that do not allow {@code LOAD DATA LOCAL}. */
final class Inserts implements Delivery {
    /** Small enough for a {@code max_allowed_packet} of 1 MB, however the characters are encoded. */
    static final int STATEMENT_LETTERS = 128 << 10;

    private final RowForm form;
    private final RowLiterals literals;

    Inserts(Connection connection, RowForm form) {
        this.form = form;
        this.literals = new RowLiterals(connection, form);
    }

    @Override
    public void send(TablePath table, RowCursor rows, int count) throws SQLException {
        StringBuilder values = new StringBuilder();
        long expectedWarnings = 0;
        for (int sent = 1; sent <= count && rows.next(); sent++) {
            values.append(values.isEmpty() ? "(" : ",(")
                    .append(String.join(",", literals.of(rows)))
                    .append(')');
            expectedWarnings += form.expectedWarnings(rows);
            if (sent == count || values.length() >= STATEMENT_LETTERS || literals.isWide(rows)) {
                literals.execute(
                        "INSERT " + (expectedWarnings > 0 ? "IGNORE " : "") + "INTO " + Syntax.NAMES.quote(table) + " ("
                                + Syntax.NAMES.list(form.names()) + ") VALUES " + values,
                        expectedWarnings);
                values.setLength(0);
                expectedWarnings = 0;
            }
        }
    }
}
