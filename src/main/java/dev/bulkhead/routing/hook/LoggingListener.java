package dev.bulkhead.routing.hook;

import dev.bulkhead.engine.event.JobListener;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.WorkerStatus;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the log of the program that a job runs in. */
public final class LoggingListener implements JobListener {

    private static final Logger LOG = LoggerFactory.getLogger("dev.bulkhead");

    private final String job;
    private final Novelty warnings = new Novelty();

    public LoggingListener(String job) {
        this.job = job;
    }

    @Override
    public void started(int tables, int workers) {
        LOG.info("{}: {} tables, {} workers", job, tables, workers);
    }

    @Override
    public void tableFailed(TableFailure failure) {
        LOG.warn(
                "{}: {} failed in {}: {}. {}",
                job,
                failure.table(),
                failure.phase().label(),
                failure.message(),
                failure.hint());
    }

    @Override
    public void tableDone(TablePath table, long rows) {
        LOG.debug("{}: {} is copied, with {} rows", job, table, rows);
    }

    @Override
    public void workersChanged(List<WorkerStatus> workers) {
        LOG.info("{}: workers: {}", job, WorkerStatus.describe(workers));
    }

    @Override
    public void tableHealed(TablePath table) {
        LOG.info("{}: {} has healed", job, table);
    }

    @Override
    public void schemaChanged(TablePath table, String description) {
        LOG.info("{}: {}: {}", job, table, description);
    }

    @Override
    public void warn(String message) {
        if (warnings.isNews(message)) {
            LOG.warn("{}: {}", job, message);
        }
    }

    @Override
    public void warn(TablePath table, String message) {
        warn(table + ": " + message);
    }
}
