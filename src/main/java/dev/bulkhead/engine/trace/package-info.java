/**
 * Follows sampled rows from the source to the sink, into files or OpenTelemetry, and reports on them.
 */
package dev.bulkhead.engine.trace;
