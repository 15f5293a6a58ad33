package dev.bulkhead.connector.sql.sink;

import dev.bulkhead.connector.sql.dialect.ChangePlan;
import dev.bulkhead.model.Batch;
import dev.bulkhead.model.Changes;
import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.RowCursor;
import dev.bulkhead.model.RowEncoder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** {@link Changes} with each value at hand by its row and column. A step is an update with its old identity, or any other row. */
final class Steps {
    private final ChangePlan plan;
    private final int columns;
    private final int[] identity;
    private final List<Changes.Op> ops;
    private final byte[] bytes;
    private final int[] starts;
    private final int[] ends;
    private final BitSet unknown = new BitSet();
    private final int[] rows;
    private final Set<Identity> absent = new HashSet<>();
    private int size;

    Steps(Changes changes, ChangePlan plan) {
        this.plan = plan;
        this.columns = changes.columns();
        this.identity = plan.identity().stream().mapToInt(Integer::intValue).toArray();
        this.ops = changes.ops();
        this.starts = new int[ops.size() * columns];
        this.ends = new int[starts.length];
        this.rows = new int[ops.size()];
        RowCursor cursor = changes.cursor();
        this.bytes = cursor.bytes();
        for (int row = 0; cursor.next(); row++) {
            for (int column = 0; column < columns; column++) {
                int cell = row * columns + column;
                starts[cell] = cursor.start(column);
                ends[cell] = cursor.end(column);
                if (cursor.isUnknown(column)) {
                    unknown.set(cell);
                }
            }
            if (ops.get(row) != Changes.Op.BEFORE) {
                rows[size++] = row;
            }
        }
        for (int step = 0; step < size && !unknown.isEmpty(); step++) {
            if (op(step) != Changes.Op.TRUNCATE) {
                completeIdentity(oldRow(step), row(step));
            }
        }
    }

    private void completeIdentity(int oldRow, int row) {
        for (int column : identity) {
            if (isUnknown(oldRow, column)) {
                throw Refusal.ofTable(
                        "the log does not give column "
                                + plan.columns().get(column).name() + ", by which the target's row has to be found",
                        "Have the source log whole rows (REPLICA IDENTITY FULL, or binlog_row_image = FULL), and resync the table");
            }
            inherit(row, oldRow, column);
        }
    }

    int size() {
        return size;
    }

    Changes.Op op(int step) {
        return ops.get(rows[step]);
    }

    int row(int step) {
        return rows[step];
    }

    /** The row that holds the identity by which the step finds its row. */
    int oldRow(int step) {
        int row = rows[step];
        return row > 0 && ops.get(row - 1) == Changes.Op.BEFORE ? row - 1 : row;
    }

    boolean isUnknown(int row, int column) {
        return unknown.get(row * columns + column);
    }

    boolean isWhole(int row) {
        for (int column = 0; column < columns && !unknown.isEmpty(); column++) {
            if (isUnknown(row, column)) {
                return false;
            }
        }
        return true;
    }

    /** Gives a row's unknown values those of an earlier state of the same row. */
    void inherit(int row, int earlier) {
        for (int column = 0; column < columns && !unknown.isEmpty(); column++) {
            inherit(row, earlier, column);
        }
    }

    private void inherit(int row, int earlier, int column) {
        if (isUnknown(row, column) && !isUnknown(earlier, column)) {
            int cell = row * columns + column;
            starts[cell] = starts[earlier * columns + column];
            ends[cell] = ends[earlier * columns + column];
            unknown.clear(cell);
        }
    }

    /** Appends the value as it is. */
    void copy(int row, int column, RowEncoder out) {
        out.verbatim(bytes, starts[row * columns + column], ends[row * columns + column]);
    }

    int length(int row, int column) {
        return ends[row * columns + column] - starts[row * columns + column];
    }

    /** A cursor on a copy of the row. */
    RowCursor cursor(int row) {
        Batch batch = new Batch();
        RowEncoder out = new RowEncoder(batch);
        for (int column = 0; column < columns; column++) {
            copy(row, column, out);
        }
        out.endRow();
        RowCursor cursor = new RowCursor(batch, columns);
        cursor.next();
        return cursor;
    }

    /** Notes that the target has no row with this one's identity, and says whether that is news. */
    boolean markAbsent(int row) {
        return absent.add(identity(row));
    }

    boolean isAbsent(int row) {
        return !absent.isEmpty() && absent.contains(identity(row));
    }

    Identity identity(int row) {
        return new Identity(row);
    }

    /** A row's identity, compared by its bytes. */
    final class Identity {
        private final int first;
        private final int hash;

        private Identity(int row) {
            first = row * columns;
            int sum = 0;
            for (int column : identity) {
                for (int at = starts[first + column]; at <= ends[first + column]; at++) {
                    sum = 131 * sum + (at < ends[first + column] ? bytes[at] : 0);
                }
            }
            hash = sum;
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            if (!(other instanceof Identity that)) {
                return false;
            }
            for (int column : identity) {
                int own = first + column;
                int theirs = that.first + column;
                if (!Arrays.equals(bytes, starts[own], ends[own], bytes, starts[theirs], ends[theirs])) {
                    return false;
                }
            }
            return true;
        }
    }
}
