/**
 * What agents push to a job, as a log of changes.
 *
 * <p>The agents' spools are the backlog. Batches wait in memory, and the log carries only numbered calls to take them. A
 * {@link dev.bulkhead.connector.edge.Receipt} commits with their rows, and they are acknowledged once the sink has published it.
 * So whatever is in memory may be dropped at any time, and asked for again.
 *
 * <p>Room to send is granted apart from acknowledgements, since a staging sink publishes much later. A receipt has its last batch's
 * checksum, by which a restored spool is told from one that only repeats. A copy only makes the target, and commits the
 * {@code edgeinput} note that lists the table.
 */
package dev.bulkhead.connector.edge;
