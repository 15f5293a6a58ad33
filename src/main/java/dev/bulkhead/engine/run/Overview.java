package dev.bulkhead.engine.run;

import dev.bulkhead.engine.event.Progress;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.TableStatus;
import dev.bulkhead.model.WorkerStatus;
import java.util.List;

/** The whole job as its users see it, from what this process knows. The defaults are for a lone one. Any thread may call it. */
public interface Overview {

    Overview ALONE = new Overview() {};

    /** All of the job's tables, given its own. */
    default List<TableStatus> whole(List<TableStatus> own) {
        return own;
    }

    default Progress whole(Progress own) {
        return own;
    }

    /** Those of the try's tables that are still this process's. */
    default List<TableStatus> own(List<TableStatus> tried) {
        return tried;
    }

    default List<WorkerStatus> workers() {
        return List.of();
    }

    default boolean isReady(boolean atWork) {
        return atWork;
    }

    /** Whether {@link #whole} has all tables, given whether the process's own are known. */
    default boolean knowsTables(boolean own) {
        return own;
    }

    /** Whether the table's failure was told before the workers last changed. It says so only once. */
    default boolean takeEarlierFailure(TablePath table) {
        return false;
    }

    /** Who keeps the history, given who would for a process alone. */
    default Chronicle chronicle(Chronicle own) {
        return own;
    }
}
