/**
 * A run's tries, each with both ends connected, and what they report to: why the run ends, and its summary, status and history.
 * {@code Team} is where a cluster comes in.
 */
package dev.bulkhead.engine.run;
