package dev.bulkhead.engine.run;

import dev.bulkhead.engine.checkpoint.Signal;
import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.engine.fault.Fault;
import dev.bulkhead.engine.work.Workplace;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.plugin.Instants;
import java.io.IOException;
import java.util.List;

/** One try at a job: both ends connected and a set of workers, until the work is done or the job is halted. */
public interface Try {
    /** What a try is made from, once both ends have answered. */
    interface Ready {
        Try start(Oversight oversight) throws IOException;

        /** Lets go of both ends instead. */
        void close();
    }

    /** Reports the tables, and those that have failed already. */
    void open() throws IOException;

    /** Returns when every table has ended. */
    void run() throws Fault.Shared, InterruptedException;

    /** Lets go of both ends. The sink gets its foreign keys back however the try went, and records the ending. */
    void release() throws Fault.Shared, IOException;

    Workplace place();

    Instants instants();

    /** Called a few times a second. */
    void sweep();

    /** Records a completed checkpoint. */
    void commit(List<Signal> checkpoint) throws IOException;

    /** Every table, in the order of their names. */
    List<TableStatus> statuses();

    Progress progress();

    /** Whether it follows tables, and none of them is healthy. */
    default boolean isDown() {
        return false;
    }

    /** How far the job has come, in a measure that only grows with progress. */
    long reached();

    /** Whether another try can tell what this one has done. */
    boolean isResumable();

    /** Whether the state store is known to have the job's dead letters as they are now. */
    boolean hasMirroredLetters();
}
