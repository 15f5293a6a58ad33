package dev.bulkhead.engine.event;

import dev.bulkhead.engine.fault.Discretion;
import dev.bulkhead.job.Job;
import dev.bulkhead.job.Secrets;
import dev.bulkhead.model.TablePath;

/** Removes secrets, and values that the job withholds, from the warnings of connectors. Failures are redacted where they are diagnosed. */
public record RedactingListener(JobListener next, Secrets secrets, boolean showsData) implements ForwardingListener {

    public RedactingListener(JobListener next, Job job) {
        this(next, job.secrets(), job.deadLetters().includeData());
    }

    @Override
    public String quote(String serversMessage) {
        return showsData ? serversMessage : "the server's message is " + Discretion.WITHHELD + ".";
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
