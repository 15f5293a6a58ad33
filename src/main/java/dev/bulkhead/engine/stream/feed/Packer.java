package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.backlog.Parcel;
import dev.bulkhead.plugin.Position;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers one transaction's changes to one table into parcels. */
final class Packer {
    private static final byte[] NOTHING = {};

    private final String transaction;
    private final long committedMillis;
    private ByteBuffer changes = ByteBuffer.wrap(NOTHING);
    private byte[] layout = NOTHING;
    private long first;
    private int count;

    Packer(String transaction, long committedMillis) {
        this.transaction = transaction;
        this.committedMillis = committedMillis;
    }

    /** Whether a change with this layout may join those that it has. */
    boolean takes(byte[] next) {
        return count == 0 || (changes.position() < Parcel.FULL_BYTES && Arrays.equals(layout, next));
    }

    void add(byte[] itsLayout, byte[] bytes, int from, int to) {
        int needed = Integer.BYTES + to - from;
        if (changes.remaining() < needed) {
            int spare = Math.max(2048, Math.min(changes.position(), Parcel.FULL_BYTES));
            changes = ByteBuffer.allocate(changes.position() + needed + spare).put(changes.flip());
        }
        changes.putInt(to - from).put(bytes, from, to - from);
        layout = itsLayout;
        count++;
    }

    int bytes() {
        return changes.position();
    }

    Parcel pack(@Nullable String doubt, @Nullable Position after) {
        Parcel parcel = new Parcel(
                transaction,
                committedMillis,
                first,
                count,
                layout,
                Arrays.copyOf(changes.array(), changes.position()),
                doubt,
                after);
        first += count;
        count = 0;
        changes = ByteBuffer.wrap(NOTHING);
        return parcel;
    }
}
