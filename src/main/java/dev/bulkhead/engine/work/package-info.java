/**
 * Units of work, a worker's attempts at them, and what the tables of one try share. {@link dev.bulkhead.engine.work.Routes} is all that
 * the engine knows of Camel.
 */
package dev.bulkhead.engine.work;
