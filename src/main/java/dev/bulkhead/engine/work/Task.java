package dev.bulkhead.engine.work;

import dev.bulkhead.engine.fault.Fault;

/** The body of an exchange that a worker carries along a route. */
public interface Task {
    /** Does it on the calling worker. */
    Outcome perform() throws Fault;

    /** Counts what it has committed, and schedules what follows from it. */
    void advance(Outcome outcome);
}
