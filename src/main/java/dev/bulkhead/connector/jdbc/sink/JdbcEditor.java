package dev.bulkhead.connector.jdbc.sink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.RowEditor;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Changes rows one by one. It finds them by their key where they have one, and else in one pass over the table. A row that no
 * update can change is deleted and reported missing, so that it is added anew.
 */
final class JdbcEditor implements RowEditor {
    private final Connection connection;
    private final SinkContext sink;
    private final Identifiers names;
    private final ChangePlan plan;
    private final JdbcExistingTable target;
    private final String table;
    private final int[] identity;
    private final boolean scans;

    JdbcEditor(Connection connection, SinkContext sink, ChangePlan plan, JdbcExistingTable target) throws SQLException {
        this.connection = connection;
        this.sink = sink;
        this.names = sink.names();
        this.plan = plan;
        this.target = target;
        this.table = names.quote(plan.table());
        this.identity = IntStream.range(0, plan.identity().size()).toArray();
        this.scans = !plan.unique() || (RowScan.hasRowIds(connection) && !target.hasIndexOn(plan.identityNames()));
    }

    @Override
    public long delete(Batch identities) throws SQLException {
        return edit(List.of(), identities, true).cardinality();
    }

    @Override
    public BitSet update(List<TargetColumn> assigned, Batch rows) throws SQLException {
        return edit(assigned, rows, false);
    }

    private BitSet edit(List<TargetColumn> assigned, Batch rows, boolean deletes) throws SQLException {
        WritePlan held = plan.finding(assigned);
        Bindings bindings = new Bindings(connection, sink.vendor(), names, held);
        Likeness likeness = new Likeness(connection, sink.vendor(), held, bindings);
        List<String> fixed = target.fixedColumns(connection);
        Map<Boolean, List<Integer>> byFixedness = IntStream.range(
                        identity.length, held.columns().size())
                .boxed()
                .collect(Collectors.partitioningBy(
                        at -> fixed.contains(held.columnNames().get(at))));
        Edit edit = new Edit(
                held,
                bindings,
                likeness,
                deletes,
                requireNonNull(byFixedness.get(false)),
                requireNonNull(byFixedness.get(true)));
        try (edit) {
            if (scans) {
                new RowScan(connection, names, plan.table(), likeness)
                        .visit(rows, identity.length, edit.read(), edit::apply);
            } else {
                lookUp(edit, rows);
            }
        }
        return edit.found;
    }

    private void lookUp(Edit edit, Batch rows) throws SQLException {
        List<Integer> read = edit.read();
        String query = "SELECT "
                + names.list(read.stream().map(edit.held.columnNames()::get).toList()) + " FROM " + table + byKey();
        try (PreparedStatement lookUp = connection.prepareStatement(query)) {
            RowCursor row = new RowCursor(rows, edit.held.columns().size());
            for (int number = 0; row.next(); number++) {
                try {
                    edit.bindings.bind(lookUp, identity, row);
                } catch (Refusal beyondTheTarget) {
                    continue;
                }
                List<String> present = List.of();
                try (ResultSet found = lookUp.executeQuery()) {
                    present = found.next() ? edit.likeness.of(found, read) : present;
                }
                // The database may take other texts for the same key.
                if (!present.isEmpty() && edit.likeness.hasTexts(present, row, identity.length)) {
                    edit.apply(number, row, present, new RowScan.Place.Key());
                }
            }
        }
    }

    private String byKey() {
        return plan.identityNames().stream()
                .map(name -> names.quote(name) + " = ?")
                .collect(joining(" AND ", " WHERE ", ""));
    }

    /** One call's statements. {@code free} and {@code fixed} are the positions of the assigned values. */
    private final class Edit implements AutoCloseable {
        private final WritePlan held;
        private final Bindings bindings;
        private final Likeness likeness;
        private final boolean deletes;
        private final List<Integer> free;
        private final List<Integer> fixed;
        private final BitSet found = new BitSet();
        private final Map<String, PreparedStatement> statements = new HashMap<>();

        Edit(
                WritePlan held,
                Bindings bindings,
                Likeness likeness,
                boolean deletes,
                List<Integer> free,
                List<Integer> fixed) {
            this.held = held;
            this.bindings = bindings;
            this.likeness = likeness;
            this.deletes = deletes;
            this.free = free;
            this.fixed = fixed;
        }

        /** The positions of the values that have to be seen of a row that is found. */
        List<Integer> read() {
            return Stream.concat(Arrays.stream(identity).boxed(), fixed.stream())
                    .toList();
        }

        void apply(int number, RowCursor row, List<String> present, RowScan.Place place) throws SQLException {
            boolean updatable = !(place instanceof RowScan.Place.Cursor)
                    && !(sink.vendor().isH2() && recasesKey(row))
                    && present.subList(identity.length, present.size()).equals(likeness.of(row, fixed));
            if (!deletes && !updatable && target.hasColumnsBesides(plan.columns())) {
                throw held.refuse(
                        row,
                        null,
                        "the target cannot update it in place, and its own columns would lose their values",
                        null);
            }
            if (place instanceof RowScan.Place.Cursor cursor) {
                cursor.rows().deleteRow();
            } else if (deletes || !updatable) {
                run("DELETE FROM " + table, List.of(), row, place);
            } else if (!free.isEmpty()) {
                String assignments = free.stream()
                        .map(at -> names.quote(held.columns().get(at).name()) + " = ?")
                        .collect(joining(", "));
                run("UPDATE " + table + " SET " + assignments, free, row, place);
            }
            found.set(number, deletes || updatable);
        }

        /** H2 would leave the old spelling in a case-blind index. */
        private boolean recasesKey(RowCursor row) {
            for (int at : free) {
                TargetColumn column = held.columns().get(at);
                int old = held.columns().indexOf(column);
                if (plan.unique()
                        && old < at
                        && column.nativeType().contains("IGNORECASE")
                        && row.text(old).equalsIgnoreCase(row.text(at))) {
                    return true;
                }
            }
            return false;
        }

        private void run(String head, List<Integer> values, RowCursor row, RowScan.Place place) throws SQLException {
            PreparedStatement statement = statements.get(head);
            if (statement == null) {
                statement = connection.prepareStatement(head + (scans ? " WHERE _ROWID_ = ?" : byKey()));
                statements.put(head, statement);
            }
            IntStream bound = values.stream().mapToInt(Integer::intValue);
            if (place instanceof RowScan.Place.Id id) {
                bindings.bind(statement, bound.toArray(), row).setLong(values.size() + 1, id.value());
            } else {
                bindings.bind(
                        statement,
                        IntStream.concat(bound, Arrays.stream(identity)).toArray(),
                        row);
            }
            statement.executeUpdate();
        }

        @Override
        public void close() throws SQLException {
            for (PreparedStatement statement : statements.values()) {
                statement.close();
            }
        }
    }
}
