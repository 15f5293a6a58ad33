/** Checks the values of a job file against its keys, looks datasources up, and builds the job. {@code JobFile} is the way in. */
package dev.bulkhead.job.read;
