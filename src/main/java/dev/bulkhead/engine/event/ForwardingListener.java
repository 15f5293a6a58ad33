package dev.bulkhead.engine.event;

import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.WorkerStatus;
import java.util.List;

/** A link in a chain of listeners. It passes on whatever it does not override. */
public interface ForwardingListener extends JobListener {

    JobListener next();

    @Override
    default void started(int tables, int workers) {
        next().started(tables, workers);
    }

    @Override
    default void tableFailed(TableFailure failure) {
        next().tableFailed(failure);
    }

    @Override
    default void tableDone(TablePath table, long rows) {
        next().tableDone(table, rows);
    }

    @Override
    default void workersChanged(List<WorkerStatus> workers) {
        next().workersChanged(workers);
    }

    @Override
    default void tableHealed(TablePath table) {
        next().tableHealed(table);
    }

    @Override
    default void schemaChanged(TablePath table, String description) {
        next().schemaChanged(table, description);
    }

    @Override
    default void warn(String message) {
        next().warn(message);
    }

    @Override
    default void warn(TablePath table, String message) {
        next().warn(table, message);
    }

    @Override
    default boolean print(List<String> lines) {
        return next().print(lines);
    }
}
