package dev.bulkhead.engine.verify;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Any number of entries of four numbers, in no order. Each block names the one before it, so only one is in memory. */
final class Pile {

    private static final int ENTRY_BYTES = 4 * Long.BYTES;
    private static final int BLOCK_BYTES = Long.BYTES + 256 * ENTRY_BYTES;
    private static final long NONE = -1;

    /** Returns whether it wants more. */
    interface Visitor<E extends Exception> {
        boolean visit(long first, long second, long third, long fourth) throws E;
    }

    private final Scratch scratch;
    private @Nullable ByteBuffer block;
    private long last = NONE;

    Pile(Scratch scratch) {
        this.scratch = scratch;
    }

    void add(long first, long second, long third, long fourth) {
        if (block == null) {
            block = ByteBuffer.allocate(BLOCK_BYTES).putLong(last);
        }
        block.putLong(first).putLong(second).putLong(third).putLong(fourth);
        if (!block.hasRemaining()) {
            flush();
        }
    }

    /** Lets go of its memory. */
    void flush() {
        if (block != null) {
            last = scratch.append(block.array(), 0, block.position());
            block = null;
        }
    }

    /** Returns whether the visitor has seen all entries. */
    <E extends Exception> boolean forEach(Visitor<E> visitor) throws E {
        flush();
        for (long position = last; position != NONE; ) {
            ByteBuffer entries = ByteBuffer.wrap(scratch.read(position));
            position = entries.getLong();
            while (entries.hasRemaining()) {
                if (!visitor.visit(entries.getLong(), entries.getLong(), entries.getLong(), entries.getLong())) {
                    return false;
                }
            }
        }
        return true;
    }
}
