package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.backlog.Parcel;
import dev.bulkhead.engine.stream.notes.Bookmark;
import dev.bulkhead.plugin.Position;
import dev.bulkhead.plugin.TableChangedException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells the changes that a target has from those that it lacks. A change may come any number of times: after a restart, from
 * memory and again from the backlog, or both in the copy and from the log.
 */
final class Frontier {
    private final String seamText;
    private final @Nullable Position seam;
    private @Nullable Position whole;
    private String transaction;
    private long count;
    private boolean moved;

    Frontier(Bookmark.Reach reach, Function<String, Position> positions) {
        seamText = reach.seam();
        seam = seamText.isEmpty() ? null : positions.apply(seamText);
        whole = reach.whole().isEmpty() ? null : positions.apply(reach.whole());
        transaction = reach.transaction();
        count = reach.count();
    }

    /** How many of the parcel's changes, from its first on, the target has. Fails if it lacks some that come before. */
    int had(Parcel parcel) throws TableChangedException {
        if (holds(parcel)) {
            return parcel.count();
        }
        String doubt = parcel.doubt();
        if (doubt != null) {
            throw new TableChangedException(doubt);
        }
        if (parcel.first() > count || (count > 0 && !parcel.transaction().equals(transaction))) {
            throw new TableChangedException("the log has not brought a transaction whole");
        }
        return (int) Math.min(parcel.count(), count - parcel.first());
    }

    /** The target has got the parcel's changes up to this one. */
    void pass(Parcel parcel, int upTo) {
        Position after = parcel.after();
        moved |= !holds(parcel);
        if (after != null && upTo == parcel.count()) {
            if (whole == null || !whole.holds(parcel.transaction())) {
                whole = after;
            }
            if (parcel.transaction().equals(transaction)) {
                transaction = "";
                count = 0;
            }
        } else if (!holds(parcel)) {
            transaction = parcel.transaction();
            count = Math.max(count, parcel.first() + upTo);
        }
    }

    private boolean holds(Parcel parcel) {
        return (whole != null && whole.holds(parcel.transaction()))
                || (seam != null && seam.holds(parcel.transaction()));
    }

    /** Whether it has passed anything new, be that only the end of a transaction. */
    boolean hasMoved() {
        return moved;
    }

    boolean isWithinTransaction() {
        return !transaction.isEmpty();
    }

    Bookmark.Reach reach() {
        boolean passed = seam == null || (whole != null && whole.includes(seam));
        return new Bookmark.Reach(passed ? "" : seamText, whole == null ? "" : whole.text(), transaction, count);
    }
}
