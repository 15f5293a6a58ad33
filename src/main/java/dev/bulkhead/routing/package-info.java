/**
 * Runs a job on Camel Main. {@link dev.bulkhead.routing.JobRunner} loads the files under {@code routes/}, and binds the engine's steps
 * to the names in them. Routes own no threads or connections: the engine's scheduler lends a worker to each unit.
 */
package dev.bulkhead.routing;
