/**
 * Lends a fixed number of workers to the units that wait, so that neither large nor slow tables take them all.
 */
package dev.bulkhead.engine.schedule;
