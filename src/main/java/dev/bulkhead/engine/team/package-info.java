/**
 * Makes one process's run a worker of a cluster.
 *
 * <p>Each generation of Kafka's consumer group is a term ({@code engine.cluster}), in which every worker makes one ordinary try at its
 * own tables. The owner of the first partition leads: it claims the journal, which fences off all earlier terms, and the others write
 * under that claim. Workers talk only on the board, a topic of one partition that all read in one order. Kafka is never the judge of
 * what has arrived. A cluster differs from one process at five seams:
 *
 * <ul>
 *   <li>{@code run.Team} waits for the deal and adopts the leader's ending, and its {@code Overview} merges the workers' statuses.
 *   <li>{@code resume.Part}: the leader opens and closes the run, and briefs the others. {@code chunk} lends chunks to idle workers.
 *   <li>{@code stream.feed.Feed}: the leader reads the log, and {@code relay} carries each worker's changes in the log's order.
 *   <li>{@code backlog} keeps a compacted topic, of which the files are a cache.
 *   <li>{@code orders.Helm} asks all workers.
 * </ul>
 */
package dev.bulkhead.engine.team;
