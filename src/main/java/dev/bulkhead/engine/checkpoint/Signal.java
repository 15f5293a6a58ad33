package dev.bulkhead.engine.checkpoint;

import dev.bulkhead.model.TableStatus;

/** What the checkpoint route gathers: a barrier, and an acknowledgement from each table that it concerns. */
public sealed interface Signal {

    long checkpoint();

    /** How many signals complete the checkpoint. */
    int expected();

    record Barrier(long checkpoint, int expected) implements Signal {}

    record Ack(long checkpoint, int expected, TableStatus status) implements Signal {}
}
