/**
 * What follows from an error. {@link dev.bulkhead.engine.fault.Judge} makes it a fault that is transient, the table's, or shared, and
 * the routes act on that class alone.
 */
package dev.bulkhead.engine.fault;
