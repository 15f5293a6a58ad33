/**
 * Makes an exactly-once sink of a {@link dev.bulkhead.staging.Publisher}. Writers stage rows on the local disk under an instant,
 * and committers publish them behind their backs. {@link dev.bulkhead.staging.StagingSink} is the way in.
 *
 * <p>There is one instant for each checkpoint, the same for every writer. The checkpoint's barrier opens the next, and its
 * completion has every pending instant up to it published. So the instant of a failed checkpoint goes with the next one.
 *
 * <p>A commit has five steps, three of which add a page to the logbook:
 *
 * <ol>
 *   <li>Its range of instants and the name of its upload are recorded, so that a repair knows orphans without guessing.
 *   <li>The rows are uploaded, out of readers' sight.
 *   <li>The commit is decided: its files and the table's progress are recorded.
 *   <li>It is made. Making it again does no harm, which settles a lost answer.
 *   <li>It is marked done. Its progress now counts as published.
 * </ol>
 *
 * <p>A process claims the job by creating the page of the next token, which only one can do, and looks for a later claim after
 * each page that it adds. So a process that was taken over can decide nothing.
 */
package dev.bulkhead.staging;
