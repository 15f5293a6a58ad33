package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.mysql.server.Syntax;
import dev.bulkhead.connector.sql.Sql;
import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Kind;
import dev.bulkhead.model.RowCursor;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Changes rows that no index finds, by joining the target with a temporary table of them. A join cannot pick some of several
 * equal rows, since they have no address; those are left to the caller.
 */
final class ScanningEdits {
    private static final int INDEXED_COLUMNS = 8;

    private final Connection connection;
    private final ChangePlan plan;
    private final CatalogTable target;
    private final ServerFacts facts;
    private final TemporaryTable given;

    ScanningEdits(Connection connection, ChangePlan plan, CatalogTable target, ServerFacts facts) {
        this.connection = connection;
        this.plan = plan;
        this.target = target;
        this.facts = facts;
        this.given = new TemporaryTable(connection, target, "_changes");
    }

    /** Returns the numbers of the rows that it found, and takes all that it has dealt with out of {@code left}. */
    BitSet run(RowEdit edit, Batch rows, BitSet left) throws SQLException {
        BitSet found = new BitSet();
        RowForm form = edit.form().numbered();
        if (!given.create(target.definitions(edit.form().names(), form.names()) + index())) {
            return found;
        }
        Delivery.of(connection, form, facts).send(given.path(), new RowCursor(rows, form.size()), rows.rows());
        List<String> ids = Sql.strings(connection, "SELECT _bulkhead_row FROM " + given.name() + " ORDER BY 1");
        Map<String, Long> held = new HashMap<>();
        Sql.query(
                connection,
                "SELECT s._bulkhead_row, COUNT(*) FROM " + join() + " GROUP BY 1",
                row -> held.put(row.getString(1), row.getLong(2)));
        StringJoiner spared = new StringJoiner(",");
        for (List<Integer> twins : twins(rows, form.size())) {
            long present = held.getOrDefault(ids.get(twins.get(0)), 0L);
            boolean takesAll =
                    plan.unique() || (edit.deletes() ? present <= twins.size() : present == 1 && twins.size() == 1);
            if (takesAll || present == 0) {
                twins.forEach(left::clear);
                twins.stream().limit(present).forEach(found::set);
            } else {
                twins.forEach(twin -> spared.add(ids.get(twin)));
            }
        }
        if (!found.isEmpty()) {
            change(edit, form, spared.length() == 0 ? "" : " WHERE s._bulkhead_row NOT IN (" + spared + ")");
        }
        given.drop();
        return found;
    }

    private void change(RowEdit edit, RowForm form, String where) throws SQLException {
        if (edit.deletes()) {
            given.allowJoinedDelete();
            Sql.execute(connection, "DELETE t FROM " + join() + where);
        } else {
            List<String> values = form.names().stream()
                    .skip(plan.identity().size())
                    .map(name -> "s." + name)
                    .toList();
            Sql.execute(connection, "UPDATE " + join() + " SET " + edit.assignments("t.", values) + where);
        }
        RowForm.requireClean(connection, 0);
    }

    /** The rows' numbers, grouped by their identity. */
    private Collection<List<Integer>> twins(Batch rows, int columns) {
        Map<ByteBuffer, List<Integer>> twins = new HashMap<>();
        RowCursor row = new RowCursor(rows, columns);
        for (int number = 0; row.next(); number++) {
            int length = row.end(plan.identity().size() - 1) - row.start(0);
            twins.computeIfAbsent(ByteBuffer.wrap(row.bytes(), row.start(0), length), any -> new ArrayList<>())
                    .add(number);
        }
        return twins.values();
    }

    private String index() {
        List<TargetColumn> parts = new ArrayList<>();
        List<TargetColumn> identity = plan.identityColumns();
        for (int at = 0; at < identity.size() && parts.size() < INDEXED_COLUMNS; at++) {
            Kind kind = identity.get(at).type().kind();
            if (kind.isNumber() || kind.isDated() || kind.isText() || kind == Kind.UUID || kind == Kind.BINARY) {
                parts.add(TargetColumn.of(
                        "v" + at, identity.get(at).type(), identity.get(at).nativeType()));
            }
        }
        return parts.isEmpty() ? "" : ", INDEX " + IndexClauses.withPrefixes(parts);
    }

    private String join() {
        StringJoiner same = new StringJoiner(" AND ");
        List<TargetColumn> identity = plan.identityColumns();
        for (int at = 0; at < identity.size(); at++) {
            String held = "t." + Syntax.NAMES.quote(identity.get(at).name());
            same.add(held + " <=> s.v" + at);
            if (identity.get(at).caseBlind()) {
                same.add(Syntax.identical(held, "s.v" + at));
            }
        }
        return Syntax.NAMES.quote(plan.table()) + " t "
                + (plan.unique() || target.indexes().isEmpty() ? "STRAIGHT_JOIN " : "JOIN ") + given.name() + " s ON "
                + same;
    }
}
