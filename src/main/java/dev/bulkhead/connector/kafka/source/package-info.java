/**
 * Topics as a log of changes.
 *
 * <p>A table's {@link dev.bulkhead.connector.kafka.source.Receipt} commits with its rows, and its decoder drops the messages
 * before that. So any message may be handed over twice, and the rest of the package only has to see that none is left out.
 *
 * <p>One consumer, the <em>head</em>, reads each partition once. Where a table cannot take a message, its {@link
 * dev.bulkhead.connector.kafka.source.Track} keeps the offset, and a second consumer, the <em>rear</em>, brings the table up from
 * there later. That one way serves a table that is new, quarantined, paused, copied afresh or waiting for its other partitions.
 *
 * <p>Partitions never interleave the same way twice, so the log's position only counts the messages that were handed over. A {@code topic}
 * note says where reading goes on, and is written behind the checkpoint. A copy only makes the target. A batch job runs the same
 * machinery, and ends once its tables have reached the partitions' ends.
 */
package dev.bulkhead.connector.kafka.source;
