package dev.bulkhead.connector.jdbc.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.jdbc.vendor.ColumnBinder;
import dev.bulkhead.connector.jdbc.vendor.Errors;
import dev.bulkhead.connector.jdbc.vendor.Vendor;
import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.dialect.HeldRow;
import dev.bulkhead.connector.sql.dialect.RowWriter;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes rows with prepared statements: inserts in batches, upserts one by one. */
final class JdbcWriter implements RowWriter {
    private static final int BATCH_ROWS = 256;

    private final Connection connection;
    private final Identifiers names;
    private final WritePlan plan;
    private final Bindings bindings;
    private final List<PreparedStatement> statements = new ArrayList<>();

    private final int[] all;
    private final int[] key;
    private final int[] othersThenKey;
    private final boolean h2;
    /** A driver goes on with a batch after a failure, and so would wait for a table's lock once for each row. */
    private int batchRows = 1;

    private @Nullable PreparedStatement insert;
    private @Nullable PreparedStatement lookUp;
    private @Nullable PreparedStatement update;

    JdbcWriter(Connection connection, Vendor vendor, Identifiers names, WritePlan plan) throws SQLException {
        this.connection = connection;
        this.names = names;
        this.plan = plan;
        List<String> columns = plan.columnNames();
        all = IntStream.range(0, columns.size()).toArray();
        key = plan.key().stream().mapToInt(columns::indexOf).toArray();
        othersThenKey = IntStream.concat(
                        Arrays.stream(all).filter(column -> !plan.key().contains(columns.get(column))),
                        Arrays.stream(key))
                .toArray();
        bindings = new Bindings(connection, vendor, names, plan);
        h2 = vendor.isH2();
    }

    @Override
    public void write(Batch batch) throws SQLException {
        RowCursor row = new RowCursor(batch, all.length);
        if (plan.mode() == WritePlan.Mode.UPSERT) {
            while (row.next()) {
                upsert(row);
            }
            return;
        }
        int sent = 0;
        int added = 0;
        while (row.next()) {
            bindings.bind(insert(), all, row).addBatch();
            added++;
            if (added - sent == batchRows || added == batch.rows()) {
                flush(batch, sent, added - sent);
                sent = added;
            }
        }
    }

    /** After a failure, some drivers' statements still hold the rest of their batch, and others' are of no more use. */
    @Override
    public void send(Batch batch) throws SQLException {
        try {
            write(batch);
        } catch (SQLException | Refusal failure) {
            try {
                close();
            } catch (SQLException repeated) {
                failure.addSuppressed(repeated);
            }
            throw failure;
        }
    }

    /** Standard SQL locks only through a cursor, so the row is locked in H2 alone. */
    @Override
    public Optional<List<String>> find(RowCursor row, boolean lock) throws SQLException {
        String query = HeldRow.query(plan, names, names.quote(plan.table()), at -> "?", lock && h2);
        try (PreparedStatement statement = connection.prepareStatement(query);
                ResultSet found = bindings.bind(statement, key, row).executeQuery()) {
            return HeldRow.among(found, plan, row);
        }
    }

    private void flush(Batch batch, int before, int count) throws SQLException {
        try {
            insert().executeBatch();
            batchRows = BATCH_ROWS;
        } catch (BatchUpdateException refused) {
            SQLException cause = Objects.requireNonNullElse(refused.getNextException(), refused);
            int[] outcomes = Objects.requireNonNullElse(refused.getUpdateCounts(), new int[0]);
            int fine = (int) Arrays.stream(outcomes)
                    .takeWhile(outcome -> outcome != Statement.EXECUTE_FAILED)
                    .count();
            RowCursor row = new RowCursor(batch, all.length);
            if (fine < count && row.skip(before + fine + 1L)) {
                refuseIfAboutData(row, cause);
            }
            throw cause;
        }
    }

    private void upsert(RowCursor row) throws SQLException {
        try {
            if (!isPresent(row)) {
                bindings.bind(insert(), all, row).executeUpdate();
            } else if (key.length < all.length) {
                if (update == null) {
                    int[] others = Arrays.copyOf(othersThenKey, all.length - key.length);
                    update = prepare("UPDATE " + names.quote(plan.table()) + " SET " + equalities(others, ", ")
                            + " WHERE " + equalities(key, " AND "));
                }
                bindings.bind(update, othersThenKey, row).executeUpdate();
            }
        } catch (SQLException refused) {
            refuseIfAboutData(row, refused);
            throw refused;
        }
    }

    private boolean isPresent(RowCursor row) throws SQLException {
        if (lookUp == null) {
            lookUp = prepare("SELECT " + names.list(plan.key()) + " FROM " + names.quote(plan.table()) + " WHERE "
                    + equalities(key, " AND "));
        }
        for (int column : key) {
            if (row.isNull(column)) {
                throw plan.refuse(row, plan.columns().get(column).name(), "a key cannot be NULL", null);
            }
        }
        boolean present = false;
        try (ResultSet found = bindings.bind(lookUp, key, row).executeQuery()) {
            while (found.next()) {
                present = true;
                for (int part = 0; part < key.length; part++) {
                    Kind kind = plan.columns().get(key[part]).type().kind();
                    if (kind.isText()) {
                        requireSame(kind, row.text(key[part]), found.getString(part + 1));
                    }
                }
            }
        }
        return present;
    }

    private static void requireSame(Kind kind, String incoming, String present) {
        boolean same = kind == Kind.CHAR
                ? ColumnBinder.unpadded(incoming).equals(ColumnBinder.unpadded(present))
                : incoming.equals(present);
        if (!same) {
            throw WritePlan.mergedKeys(incoming, present);
        }
    }

    private void refuseIfAboutData(RowCursor row, SQLException error) {
        if (Errors.isAboutData(error)) {
            throw plan.refuse(row, null, Errors.message(error), error);
        }
    }

    private PreparedStatement insert() throws SQLException {
        if (insert == null) {
            insert = Inserts.prepare(
                    connection,
                    h2,
                    "INSERT INTO " + names.quote(plan.table()) + " (" + names.list(plan.columnNames()) + ")",
                    "VALUES (" + String.join(", ", Collections.nCopies(all.length, "?")) + ")");
            statements.add(insert);
        }
        return insert;
    }

    private String equalities(int[] columns, String separator) {
        return Arrays.stream(columns)
                .mapToObj(column -> names.quote(plan.columns().get(column).name()) + " = ?")
                .collect(joining(separator));
    }

    private PreparedStatement prepare(String sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statements.add(statement);
        return statement;
    }

    @Override
    public void close() throws SQLException {
        List<PreparedStatement> open = List.copyOf(statements);
        statements.clear();
        insert = null;
        lookUp = null;
        update = null;
        for (PreparedStatement statement : open) {
            statement.close();
        }
    }

    /** Deletes the rows with these keys. The plan has no other columns. */
    void delete(RowCursor row) throws SQLException {
        PreparedStatement delete =
                prepare("DELETE FROM " + names.quote(plan.table()) + " WHERE " + equalities(key, " AND "));
        while (row.next()) {
            bindings.bind(delete, key, row).executeUpdate();
        }
    }
}
