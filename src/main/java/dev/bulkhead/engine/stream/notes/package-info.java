/**
 * What a streaming job keeps in the sink's journal.
 *
 * <ul>
 *   <li>{@code bookmark} commits with a table's copy and with each slice: the copy's generation and place in the log, the last
 *       transaction, and the backlog's offset.
 *   <li>{@code stream} is the job's position: just before the oldest change that is in memory alone.
 *   <li>{@code holdup} commits with the position: a table has a backlog, needs a fresh copy, is paused or has failed.
 *   <li>{@code order} is what a user's order has made of some tables, until a staging sink publishes their {@code holdup}.
 *   <li>{@code share} is how far one worker's tables are safe.
 * </ul>
 *
 * <p>Each of the first two requires its predecessor, and a new position requires the latest bookmarks. So a sink that has lost commits
 * is noticed before anything is built on them. A table's structure is in the {@code shaping} note of {@code engine.schema}.
 */
package dev.bulkhead.engine.stream.notes;
