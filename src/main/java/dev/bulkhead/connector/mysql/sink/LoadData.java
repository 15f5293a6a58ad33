package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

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
        boolean converts = IntStream.range(0, form.size())
                .mapToObj(form::value)
                .anyMatch(value -> value.isBytes() || value.isBits());
        for (String name : form.names()) {
            ValueForm value = form.value(targets.size());
            String variable = "@bulkhead" + targets.size();
            // With a SET clause, MariaDB replaces an auto-increment column's 0 unless that clause assigns it.
            if (value.isBytes() || value.isBits() || (converts && value.isNumber())) {
                String conversion = value.isBytes()
                        ? "UNHEX(" + variable + ")"
                        : value.isBits() ? "CAST(" + variable + " AS UNSIGNED)" : variable;
                conversions.add(Syntax.NAMES.quote(name) + " = " + conversion);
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
