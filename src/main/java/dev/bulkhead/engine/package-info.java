/**
 * One process's work on a job: {@link dev.bulkhead.engine.JobRun} has the steps that {@code routes/job.yaml} calls, and decides when
 * another try is made. Nothing in or below this package knows Camel, or any one connector.
 */
package dev.bulkhead.engine;
