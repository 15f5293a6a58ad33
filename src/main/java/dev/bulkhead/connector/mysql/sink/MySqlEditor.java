package dev.bulkhead.connector.mysql.sink;

import dev.bulkhead.connector.mysql.catalog.CatalogTable;
import dev.bulkhead.connector.mysql.server.ServerFacts;
import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.RowEditor;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Batch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Changes rows one by one where an index finds them, and otherwise all in two passes over the target. */
final class MySqlEditor implements RowEditor {
    /** Up to so many rows, a search for each is no slower than the two passes and their temporary table. */
    private static final int FEW = 4;

    private final ChangePlan plan;
    private final CatalogTable target;
    private final RowStatements oneByOne;
    private final Optional<ScanningEdits> scanning;

    MySqlEditor(Connection connection, ChangePlan plan, CatalogTable target, ServerFacts facts, boolean indexed) {
        this.plan = plan;
        this.target = target;
        this.oneByOne = new RowStatements(connection, plan, target, facts.mariaDb());
        this.scanning = indexed && plan.unique()
                ? Optional.empty()
                : Optional.of(new ScanningEdits(connection, plan, target, facts));
    }

    @Override
    public long delete(Batch identities) throws SQLException {
        return run(new RowEdit(true, new RowForm(plan.finding(List.of()), Set.of()), List.of(), List.of()), identities)
                .cardinality();
    }

    @Override
    public BitSet update(List<TargetColumn> assigned, Batch rows) throws SQLException {
        List<String> kept = new ArrayList<>();
        for (TargetColumn column : plan.at(plan.written())) {
            boolean stamped =
                    target.column(column.name()).orElseThrow().onUpdate().isPresent();
            // A statement has to set something.
            if (!assigned.contains(column) && (stamped || (assigned.isEmpty() && kept.isEmpty()))) {
                kept.add(column.name());
            }
        }
        RowForm form = new RowForm(plan.finding(assigned), target.required());
        return run(
                new RowEdit(
                        false, form, assigned.stream().map(TargetColumn::name).toList(), kept),
                rows);
    }

    private BitSet run(RowEdit edit, Batch rows) throws SQLException {
        BitSet left = new BitSet();
        left.set(0, rows.rows());
        BitSet found = new BitSet();
        if (scanning.isPresent() && (rows.rows() > FEW || rows.length() > RowLiterals.PIECE_BYTES)) {
            found.or(scanning.get().run(edit, rows, left));
        }
        found.or(oneByOne.run(edit, rows, left));
        return found;
    }
}
