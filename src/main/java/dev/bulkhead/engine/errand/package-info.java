/**
 * What commands do for a job without running it: check it, drop it, repair its instants, and call on its cluster.
 */
package dev.bulkhead.engine.errand;
