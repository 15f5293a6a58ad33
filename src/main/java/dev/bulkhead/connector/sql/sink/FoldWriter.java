package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.RowEditor;
import dev.bulkhead.connector.sql.dialect.TargetColumn;
import dev.bulkhead.connector.sql.fit.RowFits;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import dev.bulkhead.plugin.RowMissingException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends what steps come to, in a few statements for any number of them. */
final class FoldWriter implements AutoCloseable {
    /** How rows get to their new state. */
    enum Manner {
        /** Inserts are taken to be new, and a unique index objects if one is not. */
        BOLD,
        /** An insert first looks for a row to replace. */
        CAREFUL,
        /** Rows are deleted and added again, so that unique values can trade places with no step in between. */
        RENEWING
    }

    private record Update(List<TargetColumn> assigned, Batch rows) {}

    /** Takes new rows, which hold the plan's written columns. */
    interface Adder extends AutoCloseable {
        void insert(Batch rows) throws SQLException;

        @Override
        default void close() throws SQLException {}
    }

    private final ChangePlan plan;
    private final List<Integer> written;
    private final RowFits fits;
    private final RowEditor editor;
    private final Adder adder;
    private @Nullable Update underWay;

    FoldWriter(ChangePlan plan, RowFits fits, RowEditor editor, Adder adder) {
        this.plan = plan;
        this.written = plan.written();
        this.fits = fits;
        this.editor = editor;
        this.adder = adder;
    }

    void write(Steps steps, int from, int to, Manner manner) throws SQLException, RowMissingException {
        underWay = null;
        for (int next = from; next < to; ) {
            Fold fold = new Fold(steps, plan.unique(), next, to);
            if (manner == Manner.RENEWING) {
                fold.renewRows();
            }
            delete(steps, fold.doomed());
            if (delete(steps, fold.presumedFree()) > 0) {
                throw new RowMissingException();
            }
            store(steps, fold.survivors(), manner);
            next = fold.end();
        }
    }

    private long delete(Steps steps, List<Integer> rows) throws SQLException {
        if (rows.isEmpty()) {
            return 0;
        }
        Batch identities = new Batch();
        for (int row : rows) {
            startWithIdentity(steps, row, identities).ifPresent(RowEncoder::endRow);
        }
        return identities.rows() == 0 ? 0 : editor.delete(identities);
    }

    /** Nothing for an identity that the target cannot hold, and so does not have. */
    private Optional<RowEncoder> startWithIdentity(Steps steps, int row, Batch batch) {
        if (steps.isAbsent(row)) {
            return Optional.empty();
        }
        RowEncoder out = new RowEncoder(batch);
        try {
            append(steps, row, plan.identity(), out);
            return Optional.of(out);
        } catch (Refusal misfit) {
            if (misfit.column().isEmpty()) {
                throw misfit;
            }
            batch.dropUnfinishedRow();
            return Optional.empty();
        }
    }

    private void store(Steps steps, List<Fold.Life> lives, Manner manner) throws SQLException, RowMissingException {
        List<Fold.Life> absent = new ArrayList<>();
        Map<List<Integer>, List<Fold.Life>> byAssigned = new LinkedHashMap<>();
        List<Integer> besidesIdentity = written.stream()
                .filter(column -> !plan.identity().contains(column))
                .toList();
        for (Fold.Life life : lives) {
            int row = life.latest();
            if (life.origin() == Fold.NOWHERE || (life.isInserted() && manner == Manner.BOLD)) {
                absent.add(life);
                continue;
            }
            boolean stays =
                    life.origin() == row || steps.identity(life.origin()).equals(steps.identity(row));
            List<Integer> assigned = stays && plan.unique() ? besidesIdentity : written;
            if (!steps.isWhole(row)) {
                assigned = assigned.stream()
                        .filter(column -> !steps.isUnknown(row, column))
                        .toList();
            }
            byAssigned.computeIfAbsent(assigned, any -> new ArrayList<>()).add(life);
        }
        for (Map.Entry<List<Integer>, List<Fold.Life>> group : byAssigned.entrySet()) {
            update(steps, group.getKey(), group.getValue(), absent);
        }
        insert(steps, absent);
    }

    private void update(Steps steps, List<Integer> assigned, List<Fold.Life> lives, List<Fold.Life> absent)
            throws SQLException {
        Batch rows = new Batch();
        List<Fold.Life> sent = new ArrayList<>();
        for (Fold.Life life : lives) {
            Optional<RowEncoder> out = startWithIdentity(steps, life.origin(), rows);
            if (out.isPresent()) {
                append(steps, life.latest(), assigned, out.get());
                out.get().endRow();
            }
            (out.isPresent() ? sent : absent).add(life);
        }
        if (!sent.isEmpty()) {
            Update update = new Update(plan.at(assigned), rows);
            underWay = update;
            BitSet found = editor.update(update.assigned(), rows);
            underWay = null;
            for (int at = found.nextClearBit(0); at < sent.size(); at = found.nextClearBit(at + 1)) {
                absent.add(sent.get(at));
            }
        }
    }

    private void insert(Steps steps, List<Fold.Life> lives) throws SQLException, RowMissingException {
        if (lives.isEmpty()) {
            return;
        }
        Batch rows = new Batch();
        RowEncoder out = new RowEncoder(rows);
        for (Fold.Life life : lives) {
            if (!steps.isWhole(life.latest())) {
                throw new RowMissingException();
            }
            append(steps, life.latest(), written, out);
            out.endRow();
        }
        adder.insert(rows);
    }

    private void append(Steps steps, int row, List<Integer> columns, RowEncoder out) {
        RowCursor copy = null;
        for (int column : columns) {
            if (fits.passes(column, steps.length(row, column))) {
                steps.copy(row, column, out);
            } else {
                copy = copy != null ? copy : steps.cursor(row);
                fits.fit(copy, column, out);
            }
        }
    }

    /** Marks the row's identity as absent if the editor cannot look for it, and says whether it has. The caller undoes this. */
    boolean ruleOut(Steps steps, int row) throws SQLException {
        Batch identity = new Batch();
        startWithIdentity(steps, row, identity).ifPresent(RowEncoder::endRow);
        return identity.rows() > 0 && !editor.canLookFor(identity) && steps.markAbsent(row);
    }

    /** As {@link RowEditor#blame}, after a single step has failed and been undone. */
    Optional<String> blame(SQLException failure) throws SQLException {
        return underWay == null ? Optional.empty() : editor.blame(failure, underWay.assigned(), underWay.rows());
    }

    @Override
    public void close() throws SQLException {
        try (editor) {
            adder.close();
        }
    }
}
