/**
 * One followed table: its queue, its copy, the slices that take its changes to the target, and its quarantine.
 *
 * <p>A queue is a backlog on disk followed by a part in memory. A change may pass through it more than once, after a restart or when it
 * is parked while being written; the bookmark says which of them the target has. A table's generation grows whenever its kept changes
 * are given up, so that nothing which is still under way can pass for current.
 *
 * <p>A table has one slice or one copy at a time, so a schema change needs no coordinator: the slice before it ends there, and the next
 * one records it. A copy's parallel writers start only once its target has the snapshot's structure.
 *
 * <p>A slice of up to 32 changes is only decoded on its table's route. It then rides with up to 63 others in a convoy, which waits for no
 * table's lock, 20 ms for a row's, 200 ms for a statement and about half a second in all. A convoy that fails is halved, until the slice
 * that caused it goes back to its own route. That table then stays out of convoys for a second, and for up to five minutes if it happens
 * again.
 */
package dev.bulkhead.engine.stream.table;
