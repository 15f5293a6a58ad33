/**
 * A table's copy, in a batch or a streaming job. A small table is one unit of work. A large one has a start, its chunks, and a
 * completion.
 */
package dev.bulkhead.engine.table;
