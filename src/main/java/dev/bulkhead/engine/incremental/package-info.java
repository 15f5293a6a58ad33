/**
 * Copies only the rows beyond a table's mark in its incremental column.
 */
package dev.bulkhead.engine.incremental;
