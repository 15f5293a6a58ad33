package dev.bulkhead.engine.table;

import dev.bulkhead.engine.fault.Fault;
import java.io.IOException;

/** What a table's route has done with its units. */
public interface TableWork {

    /** Does the unit on the calling worker. */
    Outcome copy(Unit unit) throws Fault;

    /** Counts what the unit committed, and schedules what follows from it. */
    void advance(Unit unit, Outcome outcome);

    /** Returns whether this is the table's first failure. */
    boolean quarantine(Unit unit, Fault.OfTable fault) throws IOException;

    /** Gives a redelivery to a worker. */
    void redeliver(Runnable delivery);
}
