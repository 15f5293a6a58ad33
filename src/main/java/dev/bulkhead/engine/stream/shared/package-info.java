/**
 * The feed of a term with several workers. Relayed changes count only within their term; the next one reads the source's log again from
 * the job's position. Each worker records its own safe position, and the leader takes the least, so a partition never waits for a table.
 */
package dev.bulkhead.engine.stream.shared;
