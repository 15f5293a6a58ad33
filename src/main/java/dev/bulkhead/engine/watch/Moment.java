package dev.bulkhead.engine.watch;

import java.time.Duration;
import java.time.Instant;

/**
 * A job's pace in the seconds up to one time.
 *
 * @param lag the longest among its streaming tables
 */
public record Moment(Instant time, double rowsPerSecond, Duration lag) {}
