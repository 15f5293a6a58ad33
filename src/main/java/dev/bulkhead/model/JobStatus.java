package dev.bulkhead.model;

/** Where a job stands. */
public enum JobStatus {
    RUNNING,
    FINISHED,
    FAILED,
    CANCELED
}
