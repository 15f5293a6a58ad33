package dev.bulkhead.engine.event;

import dev.bulkhead.engine.fault.Discretion;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.Secrets;
import dev.bulkhead.model.TableFailure;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.model.WorkerStatus;
import java.util.List;

/** Removes secrets, and values that the job withholds, from the warnings of connectors. Failures are redacted where they are diagnosed. */
public record RedactingListener(JobListener next, Secrets secrets, boolean showsData) implements JobListener {

    public RedactingListener(JobListener next, Job job) {
        this(next, job.secrets(), job.deadLetters().includeData());
    }

    @Override
    public String quote(String serversMessage) {
        return showsData ? serversMessage : "the server's message is " + Discretion.WITHHELD + ".";
    }

    @Override
    public void started(int tables, int workers) {
        next.started(tables, workers);
    }

    @Override
    public void tableFailed(TableFailure failure) {
        next.tableFailed(failure);
    }

    @Override
    public void workersChanged(List<WorkerStatus> workers) {
        next.workersChanged(workers);
    }

    @Override
    public void tableHealed(TablePath table) {
        next.tableHealed(table);
    }

    @Override
    public void schemaChanged(TablePath table, String description) {
        next.schemaChanged(table, description);
    }

    @Override
    public void tableDone(TablePath table, long rows) {
        next.tableDone(table, rows);
    }

    @Override
    public boolean print(List<String> lines) {
        return next.print(lines);
    }

    @Override
    public void warn(String message) {
        next.warn(secrets.redact(message));
    }

    @Override
    public void warn(TablePath table, String message) {
        next.warn(table, secrets.redact(message));
    }
}
