/**
 * Where a streaming job's tables and changes come from: taking the journal up, opening the log, and dealing its changes to the queues.
 * The reader's thread decodes nothing, so a change that cannot be understood concerns one table.
 */
package dev.bulkhead.engine.stream.feed;
