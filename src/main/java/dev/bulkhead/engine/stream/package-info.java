/**
 * A streaming job as a whole. {@link dev.bulkhead.engine.stream.Following} joins a {@code feed} to each {@code table}, moves the
 * position on, finds new tables, and cuts over. Copies use the batch machinery, in up to three snapshots at once.
 */
package dev.bulkhead.engine.stream;
