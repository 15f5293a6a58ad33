package dev.bulkhead.connector.postgres.sink;

import dev.bulkhead.connector.postgres.server.Pg;
import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.Dictation;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.plugin.JointWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Writes a statement for each changed row. For a few rows, that costs the server less than a {@link PgEditor}'s joins. */
final class PgDictation implements Dictation {
    private final ChangePlan plan;
    private final PgExistingTable target;
    private final Links.Passage passage;
    private final RowPairing pairing;
    private final List<PgShare.Order> orders = new ArrayList<>();
    private boolean possible = true;

    PgDictation(ChangePlan plan, PgExistingTable target, Links.Passage passage) {
        this.plan = plan;
        this.target = target;
        this.passage = passage;
        this.pairing = new RowPairing(plan, target);
    }

    @Override
    public long delete(Batch identities) {
        for (RowCursor row = cursor(identities, plan.identity().size()); row.next(); ) {
            orders.add(new PgShare.Order("DELETE FROM " + target.from() + " t" + where(row), 0));
        }
        return identities.rows();
    }

    @Override
    public BitSet update(List<TargetColumn> assigned, Batch rows) {
        possible &= !assigned.isEmpty()
                && assigned.stream().map(TargetColumn::name).noneMatch(target.alwaysGenerated()::contains);
        int first = plan.identity().size();
        for (RowCursor row = cursor(rows, first + assigned.size()); row.next(); ) {
            StringJoiner update = new StringJoiner(", ", "UPDATE " + target.from() + " t SET ", where(row));
            for (int at = 0; at < assigned.size(); at++) {
                update.add(Pg.quote(assigned.get(at).name()) + " = " + literal(row, first + at));
            }
            orders.add(new PgShare.Order(update.toString(), 1));
        }
        BitSet found = new BitSet();
        found.set(0, rows.rows());
        return found;
    }

    @Override
    public void insert(Batch rows) {
        List<String> names =
                plan.at(plan.written()).stream().map(TargetColumn::name).toList();
        possible &= !names.isEmpty();
        StringJoiner insert = new StringJoiner(", ", target.insertInto(names) + " VALUES ", "");
        for (RowCursor row = cursor(rows, names.size()); row.next(); ) {
            StringJoiner values = new StringJoiner(", ", "(", ")");
            for (int at = 0; at < names.size(); at++) {
                values.add(literal(row, at));
            }
            insert.add(values.toString());
        }
        orders.add(new PgShare.Order(insert.toString(), rows.rows()));
    }

    private RowCursor cursor(Batch rows, int columns) {
        possible &= ArrayLiterals.canCarry(rows);
        return new RowCursor(rows, columns);
    }

    private String where(RowCursor row) {
        return " WHERE " + pairing.sameKey(at -> literal(row, at));
    }

    /** Without a cast, the column's type reads it as it would in a {@code COPY}, and refuses what is too long. */
    private static String literal(RowCursor row, int column) {
        return row.isNull(column) ? "NULL" : Pg.literal(row.text(column));
    }

    @Override
    public Optional<JointWriter.Share> finish() {
        return possible ? Optional.of(new PgShare(plan.table(), passage, orders)) : Optional.empty();
    }
}
