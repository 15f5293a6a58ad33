package dev.bulkhead.engine.event;

/**
 * How far a running job has come.
 *
 * @param rows the rows sent so far, committed or not
 * @param fraction an estimate of the work done, from 0 to 1
 */
public record Progress(int total, int done, int failed, long rows, double fraction) {}
