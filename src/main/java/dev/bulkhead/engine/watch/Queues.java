package dev.bulkhead.engine.watch;

/**
 * What waits, in a job or for one table.
 *
 * @param units of work, for a worker. Only a job has them
 * @param memoryBytes changes in memory
 */
public record Queues(int units, long memoryBytes, long backlogBytes) {
    public static final Queues EMPTY = new Queues(0, 0, 0);
}
