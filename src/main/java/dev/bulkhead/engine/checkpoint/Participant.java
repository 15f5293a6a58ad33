package dev.bulkhead.engine.checkpoint;

import dev.bulkhead.model.TableStatus;

/** A table, as checkpoints see it. */
public interface Participant {

    /** Whether it is in the middle of a step that has to show progress. */
    boolean isMidStep();

    /** What is durable of it. */
    TableStatus status();

    /** It has owed an acknowledgement for too long. */
    void overdue();
}
