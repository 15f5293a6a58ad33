package dev.bulkhead.engine.stream.feed;

import dev.bulkhead.engine.stream.table.ChangeQueue;
import dev.bulkhead.engine.stream.table.Delivery;
import dev.bulkhead.engine.stream.table.TableStream;
import dev.bulkhead.plugin.LogHandler.Appetite;

/** Tells a reader that can hold one table's changes back whether that table wants more. */
final class Appetites {
    private static final long ENOUGH_BYTES = 4L * Delivery.PIECE_BYTES;

    private Appetites() {}

    static Appetite of(TableStream table) {
        synchronized (table) {
            ChangeQueue queue = table.queue();
            return switch (table.state()) {
                case PAUSED, QUARANTINED ->
                    queue.isEmpty() && table.following().isPresent() ? Appetite.HALTED_EMPTY : Appetite.HALTED;
                case STREAMING -> {
                    if (queue.memoryBytes() + queue.backlogBytes() < ENOUGH_BYTES) {
                        yield Appetite.READY;
                    }
                    yield table.isHeldUp() ? Appetite.STALLED : Appetite.FULL;
                }
                default -> Appetite.STALLED;
            };
        }
    }
}
