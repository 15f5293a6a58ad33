/**
 * A running job, as its endpoint sees and steers it.
 */
package dev.bulkhead.engine.control;
