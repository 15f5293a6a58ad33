package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.ConnectionPool;
import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.connector.sql.dialect.WritePlan;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.ChangeWriter;
import dev.bulkhead.plugin.ChangeWriter.Refused;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.RowMissingException;
import dev.bulkhead.plugin.Step;
import dev.bulkhead.plugin.UnknownCommitException;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Applies changes as sets. Where the target refuses a set, it takes fewer steps at a time, down to the log's own order: that
 * either satisfies the constraint, or finds the row at fault.
 */
final class SqlChangeWriter implements ChangeWriter {
    private final Workshop shop;
    private final SqlFollower follower;
    private final ConnectionPool.Lease lease;
    private final Attempts attempts;
    private final FoldWriter writer;
    private FoldWriter.Manner manner;

    /** The lease's transaction has begun. */
    SqlChangeWriter(Workshop shop, SqlFollower follower, ConnectionPool.Lease lease) throws SQLException {
        this.shop = shop;
        this.follower = follower;
        this.lease = lease;
        this.attempts = new Attempts(lease.connection(), shop.dialect(), follower::begin, follower.caution());
        this.writer = follower.writer(lease.connection());
        this.manner = follower.refusesDoubles() ? FoldWriter.Manner.BOLD : FoldWriter.Manner.CAREFUL;
    }

    @Override
    public Optional<Refused> applyUntilRefused(Changes changes) throws SQLException, RowMissingException {
        follower.notice(changes);
        Steps steps = new Steps(changes, follower.plan());
        int next = truncate(steps);
        int stride = steps.size();
        while (next < steps.size()) {
            int end = Math.min(steps.size(), next + (attempts.canUndo() ? stride : 1));
            Optional<Exception> refusal = attempt(steps, next, end);
            if (refusal.isEmpty()) {
                stride = 2 * (end - next);
                next = end;
            } else if (end - next > 1) {
                stride = (end - next) / 2;
            } else {
                Refusal named = name(refusal.get(), steps, next);
                if (ruledOut(steps, steps.oldRow(next))) {
                    stride = steps.size();
                } else if (follower.mayRenewRows() && isConflict(refusal.get()) && renewed(steps, next)) {
                    next = steps.size();
                } else {
                    return Optional.of(new Refused(steps.row(next), named));
                }
            }
        }
        return Optional.empty();
    }

    /** Whether it turns out that the target cannot even look for the row's identity, and so has no such row. */
    private boolean ruledOut(Steps steps, int row) throws SQLException {
        attempts.mark();
        boolean news = writer.ruleOut(steps, row);
        attempts.undo();
        return news;
    }

    /** Empties the target if a step asks for it, and returns the first step that still counts. */
    private int truncate(Steps steps) throws SQLException {
        int last = steps.size() - 1;
        while (last >= 0 && steps.op(last) != Changes.Op.TRUNCATE) {
            last--;
        }
        if (last < 0 || !follower.truncate(lease.connection())) {
            return 0;
        }
        attempts.noteWrite();
        return last + 1;
    }

    private Optional<Exception> attempt(Steps steps, int from, int to) throws SQLException, RowMissingException {
        if (!attempts.canUndo()) {
            manner = FoldWriter.Manner.CAREFUL;
        }
        Optional<Exception> refusal = attempts.attempt(() -> writer.write(steps, from, to, manner));
        if (manner == FoldWriter.Manner.BOLD && refusal.isPresent()) {
            manner = FoldWriter.Manner.CAREFUL;
            return attempt(steps, from, to);
        }
        return refusal;
    }

    /** The last resort, for unique values that traded places under a deferred constraint, or in rows that were read again. */
    private boolean renewed(Steps steps, int from) throws SQLException, RowMissingException {
        return attempts.canUndo()
                && attempts.attempt(() -> writer.write(steps, from, steps.size(), FoldWriter.Manner.RENEWING))
                        .isEmpty();
    }

    private boolean isConflict(Exception refusal) {
        return (refusal instanceof Refusal ? refusal.getCause() : refusal) instanceof SQLException error
                && shop.dialect().isConflict(error);
    }

    private Refusal name(Exception refusal, Steps steps, int step) throws SQLException {
        if (!(refusal instanceof SQLException error)) {
            return (Refusal) refusal;
        }
        attempts.mark();
        Optional<String> column = writer.blame(error);
        attempts.undo();
        ChangePlan plan = follower.plan();
        return plan.of(plan.columns())
                .refuse(
                        steps.cursor(steps.row(step)),
                        column.orElse(null),
                        shop.dialect().aboutRow(error),
                        error);
    }

    @Override
    public void record(Edit edit) throws SQLException {
        attempts.noteWrite();
        shop.journal().record(lease.connection(), edit);
    }

    @Override
    public void commit(Step step, Edit edit) throws SQLException, UnknownCommitException {
        writer.close();
        Caution caution = follower.caution();
        try {
            shop.journal().commitOnce(lease, step, edit);
        } catch (SQLException failure) {
            if (caution.defersNothing() || shop.dialect().diagnose(failure).scope() != Scope.ROW) {
                throw failure;
            }
            caution.commitRefused();
            throw new Refusal(
                    Scope.TRANSIENT,
                    "a deferred constraint refused the commit, so the changes are tried again to find the row",
                    WritePlan.ROW_HINT,
                    failure);
        }
        caution.committed();
    }

    @Override
    public void cancel() {
        lease.cancel();
    }

    @Override
    public void close() {
        lease.closeAfter(connection -> writer.close());
    }
}
