package dev.bulkhead.connector.jdbc.sink;

import dev.bulkhead.connector.sql.Identifiers;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/** Finds one of the table's rows for each given row, in one pass and without relying on the database's {@code =}. */
record RowScan(Connection connection, Identifiers names, TablePath table, Likeness likeness) {

    /** How a statement gets at a row that was found. */
    sealed interface Place {
        record Key() implements Place {}

        record Id(long value) implements Place {}

        record Cursor(ResultSet rows) implements Place {}
    }

    /** Takes a given row and its number, with what was read of its like. */
    interface Visitor {
        void visit(int number, RowCursor row, List<String> present, Place place) throws SQLException;
    }

    private record Given(int number, int start, int end) {}

    private record Match(Given given, List<String> present, long id) {}

    static boolean hasRowIds(Connection connection) throws SQLException {
        return Set.of("H2", "SQLite").contains(connection.getMetaData().getDatabaseProductName());
    }

    /** A statement whose cursor can delete rows. */
    static Statement deleting(Connection connection) throws SQLException {
        if (!connection
                .getMetaData()
                .supportsResultSetConcurrency(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE)) {
            throw Refusal.ofTable(
                    "this driver cannot delete single rows from a table without a primary key",
                    "Give the target a primary key, or replace its rows with DROP_DATA");
        }
        return connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE);
    }

    /** Rows are alike if their first {@code compared} values are. {@code read} are those values' positions, and perhaps more. */
    void visit(Batch rows, int compared, List<Integer> read, Visitor visitor) throws SQLException {
        Map<List<String>, Queue<Given>> wanted = index(rows, read.subList(0, compared));
        boolean byId = hasRowIds(connection);
        String query = "SELECT "
                + names.list(
                        read.stream().map(likeness.plan().columnNames()::get).toList()) + (byId ? ", _ROWID_" : "")
                + " FROM " + names.quote(table);
        List<Match> matches = new ArrayList<>();
        try (Statement statement = byId ? Sql.plain(connection) : deleting(connection);
                ResultSet held = statement.executeQuery(query)) {
            while (!wanted.isEmpty() && held.next()) {
                List<String> present = likeness.of(held, read);
                Queue<Given> twins = wanted.get(present.subList(0, compared));
                if (twins == null) {
                    continue;
                }
                Given given = twins.remove();
                if (twins.isEmpty()) {
                    wanted.remove(present.subList(0, compared));
                }
                if (byId) {
                    matches.add(new Match(given, present, held.getLong(read.size() + 1)));
                } else {
                    visitor.visit(given.number(), cursor(rows, given), present, new Place.Cursor(held));
                }
            }
        }
        // In the log's order, which a unique index may need.
        matches.sort(Comparator.comparingInt(match -> match.given().number()));
        for (Match match : matches) {
            visitor.visit(
                    match.given().number(), cursor(rows, match.given()), match.present(), new Place.Id(match.id()));
        }
    }

    private Map<List<String>, Queue<Given>> index(Batch rows, List<Integer> compared) throws SQLException {
        Map<List<String>, Queue<Given>> wanted = new HashMap<>();
        int columns = likeness.plan().columns().size();
        RowCursor row = new RowCursor(rows, columns);
        for (int number = 0; row.next(); number++) {
            try {
                wanted.computeIfAbsent(likeness.of(row, compared), any -> new ArrayDeque<>(1))
                        .add(new Given(number, row.start(0), row.end(columns - 1) + 1));
            } catch (Refusal beyondTheTarget) {
                // No row has a value that its column cannot hold.
            }
        }
        return wanted;
    }

    private RowCursor cursor(Batch rows, Given given) {
        byte[] bytes = Arrays.copyOfRange(rows.bytes(), given.start(), given.end());
        RowCursor row =
                new RowCursor(bytes, bytes.length, likeness.plan().columns().size());
        row.next();
        return row;
    }
}
