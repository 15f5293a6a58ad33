package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.letters.Lookup;
import dev.bulkhead.engine.work.Attempt;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.Column;
import dev.bulkhead.model.Phase;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowKind;
import dev.bulkhead.model.Scope;
import dev.bulkhead.plugin.ChangeDecoder;
import dev.bulkhead.plugin.RowFilter;
import dev.bulkhead.plugin.RowMissingException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Replaces some of a table's changes with the rows that the source has now. Later changes then lead to the same end. */
final class Rereading {
    /** Which changes. Each takes in those before it. */
    enum Need {
        /** Those that the log cannot give, of a source that only passes rows on. */
        LEAST,
        /** Also those that move a row without all its values, as the target may be ahead. */
        MARKED,
        /** Updates that leave values out, since the target lacks a row. */
        PARTIAL,
        /** Every row, since the target refuses one that the source may have mended since. */
        ALL
    }

    interface Taker {
        void take(Changes changes) throws Exception;
    }

    /** Hears, in its turn, of a row that cannot be read, or for which a transform fails. */
    interface Unreadable {
        void take(Changes.Op op, RowCursor key, Exception error) throws Exception;
    }

    private static final int GROUP_BYTES = 1 << 20;

    private final ChangeDecoder source;
    private final boolean canFetch;
    private final List<Integer> identity;
    private final boolean deletes;
    private final Need need;
    private final Attempt attempt;
    private final Predicate<Exception> tolerated;

    /** Where the latest change is in the log. */
    private final Supplier<String> place;

    /** Starts small, since the rows may be far wider than their changes. */
    private int groupRows = 4;

    Rereading(
            ChangeDecoder source,
            boolean canFetch,
            Fitting fitting,
            Need need,
            Attempt attempt,
            Predicate<Exception> tolerated,
            Supplier<String> place)
            throws Exception {
        this.source = source;
        this.canFetch = canFetch;
        List<Integer> key = fitting.identity();
        List<Column> columns = fitting.target().layout().columns();
        // No row can be found again by a key that comes out differently each time.
        this.identity =
                key.stream().anyMatch(at -> columns.get(at).origin() == Column.Origin.UNREPEATABLE) ? List.of() : key;
        this.deletes = fitting.table().transforms().passes(RowKind.DELETE);
        this.need = need;
        this.attempt = attempt;
        this.tolerated = tolerated;
        this.place = place;
    }

    boolean concerns(Changes changes) {
        return changes.hasFailures() || !wanted(changes).isEmpty();
    }

    void resolve(Changes changes, Taker taker, Unreadable unreadable) throws Exception {
        BitSet wanted = wanted(changes);
        if (wanted.isEmpty() && !changes.hasFailures()) {
            taker.take(changes);
            return;
        } else if (!wanted.isEmpty() && need == Need.LEAST) {
            throw new RowMissingException();
        }
        List<Changes.Op> ops = changes.ops();
        RowCursor ahead = changes.cursor();
        RowCursor row = changes.cursor();
        for (int from = 0, to = 0; from < ops.size(); from = to) {
            List<RowCursor> keys = new ArrayList<>();
            for (; to < ops.size() && keys.size() < groupRows; to++) {
                ahead.next();
                if (wanted.get(to)) {
                    keys.add(ahead.copy());
                }
            }
            attempt.enter(Phase.RUNTIME_READ);
            Lookup lookup = new Lookup(source, identity, changes.columns(), tolerated);
            lookup.fetch(keys);
            Changes resolved = new Changes(changes.columns());
            long bytes = 0;
            RowCursor before = null;
            for (int at = from; at < to; at++) {
                row.next();
                if (ops.get(at) == Changes.Op.BEFORE) {
                    before = row.copy();
                    continue;
                }
                resolved.tell(changes.history(at));
                Optional<Exception> obstacle = wanted.get(at)
                        ? obstacle(lookup, row)
                        : changes.failure(at).map(Exception.class::cast);
                Optional<RowCursor> values = wanted.get(at) ? lookup.present(row) : Optional.of(row);
                if (values.isEmpty() && obstacle.isEmpty() && !deletes) {
                    // The target keeps what the source has lost, so it gets as much as the log has told.
                    values = Optional.of(row).filter(told -> isWhole(told, changes.columns()));
                    values = ops.get(at) == Changes.Op.REREAD ? Optional.empty() : values;
                }
                if (before != null && (deletes || values.isPresent())) {
                    resolved.add(values.isEmpty() ? Changes.Op.DELETE : Changes.Op.BEFORE, before);
                }
                before = null;
                if (obstacle.isPresent()) {
                    bytes += resolved.bytes();
                    taker.take(resolved);
                    unreadable.take(ops.get(at), row, obstacle.get());
                    resolved = new Changes(changes.columns());
                } else if (values.isPresent()) {
                    resolved.add(ops.get(at) == Changes.Op.REREAD ? Changes.Op.UPDATE : ops.get(at), values.get());
                } else if (deletes) {
                    resolved.add(Changes.Op.DELETE, row);
                }
            }
            double fitting = (double) groupRows * GROUP_BYTES / Math.max(1, bytes + resolved.bytes());
            groupRows = (int) Math.max(1, Math.min(fitting, Math.min(4 * groupRows, RowFilter.KeyIn.MOST_KEYS)));
            taker.take(resolved);
        }
    }

    private Optional<Exception> obstacle(Lookup lookup, RowCursor row) {
        return canFetch
                ? lookup.obstacle(row)
                : Optional.of(new Refusal(
                        Scope.ROW,
                        "the update at " + place.get()
                                + " leaves values out, and the target lacks its row, refuses it or takes only whole rows,"
                                + " or a transform needs those values",
                        "Have the database log whole rows (REPLICA IDENTITY FULL, binlog_row_image=FULL), and put a missing"
                                + " row into the target. With dead_letters.enabled, such updates are set aside"));
    }

    private static boolean isWhole(RowCursor row, int columns) {
        return IntStream.range(0, columns).noneMatch(row::isUnknown);
    }

    /** The places of the steps whose rows are read again. */
    private BitSet wanted(Changes changes) {
        List<Changes.Op> ops = changes.ops();
        BitSet wanted = new BitSet();
        if (identity.isEmpty()
                || (need == Need.LEAST && !ops.contains(Changes.Op.REREAD))
                || (need == Need.MARKED && !ops.contains(Changes.Op.REREAD) && !ops.contains(Changes.Op.BEFORE))) {
            return wanted;
        }
        RowCursor row = changes.cursor();
        for (int at = 0; row.next(); at++) {
            boolean moves = at > 0 && ops.get(at - 1) == Changes.Op.BEFORE;
            wanted.set(
                    at,
                    switch (ops.get(at)) {
                        case REREAD -> need == Need.ALL || changes.failure(at).isEmpty();
                        case INSERT -> need == Need.ALL;
                        case UPDATE ->
                            need == Need.ALL
                                    || (((moves && need != Need.LEAST) || need == Need.PARTIAL)
                                            && !isWhole(row, changes.columns()));
                        default -> false;
                    });
        }
        return wanted;
    }
}
