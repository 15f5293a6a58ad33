package dev.bulkhead.connector.postgres.sink;

import static java.util.stream.Collectors.joining;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.postgres.server.PgErrors;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.RowEditor;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.postgresql.util.ServerErrorMessage;

/**
 * Changes any number of rows with one statement. They come as arrays in its text, which costs the catalog nothing; only rows
 * that a statement cannot carry go through a temporary table. In the statements, {@code t} is the target and {@code s} has the
 * values {@code v0}, {@code v1}… of the row numbered {@code n}.
 */
final class PgEditor implements RowEditor {
    private static final TablePath CARRIER = new TablePath("pg_temp", "_bulkhead_changes");

    private final Connection connection;
    private final ChangePlan plan;
    private final PgExistingTable target;
    private final RowPairing pairing;

    PgEditor(Connection connection, ChangePlan plan, PgExistingTable target) {
        this.connection = connection;
        this.plan = plan;
        this.target = target;
        this.pairing = new RowPairing(plan, target);
    }

    /** Runs statements on the given rows. */
    private interface Use {
        BitSet of(RowPairing.Pairs pairs) throws SQLException;
    }

    @Override
    public long delete(Batch identities) throws SQLException {
        return with(List.of(), identities, pairs -> found(deletion(pairs) + " RETURNING s.n", ""))
                .cardinality();
    }

    @Override
    public BitSet update(List<TargetColumn> assigned, Batch rows) throws SQLException {
        Map<String, String> values = new LinkedHashMap<>();
        for (TargetColumn column : assigned) {
            values.put(column.name(), "s.v" + (plan.identity().size() + values.size()));
        }
        StringJoiner assignments = new StringJoiner(", ");
        StringJoiner unchanged = new StringJoiner(" AND ").add("true");
        values.forEach((name, value) -> {
            boolean fixed = target.alwaysGenerated().contains(name);
            (fixed ? unchanged : assignments).add((fixed ? "t." : "") + Pg.quote(name) + " = " + value);
        });
        return with(assigned, rows, pairs -> {
            String where = " WHERE " + pairs.condition() + " AND " + unchanged;
            BitSet found = found(
                    assignments.length() == 0
                            ? "SELECT s.n FROM " + target.from() + " t, " + pairs.rows() + where
                            : "UPDATE " + target.from() + " t SET " + assignments + " FROM " + pairs.rows() + where
                                    + " RETURNING s.n",
                    "");
            if (found.cardinality() < rows.rows() && !Collections.disjoint(values.keySet(), target.alwaysGenerated())) {
                found.or(renumber(pairs, values, found));
            }
            return found;
        });
    }

    /** No update may set a column that is always an identity, so the row is added again with all else that it has. */
    private BitSet renumber(RowPairing.Pairs pairs, Map<String, String> values, BitSet done) throws SQLException {
        List<String> stored = target.columns().stream()
                .filter(column -> !column.computed())
                .map(TargetColumn::name)
                .toList();
        String renewed = IntStream.range(0, stored.size())
                .mapToObj(at -> values.getOrDefault(stored.get(at), "t." + Pg.quote(stored.get(at))) + " AS c" + at)
                .collect(joining(", "));
        String others =
                done.stream().mapToObj(row -> String.valueOf(row + 1)).collect(joining(",", "'{", "}'::int8[]"));
        return found(
                deletion(pairs) + " AND s.n <> ALL (" + others + ") RETURNING s.n, " + renewed,
                ", added AS (" + target.insertInto(stored) + " SELECT "
                        + IntStream.range(0, stored.size())
                                .mapToObj(at -> "c" + at)
                                .collect(joining(", "))
                        + " FROM met)");
    }

    private String deletion(RowPairing.Pairs pairs) {
        return "DELETE FROM " + target.from() + " t USING " + pairs.rows() + " WHERE " + pairs.condition();
    }

    /** Runs a statement that gives the {@code n} of each row that it has met, together with any further queries. */
    private BitSet found(String statement, String further) throws SQLException {
        BitSet found = new BitSet();
        Sql.query(
                connection,
                further.isEmpty() ? statement : "WITH met AS (" + statement + ")" + further + " SELECT n FROM met",
                row -> found.set(row.getInt(1) - 1));
        return found;
    }

    private BitSet with(List<TargetColumn> assigned, Batch rows, Use use) throws SQLException {
        WritePlan held = plan.finding(assigned);
        if (ArrayLiterals.canCarry(rows)) {
            return use.of(pairing.of(
                    fromArrays(held.columns(), rows), rows, held.columns().size()));
        }
        carry(held, rows);
        Sql.execute(connection, "ANALYZE " + Pg.quote(CARRIER) + " (n)");
        BitSet found = use.of(
                pairing.of("TABLE " + Pg.quote(CARRIER), rows, held.columns().size()));
        Sql.execute(connection, "DROP TABLE " + Pg.quote(CARRIER));
        return found;
    }

    /**
     * A cast to a type with a limit would cut a value, where storing it fails. A subquery hides an array's length, so that the
     * planner expects few rows and takes the index.
     */
    private String fromArrays(List<TargetColumn> columns, Batch rows) {
        boolean indexed = plan.unique() && target.hasIndexOn(plan.identityNames());
        StringJoiner typed = new StringJoiner(", ");
        StringJoiner arrays = new StringJoiner(", ");
        List<String> literals = ArrayLiterals.of(rows, columns.size());
        for (int at = 0; at < columns.size(); at++) {
            typed.add("v" + at + "::" + target.plainType(columns.get(at)));
            arrays.add(indexed ? "(SELECT " + literals.get(at) + ")" : literals.get(at));
        }
        return "SELECT " + typed + ", n FROM unnest(" + arrays + ") WITH ORDINALITY given ("
                + String.join(", ", valueNames(columns.size())) + ", n)";
    }

    private void carry(WritePlan held, Batch rows) throws SQLException {
        List<String> names = valueNames(held.columns().size());
        target.createTemporary(connection, CARRIER, held.columnNames(), names);
        Sql.execute(connection, "ALTER TABLE " + Pg.quote(CARRIER) + " ADD n serial");
        new CopyWriter(connection, held, CARRIER, names).write(rows);
    }

    private static List<String> valueNames(int count) {
        return IntStream.range(0, count).mapToObj(at -> "v" + at).toList();
    }

    @Override
    public boolean canLookFor(Batch identity) throws SQLException {
        try {
            with(
                    List.of(),
                    identity,
                    pairs -> found("SELECT s.n, s FROM " + pairs.rows() + " WHERE s.n IS NOT NULL", ""));
            return true;
        } catch (Refusal unfit) {
            return false;
        } catch (SQLException failure) {
            if (PgErrors.diagnose(failure).scope() != Scope.ROW) {
                throw failure;
            }
            return false;
        }
    }

    /** Of all statements, only {@code COPY} says in which column it met a value that the type does not hold. */
    @Override
    public Optional<String> blame(SQLException failure, List<TargetColumn> assigned, Batch row) throws SQLException {
        if (PgErrors.family(failure).equals("22") && target.allowsTemporary()) {
            try {
                carry(plan.finding(assigned), row);
            } catch (Refusal named) {
                return named.column();
            }
        }
        return PgErrors.server(failure).map(ServerErrorMessage::getColumn);
    }
}
