package dev.bulkhead.connector.postgres.log;

import dev.bulkhead.connector.postgres.server.ServerText;
import dev.bulkhead.model.RowValues;
import dev.bulkhead.plugin.TableChangedException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A row before or after a change. Its values stay in the arrays that they came in, in the spelling of their types. */
public final class RowImage {
    private static final int NULL = -1;
    private static final int UNKNOWN = -2;

    private final Optional<ServerText> text;
    private final byte[][] arrays;
    private final int[] starts;
    private final int[] ends;

    public RowImage(int columns, Optional<ServerText> text) {
        this.text = text;
        arrays = new byte[columns][];
        starts = new int[columns];
        ends = new int[columns];
    }

    /** Reads pgoutput's TupleData. An old row has NULLs in the place of what is not part of its identity. */
    public void read(ByteBuffer message, LogLayout layout, boolean old) throws TableChangedException {
        Arrays.fill(starts, UNKNOWN);
        int[] places = layout.places();
        if (message.getShort() != places.length) {
            throw notUnderstood();
        }
        for (int at = 0; at < places.length; at++) {
            int column = old && !layout.identifying()[at] ? -1 : places[at];
            byte kind = message.get();
            if (kind == 't') {
                int length = message.getInt();
                if (length < 0 || length > message.remaining()) {
                    throw notUnderstood();
                }
                int start = message.arrayOffset() + message.position();
                message.position(message.position() + length);
                if (column >= 0) {
                    set(column, message.array(), start, start + length);
                    if (text.isPresent()) {
                        set(column, text.get().toUtf8(Arrays.copyOfRange(message.array(), start, start + length)));
                    }
                }
            } else if (kind != 'n' && kind != 'u') {
                throw notUnderstood();
            } else if (kind == 'n' && column >= 0) {
                starts[column] = NULL;
            }
        }
    }

    static TableChangedException notUnderstood() {
        return new TableChangedException("one of its changes in the log cannot be understood");
    }

    /** A large value that has not changed is only in the old row, if it is anywhere. */
    void completeFrom(RowImage old) {
        for (int column = 0; column < starts.length; column++) {
            if (starts[column] == UNKNOWN) {
                set(column, old.arrays[column], old.starts[column], old.ends[column]);
            }
        }
    }

    void set(int column, byte @Nullable [] value) {
        if (value == null) {
            starts[column] = NULL;
        } else {
            set(column, value, 0, value.length);
        }
    }

    private void set(int column, byte[] array, int start, int end) {
        arrays[column] = array;
        starts[column] = start;
        ends[column] = end;
    }

    boolean isNull(int column) {
        return starts[column] == NULL;
    }

    boolean isUnknown(int column) {
        return starts[column] == UNKNOWN;
    }

    boolean knows(int[] columns) {
        for (int column : columns) {
            if (isUnknown(column)) {
                return false;
            }
        }
        return true;
    }

    /** Both must know the columns. */
    boolean agrees(RowImage other, int[] columns) {
        for (int column : columns) {
            boolean same = (isNull(column) || other.isNull(column))
                    ? isNull(column) == other.isNull(column)
                    : Arrays.equals(
                            array(column),
                            start(column),
                            end(column),
                            other.array(column),
                            other.start(column),
                            other.end(column));
            if (!same) {
                return false;
            }
        }
        return true;
    }

    /** Only a database in another encoding than UTF-8 can hold bytes that stand for no character. */
    void requireCharacters(int column) throws TableChangedException {
        if (text.isPresent() && !RowValues.isUnicode(array(column), start(column), end(column) - start(column))) {
            throw new TableChangedException("a change holds bytes that are no characters of the database's encoding");
        }
    }

    byte[] array(int column) {
        return arrays[column];
    }

    int start(int column) {
        return starts[column];
    }

    int end(int column) {
        return ends[column];
    }
}
