package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.model.Changes;
import dev.bulkhead.plugin.RowMissingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What some consecutive steps come to: rows to delete, then rows to update, then rows to add. Within each of the three,
 * order does not matter to the identity. Rows are given by their numbers in the {@link Steps}.
 */
final class Fold {
    /** The origin of a row that the target cannot have. */
    static final int NOWHERE = -1;

    /** One row through all its changes. */
    static final class Life {
        private int origin;
        private int latest;
        private boolean inserted;
        private boolean ended;
        private @Nullable Life twin;

        private Life(int origin, int latest, boolean inserted) {
            this.origin = origin;
            this.latest = latest;
            this.inserted = inserted;
        }

        /** The identity under which the target may have it, or {@link #NOWHERE}. */
        int origin() {
            return origin;
        }

        int latest() {
            return latest;
        }

        /** Whether the target has it only if changes are replayed. */
        boolean isInserted() {
            return inserted;
        }
    }

    private final Steps steps;
    private final Life vacancy = new Life(NOWHERE, NOWHERE, false);
    private final Map<Steps.Identity, Life> holders = new HashMap<>();
    private final Map<Steps.Identity, Life> leftBy = new HashMap<>();
    private final List<Life> lives = new ArrayList<>();
    private final List<Integer> doomed = new ArrayList<>();
    private final List<Integer> presumedFree = new ArrayList<>();
    private int end;

    /** Takes at least one step, and stops ahead of a row that moves to an identity which another has left. */
    Fold(Steps steps, boolean unique, int from, int to) throws RowMissingException {
        this.steps = steps;
        for (end = from; end < to; end++) {
            Changes.Op op = steps.op(end);
            if (op == Changes.Op.TRUNCATE) {
                continue;
            }
            if (!unique) {
                addAmongTwins(op, steps.oldRow(end), steps.row(end));
            } else if (op == Changes.Op.DELETE) {
                vacate(holders.put(steps.identity(steps.row(end)), vacancy), steps.row(end));
            } else if (!change(op, steps.oldRow(end), steps.row(end))) {
                return;
            }
        }
    }

    private boolean change(Changes.Op op, int oldRow, int row) throws RowMissingException {
        Steps.Identity from = steps.identity(oldRow);
        Steps.Identity to = oldRow == row ? from : steps.identity(row);
        Life life = holders.get(from);
        boolean moves = oldRow != row && !from.equals(to);
        if (moves && leftBy.containsKey(to) && !leftBy.get(to).equals(life)) {
            return false;
        }
        if (life == null || life.equals(vacancy)) {
            life = begin(life == null ? oldRow : NOWHERE, row, op == Changes.Op.INSERT);
            holders.put(from, life);
        }
        steps.inherit(row, life.latest);
        life.latest = row;
        if (life.origin == NOWHERE && !steps.isWhole(row)) {
            throw new RowMissingException();
        }
        if (moves) {
            move(life, from, to);
        }
        return true;
    }

    private void move(Life life, Steps.Identity from, Steps.Identity to) throws RowMissingException {
        holders.put(from, vacancy);
        if (life.inserted) {
            doomOrigin(life);
        } else if (life.origin != NOWHERE) {
            leftBy.put(steps.identity(life.origin), life);
        }
        Life displaced = holders.put(to, life);
        if (steps.isWhole(life.latest)) {
            vacate(displaced, life.latest);
        } else if (displaced == null) {
            presumedFree.add(life.latest);
        } else if (!displaced.equals(vacancy)) {
            throw new RowMissingException();
        }
    }

    private void addAmongTwins(Changes.Op op, int oldRow, int row) {
        Life life = op == Changes.Op.INSERT ? begin(NOWHERE, row, true) : takeTwin(oldRow);
        if (op == Changes.Op.DELETE) {
            vacate(life, row);
        } else {
            life = life != null ? life : begin(oldRow, row, false);
            life.latest = row;
            life.twin = holders.put(steps.identity(row), life);
        }
    }

    private @Nullable Life takeTwin(int row) {
        Steps.Identity identity = steps.identity(row);
        Life life = holders.remove(identity);
        if (life != null && life.twin != null) {
            holders.put(identity, life.twin);
        }
        return life;
    }

    private Life begin(int origin, int row, boolean inserted) {
        Life life = new Life(origin, row, inserted);
        lives.add(life);
        return life;
    }

    /** Ends what holds the row's identity: a row that earlier steps have met, or else whatever the target has there. */
    private void vacate(@Nullable Life holder, int row) {
        if (holder == null) {
            doomed.add(row);
        } else {
            holder.ended = true;
            doomOrigin(holder);
        }
    }

    private void doomOrigin(Life life) {
        if (life.origin != NOWHERE) {
            doomed.add(life.origin);
            life.origin = NOWHERE;
        }
    }

    /** Has each row deleted and added again instead of updated, unless that would lose an unknown value. */
    void renewRows() {
        survivors().stream().filter(life -> steps.isWhole(life.latest)).forEach(this::doomOrigin);
    }

    /** The first step that it has not taken. */
    int end() {
        return end;
    }

    List<Integer> doomed() {
        return doomed;
    }

    /**
     * Where rows with unknown values move to. If the target has a row there, it is ahead of the steps, and the row under the
     * old identity is another one, with other values.
     */
    List<Integer> presumedFree() {
        return presumedFree;
    }

    /** In the order of their first steps. */
    List<Life> survivors() {
        return lives.stream().filter(life -> !life.ended).toList();
    }
}
