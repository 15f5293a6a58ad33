/**
 * Chooses a job's tables, names their targets, and decides how many workers it gets. Planning changes nothing at either end.
 */
package dev.bulkhead.engine.plan;
