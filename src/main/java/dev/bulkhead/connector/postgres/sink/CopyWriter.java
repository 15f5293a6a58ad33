package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.server.BinaryRows;
import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.dialect.HeldRow;
import dev.bulkhead.connector.sql.dialect.RowWriter;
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
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.ServerErrorMessage;

/** Sends each batch as one {@code COPY}, so that the row which the server refuses is still at hand. */
final class CopyWriter implements RowWriter {

    private static final int MESSAGE_BYTES = 64 << 10;
    private static final Pattern LINE = Pattern.compile("\\D*(\\d+)");

    private final Connection connection;
    private final WritePlan plan;
    private final TablePath table;
    private final List<String> names;
    private final boolean binary;
    private final String statement;

    CopyWriter(Connection connection, WritePlan plan, TablePath table) {
        this(connection, plan, table, plan.columnNames());
    }

    /** For a table that has the plan's columns under other names. */
    CopyWriter(Connection connection, WritePlan plan, TablePath table, List<String> names) {
        this.names = names;
        this.connection = connection;
        this.plan = plan;
        this.table = table;
        this.binary = plan.format().equals(Pg.BINARY);
        this.statement =
                "COPY " + Pg.quote(table) + Pg.columnList(names) + " FROM STDIN" + (binary ? " (FORMAT binary)" : "");
    }

    @Override
    public void write(Batch batch) throws SQLException {
        write(batch, () -> false);
    }

    @Override
    public void write(Batch batch, BooleanSupplier grow) throws SQLException {
        boolean more = grow.getAsBoolean();
        CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(statement);
        try {
            if (binary) {
                copy.writeToCopy(BinaryRows.header(), 0, BinaryRows.HEADER_BYTES);
            }
            int sent = pour(batch, 0, copy);
            while (more) {
                more = grow(grow, copy);
                sent = pour(batch, sent, copy);
            }
            if (binary) {
                copy.writeToCopy(BinaryRows.trailer(), 0, 2);
            }
            copy.endCopy();
        } catch (SQLException failure) {
            if (copy.isActive()) {
                // The driver would wait for this COPY to end before it ran anything else, a rollback included.
                connection.abort(Runnable::run);
            }
            Optional<Refusal> named =
                    PgErrors.diagnose(failure).scope() == Scope.ROW ? nameTheRow(batch, failure) : Optional.empty();
            if (named.isPresent()) {
                throw named.get();
            }
            throw failure;
        }
    }

    /** Returns how much of the batch has been sent now. */
    private static int pour(Batch batch, int from, CopyIn copy) throws SQLException {
        for (int sent = from; sent < batch.length(); sent += MESSAGE_BYTES) {
            copy.writeToCopy(batch.bytes(), sent, Math.min(MESSAGE_BYTES, batch.length() - sent));
        }
        return batch.length();
    }

    /** A failure ends the COPY after the whole rows that were sent, which leaves the connection free to roll them back. */
    private static boolean grow(BooleanSupplier grow, CopyIn copy) throws SQLException {
        try {
            return grow.getAsBoolean();
        } catch (RuntimeException | Error failure) {
            copy.endCopy();
            throw failure;
        }
    }

    /** The error's context gives the line and often the column, in the server's language but always in that order. */
    private Optional<Refusal> nameTheRow(Batch batch, SQLException failure) {
        Optional<ServerErrorMessage> server = PgErrors.server(failure);
        String context = server.map(ServerErrorMessage::getWhere).orElse("");
        String start = "COPY " + table.table();
        int at = context.indexOf(start);
        Matcher line = LINE.matcher(context)
                .region(Math.min(context.length(), Math.max(0, at) + start.length()), context.length());
        if (at < 0 || !line.lookingAt() || Long.parseLong(line.group(1)) > batch.rows()) {
            return Optional.empty();
        }
        long row = Long.parseLong(line.group(1));
        String column =
                server.map(ServerErrorMessage::getColumn).orElseGet(() -> columnIn(context.substring(line.end())));
        String reason = PgErrors.aboutRow(failure);
        if (binary) {
            return Optional.of(
                    plan.refuse(BinaryRows.values(batch, row, plan.columns())::get, column, reason, failure));
        }
        RowCursor cursor = new RowCursor(batch, plan.columns().size());
        return cursor.skip(row)
                ? Optional.of(plan.refuse(cursor, column != null ? column : columnWithNul(cursor), reason, failure))
                : Optional.empty();
    }

    private @Nullable String columnIn(String rest) {
        if (!rest.startsWith(",")) {
            return null;
        }
        String words = rest.substring(rest.indexOf(' ', 2) + 1);
        return names.stream()
                .filter(name -> words.equals(name) || words.startsWith(name + ":") || words.startsWith(name + " :"))
                .findFirst()
                .map(name -> plan.columnNames().get(names.indexOf(name)))
                .orElse(null);
    }

    /** The server refuses a NUL before it has split the line, and so names no column. */
    private @Nullable String columnWithNul(RowCursor row) {
        return IntStream.range(0, plan.columns().size())
                .filter(column -> !row.isNull(column) && row.text(column).indexOf('\0') >= 0)
                .mapToObj(column -> plan.columns().get(column).name())
                .findFirst()
                .orElse(null);
    }

    @Override
    public Optional<List<String>> find(RowCursor row, boolean lock) throws SQLException {
        String query = HeldRow.query(plan, Pg.NAMES, Pg.quote(plan.table()), at -> Pg.literal(row.text(at)), lock);
        return HeldRow.find(connection, query, plan, row);
    }
}
