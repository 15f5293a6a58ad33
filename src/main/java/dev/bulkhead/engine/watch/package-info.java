/**
 * What a running job shows beyond its report: counters, samples of where its time goes, and news that waits to be sent.
 */
package dev.bulkhead.engine.watch;
