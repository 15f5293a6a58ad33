/**
 * Gives the notes in a sink's journal their meaning for a batch run, so that a sink need only store them. A try claims the journal before
 * it looks at any target, since an earlier process may have a commit under way until then.
 *
 * <ul>
 *   <li>{@code run} names the latest run and its source, and says whether it finished.
 *   <li>{@code division} commits with a large table's preparation: its chunks, and the structure and settings that they were cut for.
 *   <li>{@code chunk} commits with a chunk's rows.
 *   <li>{@code done} commits with a table's completion: its rows, its settings, and whether the target holds others.
 *   <li>{@code trace} says that rows of this run are in a target, although their copy no longer counts.
 *   <li>{@code failed} keeps a failure for {@code retry}.
 *   <li>{@code sinkwork} names a staging table before it is created.
 * </ul>
 *
 * <p>Where DDL commits by itself, a table's rows are recorded before it is completed, so a target that has appeared without its
 * {@code done} note is recognised.
 *
 * <p>A sink that has {@link dev.bulkhead.plugin.Instants} only stages a writer's commit. Its journal reads as if all were published, and
 * {@code Journal.published} says what is. Each table's notes are published with its rows, and a checkpoint's notes behind all rows before
 * them. If the sink loses changes that the position has passed, it leaves a {@code lapse} note, and the table is copied afresh.
 */
package dev.bulkhead.engine.resume;
