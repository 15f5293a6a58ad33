package dev.bulkhead.engine.stream.table;

import dev.bulkhead.engine.work.Outcome;
import dev.bulkhead.model.Changes;
import dev.bulkhead.plugin.Edit;
import dev.bulkhead.plugin.JointWriter;

/**
 * A slice that is ready to be written in a {@link Convoy}.
 *
 * @param edit moves its table's bookmark
 * @param arrival what it will have brought
 */
record Rider(Slice slice, JointWriter.Share share, Edit edit, Delivery.Delivered arrival) implements Outcome {
    /** A larger slice is quicker by itself, as a set. */
    static boolean fits(Changes changes) {
        return changes.ops().size() <= 32 && changes.bytes() <= 32 << 10;
    }

    @Override
    public boolean isFinal() {
        return false;
    }
}
