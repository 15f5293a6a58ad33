package dev.bulkhead.connector.mysql;

import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Inserts rows with {@code LOAD DATA LOCAL}, which stores what it can and only warns of the rest. */
final class LoadData implements Delivery {
    private final Connection connection;
    private final RowForm form;
    private final String columns;

    LoadData(Connection connection, RowForm form) {
        this.connection = connection;
        this.form = form;
        List<String> targets = new ArrayList<>();
        List<String> conversions = new ArrayList<>();
        for (String name : form.names()) {
            ValueForm value = form.value(targets.size());
            String variable = "@bulkhead" + targets.size();
            if (value.isBytes() || value.isBits()) {
                conversions.add(Syntax.NAMES.quote(name) + " = "
                        + (value.isBytes() ? "UNHEX(" + variable + ")" : "CAST(" + variable + " AS UNSIGNED)"));
                targets.add(variable);
            } else {
                targets.add(Syntax.NAMES.quote(name));
            }
        }
        this.columns = " (" + String.join(", ", targets) + ")"
                + (conversions.isEmpty() ? "" : " SET " + String.join(", ", conversions));
    }

    @Override
    public void send(TablePath table, RowCursor rows, int count) throws SQLException {
        LoadStream stream = new LoadStream(form, rows, count);
        long stored;
        try (Statement statement = Sql.plain(connection)) {
            // Given a stream, the driver sends that whatever file the server asks for.
            statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(stream);
            stored = statement.executeLargeUpdate("LOAD DATA LOCAL INFILE 'bulkhead' INTO TABLE "
                    + Syntax.NAMES.quote(table) + " CHARACTER SET utf8mb4" + columns);
        }
        stream.requireNoRefusal();
        RowForm.requireClean(connection, stream.expectedWarnings());
        if (stored != count) {
            throw new SQLWarning("the server skipped a row without saying why");
        }
    }
}
